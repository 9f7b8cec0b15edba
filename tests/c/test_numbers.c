#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/scanner.h"
#include "support.h"

static size_t below(size_t count) {
    return (size_t)((next_random() + 1) / 2 * (float)count) % count;
}

TEST(the_quick_way_through_a_row_gives_the_bits_of_the_careful_one) {
    static const char letters[] =
        "01234567890123456789012345678901234567890123456789...--+e,/:\xB9 ";
    size_t taken = 0;
    for (int round = 0; round < 20000; round++) {
        uint8_t text[80];
        size_t length = 1 + below(24);
        memset(text, '\n', sizeof text);
        for (size_t i = 0; i < length; i++) {
            text[i] = (uint8_t)letters[below(sizeof letters - 1)];
        }
        double quick = 0;
        double careful = 0;
        if (ob_parse_plain_row((ObBytes){text, sizeof text}, &quick, 1) > 0) {
            ck_assert(ob_parse_number(ob_trimmed((ObBytes){text, length}), &careful));
            ck_assert_mem_eq(&quick, &careful, sizeof quick);
            taken++;
        }
    }
    ck_assert_uint_gt(taken, 3000);
}

TEST(a_quick_row_stays_within_its_text) {
    static const char line[] =
        " -12345678.1234567891\t3 \r\n                                        ";
    size_t taken = 0;
    for (size_t size = 0; size < sizeof line; size++) {
        double row[2];
        size_t length = ob_parse_plain_row((ObBytes){ob_clone(job, line, size, 1), size}, row, 2);
        ck_assert(length == 0 || (line[length - 1] == '\n' && row[1] == 3));
        taken += length > 0;
    }
    ck_assert_uint_gt(taken, 0);
}

TEST(a_float_is_printed_in_the_fewest_digits_that_give_it_back) {
    for (int round = 0; round < 20000; round++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%.*g", 1 + round % 9,
                       ldexp(next_random(), (int)below(100) - 50));
        float number = strtof(text, NULL);
        ObBuffer out = {.job = job};
        ob_put_float_text(&out, number);
        ob_put_u8(&out, 0);
        double printed = strtod((char *)out.bytes.at, NULL);
        ck_assert_float_eq((float)printed, number);
        int fewest = 0;
        do {
            (void)snprintf(text, sizeof text, "%.*g", ++fewest, number);
        } while (strtof(text, NULL) != number);
        (void)snprintf(text, sizeof text, "%.*g", fewest, printed);
        ck_assert_double_eq(strtod(text, NULL), printed);
    }
}
