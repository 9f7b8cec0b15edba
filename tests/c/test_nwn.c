#include <stdlib.h>

#include "anim/edit.h"
#include "anim/pose.h"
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

static ObFile written(ObJob *own, const char *format, const ObDocument *document,
                      const ObDocument *base) {
    return ob_write(own, format,
                    &(ObWriteRequest){.document = document, .base = base, .name = "shrine.mdl"})
        .at[0];
}

/* Edits what was read, and writes it in both encodings, with and without its base. */
static void use_every_way(ObJob *own, void *file) {
    const ObDocument *base = ob_read(own, *(ObFile *)file, (ObFiles){0});
    ObDocument document = *base;
    ObModel model = ob_editable_model(own, base->models.at);
    document.models.at = &model;
    if (model.clips.count > 0) {
        ob_pose(own, &model, model.clips.at, 0.3);
        ob_reverse(ob_begin_edit(own, &model, 0));
    }
    for (int way = 0; way < 4; way++) {
        ob_read(
            own,
            written(own, way % 2 ? "nwn-ascii" : "nwn-binary", &document, way < 2 ? base : NULL),
            (ObFiles){0});
    }
}

/* The sanitizers are the judge here. */
TEST(a_damaged_model_of_every_node_never_crashes) {
    ObFile text = read_sample("tests/data/shrine.mdl");
    ObFile files[] = {text, written(job, "nwn-binary", ob_read(job, text, (ObFiles){0}), NULL)};
    for (size_t i = 0; i < OB_COUNT(files); i++) {
        ck_assert(!fails_with(use_every_way, &files[i], ""));
        size_t refused = 0;
        for (size_t at = 0; at < files[i].bytes.count; at += 11) {
            const uint8_t damages[] = {0, '\n', '9', 0x7F, 0xFF};
            uint8_t original = files[i].bytes.at[at];
            files[i].bytes.at[at] = damages[at % OB_COUNT(damages)];
            refused += fails_with(use_every_way, &files[i], "");
            files[i].bytes.at[at] = original;
        }
        ck_assert_uint_lt(refused, files[i].bytes.count / 22);
    }
}
