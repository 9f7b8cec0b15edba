#include "base/numbers.h"

#include <math.h>

#include "base/text.h"

enum { EXACT_POWERS = 22, EXACT_DIGITS = 18, LARGEST_EXPONENT = 9999, LONGEST_PLAIN = 32 };
/* Any six digits survive a float, and any float survives nine. */
enum { SURE_DIGITS = 6, FLOAT_DIGITS = 9, MOST_PLAIN_ZEROS = 18 };

static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Scales a number by a power of ten, which is exact for the digits and exponents of real files. */
static double scaled(double digits, int exponent) {
    for (; exponent > EXACT_POWERS; exponent -= EXACT_POWERS) {
        digits *= powers[EXACT_POWERS];
    }
    for (; exponent < -EXACT_POWERS; exponent += EXACT_POWERS) {
        digits /= powers[EXACT_POWERS];
    }
    return exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
}

static bool take_sign(const uint8_t **at, const uint8_t *end) {
    bool negative = *at < end && **at == '-';
    *at += *at < end && (**at == '-' || **at == '+');
    return negative;
}

bool ob_parse_number(ObBytes word, double *number) {
    const uint8_t *at = word.at;
    const uint8_t *end = at + word.count;
    bool negative = take_sign(&at, end);
    bool any = false;
    bool fraction = false;
    uint64_t digits = 0;
    int exponent = 0;
    for (; at < end; at++) {
        if (ob_is_digit((char)*at)) {
            bool fits = digits < UINT64_MAX / 100;
            digits = fits ? 10 * digits + (uint64_t)(*at - '0') : digits;
            exponent += (int)!fits - (int)fraction;
            any = true;
        } else if ((*at == '.' || *at == ',') && !fraction) {
            fraction = true;
        } else {
            break;
        }
    }
    if (at + 1 < end && (*at == 'e' || *at == 'E')) {
        at++;
        bool down = take_sign(&at, end);
        int power = 0;
        for (; at < end && ob_is_digit((char)*at); at++) {
            power = OB_MIN(10 * power + *at - '0', LARGEST_EXPONENT);
        }
        exponent += down ? -power : power;
    }
    *number = scaled(negative ? -(double)digits : (double)digits, exponent);
    return any && at == end;
}

/* Appends up to eight digits to `number`, all in one word, and returns how many there were. */
static size_t take_digits(const uint8_t *text, uint64_t *number) {
    static const uint64_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t each_byte = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word ^= '0' * each_byte;
    uint64_t others = ((word + (0x80 - 10) * each_byte) | word) & 0x80 * each_byte;
    size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    *number = *number * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

/* Takes a number of the form [-]digits[.digits] and a blank, or returns NULL. It looks at no more
 * than LONGEST_PLAIN bytes. */
static const uint8_t *take_plain_number(const uint8_t *at, double *number) {
    static const double signs[] = {1, -1};
    bool negative = *at == '-';
    uint64_t digits = 0;
    at += negative;
    size_t whole = 1;
    /* Most have one digit before the point. */
    if (at[1] == '.' && ob_is_digit((char)at[0])) {
        digits = (uint64_t)(at[0] - '0');
    } else {
        whole = take_digits(at, &digits);
    }
    size_t decimals = 0;
    at += whole;
    if (*at == '.') {
        decimals = take_digits(++at, &digits);
        at += decimals;
        if (ob_is_digit((char)*at)) {
            size_t more = take_digits(at, &digits);
            decimals += more;
            at += more;
        }
    }
    *number = (double)(int64_t)digits / powers[decimals] * signs[negative];
    return whole > 0 && whole + decimals <= EXACT_DIGITS && *at <= ' ' ? at : NULL;
}

size_t ob_parse_plain_row(ObBytes text, double *row, size_t width) {
    const uint8_t *at = text.at;
    const uint8_t *end = at + text.count;
    for (size_t i = 0;; i++) {
        while (at < end && (*at == ' ' || *at == '\t')) {
            at++;
        }
        if (end - at < LONGEST_PLAIN) {
            return 0;
        }
        if (i == width) {
            at += *at == '\r';
            return *at == '\n' ? (size_t)(at + 1 - text.at) : 0;
        }
        at = take_plain_number(at, &row[i]);
        if (!at) {
            return 0;
        }
    }
}

static void put_digits(ObBuffer *out, uint64_t digits, int decimals) {
    char text[48];
    size_t start = sizeof text;
    for (int digit = 0; digits > 0 || digit <= decimals; digit++, digits /= 10) {
        if (digit == decimals && decimals > 0) {
            text[--start] = '.';
        }
        text[--start] = (char)('0' + digits % 10);
    }
    ob_put(out, text + start, sizeof text - start);
}

void ob_put_int_text(ObBuffer *out, int64_t number) {
    ob_put(out, "-", number < 0);
    put_digits(out, number < 0 ? -(uint64_t)number : (uint64_t)number, 0);
}

void ob_put_float_text(ObBuffer *out, float number) {
    double size = fabsf(number);
    if (size == 0 || !isfinite(size)) {
        ob_put_u8(out, '0');
        return;
    }
    /* This is the place of the first digit, or the place after it. */
    int first = (int)floor(ilogb(size) * log10(2));
    int exponent = first + 3 - SURE_DIGITS;
    int64_t digits = 0;
    while (exponent > first - FLOAT_DIGITS &&
           ob_to_float(scaled((double)digits, exponent)) != size) {
        digits = llround(scaled(size, - --exponent));
    }
    for (; digits % 10 == 0; exponent++) {
        digits /= 10;
    }
    ob_put(out, "-", number < 0);
    bool plain = exponent >= -MOST_PLAIN_ZEROS && exponent <= FLOAT_DIGITS;
    digits *= plain && exponent > 0 ? (int64_t)powers[exponent] : 1;
    put_digits(out, (uint64_t)digits, plain ? OB_MAX(-exponent, 0) : 0);
    if (!plain) {
        ob_put_u8(out, 'e');
        ob_put_int_text(out, exponent);
    }
}
