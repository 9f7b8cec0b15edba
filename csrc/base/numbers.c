#include "base/numbers.h"

#include <float.h>
#include <math.h>

#include "base/text.h"

enum { EXACT_POWERS = 22, FLOAT_DIGITS = 9, LARGEST_EXPONENT = 9999, MOST_PLAIN_ZEROS = 18 };

/* Exact for the digits and exponents that real files have. */
static double scaled(double digits, int exponent) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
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

static void put_digits(ObBuffer *out, uint64_t digits, int decimals) {
    char text[48];
    size_t start = sizeof text;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && decimals > 0) {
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
    int exponent = (int)floor(log10(size)) + 1;
    double digits = 0;
    for (int count = 0; count <= FLOAT_DIGITS && ob_to_float(scaled(digits, exponent)) != size;
         count++) {
        digits = round(scaled(size, - --exponent));
    }
    for (; fmod(digits, 10) == 0; exponent++) {
        digits /= 10;
    }
    ob_put(out, "-", number < 0);
    bool plain = exponent >= -MOST_PLAIN_ZEROS && exponent <= FLOAT_DIGITS;
    put_digits(out, (uint64_t)(plain && exponent > 0 ? scaled(digits, exponent) : digits),
               plain ? OB_MAX(-exponent, 0) : 0);
    if (!plain) {
        ob_put_u8(out, 'e');
        ob_put_int_text(out, exponent);
    }
}

float ob_to_float(double number) {
    return (float)(number > FLT_MAX ? FLT_MAX : OB_MAX(number, -FLT_MAX));
}

int32_t ob_to_int(double number) {
    return (int32_t)(uint32_t)(int64_t)fmin(fmax(number, INT32_MIN), UINT32_MAX);
}
