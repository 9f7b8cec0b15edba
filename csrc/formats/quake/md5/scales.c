/* Reads and prints Quake II's .md5scale. It is JSON of one fixed shape, with a factor for each
 * joint and frame that is not 1: {"head": {"125": 0, "scale_positions": false}}. */
#include <stdlib.h>

#include "base/numbers.h"
#include "formats/quake/md5/animations.h"

static const char *take_key(Md5Reader *reader, const char *what) {
    char *key = (char *)md5_take_text(reader, what);
    char *end = key;
    for (const char *letter = key; *letter; letter++) {
        letter += *letter == '\\' && letter[1];
        *end++ = *letter;
    }
    *end = 0;
    md5_expect(reader, ":");
    return key;
}

/* Takes what follows an opening brace or a member, and returns whether another member comes. */
static bool has_member(Md5Reader *reader) {
    md5_accept(reader, ",");
    return !md5_accept(reader, "}");
}

Md5Scales md5_parse_scales(ObJob *job, ObBytes file, const Md5Animation *animation) {
    Md5Joints joints = animation->head.joints;
    Md5Scales scales = {file, .moves_positions = ob_alloc(job, joints.count, sizeof(bool))};
    Md5Reader reader = {job, ob_text_of(job, file), .is_json = true};
    if (reader.text.count == 0) {
        return scales;
    }
    size_t total = animation->frames.count * joints.count;
    scales.factors = ob_alloc(job, total, sizeof *scales.factors);
    for (size_t i = 0; i < total; i++) {
        scales.factors[i] = 1;
    }
    ObNameMap known = {0};
    for (size_t i = 0; i < joints.count; i++) {
        ob_add_name(job, &known, joints.at[i].name, (int32_t)i);
    }
    md5_expect(&reader, "{");
    for (scales.word_count = 1; has_member(&reader); scales.word_count += 2) {
        int32_t joint = ob_value_named(&known, take_key(&reader, "a joint's name"));
        for (md5_expect(&reader, "{"); has_member(&reader); scales.word_count += 2) {
            const char *key = take_key(&reader, "a frame's number");
            if (strcmp(key, "scale_positions") == 0) {
                bool is_on = *md5_take_text(&reader, "true or false") == 't';
                if (joint != OB_NONE) {
                    scales.moves_positions[joint] = is_on;
                }
                continue;
            }
            size_t frame = strtoul(key, NULL, 10);
            float factor = (float)md5_take_number(&reader, "a scale");
            if (joint != OB_NONE && frame < animation->frames.count) {
                scales.factors[frame * joints.count + (size_t)joint] = factor;
            }
        }
    }
    return scales;
}

static void put_joint(ObBuffer *out, const char *name) {
    ob_put_text(out, out->bytes.count > 1 ? ",\n\t\"" : "\n\t\"");
    for (; *name; name++) {
        ob_put(out, "\\", *name == '\\');
        ob_put_u8(out, (uint8_t)*name);
    }
    ob_put_text(out, "\": {");
}

ObBytes md5_print_scales(ObJob *job, const float *factors, const Md5Animation *animation) {
    Md5Joints joints = animation->head.joints;
    ObBuffer out = {.job = job};
    ob_put_text(&out, "{");
    for (size_t joint = 0; factors && joint < joints.count; joint++) {
        bool is_begun = false;
        for (size_t frame = 0; frame < animation->frames.count; frame++) {
            float factor = factors[frame * joints.count + joint];
            if (factor != 1 && !is_begun) {
                put_joint(&out, joints.at[joint].name);
            }
            if (factor != 1) {
                ob_put_text(&out, ob_print(job, "%s\n\t\t\"%zu\": ", is_begun ? "," : "", frame));
                ob_put_float_text(&out, factor);
                is_begun = true;
            }
        }
        ob_put_text(&out, is_begun ? "\n\t}" : "");
    }
    ob_put_text(&out, "\n}\n");
    return out.bytes;
}
