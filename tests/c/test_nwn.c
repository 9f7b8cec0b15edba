#include <stdlib.h>

#include "base/numbers.h"
#include "mesh/boxes.h"
#include "support.h"

static const char *float_text(float number) {
    ObBuffer text = {.job = job};
    ob_put_float_text(&text, number);
    ob_put_u8(&text, 0);
    return (const char *)text.bytes.at;
}

TEST(floats_are_printed_short_and_read_back_exactly) {
    ck_assert_str_eq(float_text(0.1F), "0.1");
    ck_assert_str_eq(float_text(-250), "-250");
    ck_assert_str_eq(float_text(17.0F / 30), "0.56666666");
    ck_assert_str_eq(float_text(1e-30F), "1e-30");
    for (int i = 0; i < 50000; i++) {
        float number = ldexpf(next_random(), i % 260 - 135);
        const char *text = float_text(number);
        double read = 0;
        bool parsed = ob_parse_number((ObBytes){(uint8_t *)text, strlen(text)}, &read);
        if (!parsed || (float)read != number || strtof(text, NULL) != number) {
            ck_abort_msg("%.9g was printed as %s", number, text);
        }
    }
}

TEST(each_box_of_a_tree_holds_all_below_it) {
    enum { TRIANGLES = 37 };
    ObFloats positions = {0};
    ObInts corners = {0};
    for (int32_t i = 0; i < 9 * TRIANGLES; i++) {
        OB_PUSH(job, positions, next_random());
        OB_PUSH(job, corners, i);
    }
    corners.count /= 3;
    ObBoxTree tree = ob_box_tree(job, positions, corners);
    ck_assert_uint_eq(tree.count, 2 * TRIANGLES - 1);
    uint64_t seen = 0;
    for (const ObTreeBox *box = tree.at; box < tree.at + tree.count; box++) {
        seen |= box->triangle == OB_NONE ? 0 : (uint64_t)1 << box->triangle;
        const ObTreeBox *inner = box;
        for (int open = 1; open > 0; open += inner++->triangle == OB_NONE ? 1 : -1) {
            for (size_t i = 0; inner->triangle != OB_NONE && i < 9; i++) {
                float value = positions.at[9 * (size_t)inner->triangle + i];
                ck_assert(box->low[i % 3] <= value && value <= box->high[i % 3]);
            }
        }
    }
    ck_assert_uint_eq(seen, ((uint64_t)1 << TRIANGLES) - 1);
}
