#include "formats/quake/md3_animations.h"

#include <math.h>

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/quake/attributes.h"

const char *const md3_row_names[MD3_ROWS] = {
    "BOTH_DEATH1",    "BOTH_DEAD1",      "BOTH_DEATH2",  "BOTH_DEAD2",     "BOTH_DEATH3",
    "BOTH_DEAD3",     "TORSO_GESTURE",   "TORSO_ATTACK", "TORSO_ATTACK2",  "TORSO_DROP",
    "TORSO_RAISE",    "TORSO_STAND",     "TORSO_STAND2", "LEGS_WALKCR",    "LEGS_WALK",
    "LEGS_RUN",       "LEGS_BACK",       "LEGS_SWIM",    "LEGS_JUMP",      "LEGS_LAND",
    "LEGS_JUMPB",     "LEGS_LANDB",      "LEGS_IDLE",    "LEGS_IDLECR",    "LEGS_TURN",
    "TORSO_GETFLAG",  "TORSO_GUARDBASE", "TORSO_PATROL", "TORSO_FOLLOWME", "TORSO_AFFIRMATIVE",
    "TORSO_NEGATIVE",
};

/* No row reaches further, so sums of such numbers can't overflow. */
enum { LARGEST_NUMBER = 1 << 28, MOST_FPS = 1000 };

static bool starts_with(ObBytes text, const char *two) {
    return text.count >= 2 && memcmp(text.at, two, 2) == 0;
}

static void advance(ObBytes *text, size_t count) {
    count = OB_MIN(count, text->count);
    *text = count > 0 ? (ObBytes){text->at + count, text->count - count} : *text;
}

static void skip_comments(ObBytes *text) {
    while (text->count > 0 && text->at[0]) {
        if (starts_with(*text, "//")) {
            while (text->count > 0 && text->at[0] != '\n') {
                advance(text, 1);
            }
        } else if (starts_with(*text, "/*")) {
            for (advance(text, 2); text->count > 0 && !starts_with(*text, "*/");) {
                advance(text, 1);
            }
            advance(text, 2);
        } else if (text->at[0] <= ' ') {
            advance(text, 1);
        } else {
            break;
        }
    }
}

/* The result is empty at the end of the text. */
static ObBytes next_word(ObBytes *text) {
    skip_comments(text);
    ObBytes word = {text->at, 0};
    while (word.count < text->count && text->at[word.count] > ' ') {
        word.count++;
    }
    advance(text, word.count);
    return word;
}

/* Like the game, it takes the number that a word starts with, or else 0. */
static double number_in(ObBytes word) {
    size_t length = 0;
    while (length < word.count &&
           strchr(length > 0 ? "0123456789." : "0123456789.-", word.at[length])) {
        length++;
    }
    double number = 0;
    bool is_number = length > 0 && ob_parse_number((ObBytes){word.at, length}, &number);
    return is_number ? fmax(-LARGEST_NUMBER, fmin(number, LARGEST_NUMBER)) : 0;
}

static const char *footsteps_named(ObBytes word) {
    static const char *const known[][2] = {
        {"boot", "BOOT"}, {"flesh", "FLESH"}, {"mech", "MECH"}, {"energy", "ENERGY"}};
    for (size_t i = 0; i < OB_COUNT(known); i++) {
        if (ob_is_word(word, known[i][0])) {
            return known[i][1];
        }
    }
    return "NORMAL";
}

static ObAttributes read_settings(ObJob *job, ObBytes *text) {
    const char *sex = "MALE";
    const char *footsteps = "NORMAL";
    double offset[3] = {0};
    bool fixed_legs = false;
    bool fixed_torso = false;
    for (skip_comments(text); text->count > 0 && text->at[0] && !ob_is_digit((char)text->at[0]);
         skip_comments(text)) {
        ObBytes word = next_word(text);
        if (ob_is_word(word, "sex")) {
            ObBytes value = next_word(text);
            int letter = value.count > 0 ? ob_lower((char)value.at[0]) : 'm';
            sex = letter == 'f' ? "FEMALE" : letter == 'n' ? "NEUTER" : "MALE";
        } else if (ob_is_word(word, "footsteps")) {
            footsteps = footsteps_named(next_word(text));
        }
        for (size_t axis = 0; ob_is_word(word, "headoffset") && axis < 3; axis++) {
            offset[axis] = number_in(next_word(text));
        }
        fixed_legs = fixed_legs || ob_is_word(word, "fixedlegs");
        fixed_torso = fixed_torso || ob_is_word(word, "fixedtorso");
    }
    ObAttributes settings = {0};
    ob_add_text(job, &settings, QUAKE_ATTR_SEX, sex);
    ob_add_text(job, &settings, QUAKE_ATTR_FOOTSTEPS, footsteps);
    ob_add_floats(job, &settings, QUAKE_ATTR_HEAD_OFFSET, offset, 3);
    ob_add_int(job, &settings, QUAKE_ATTR_FIXED_LEGS, fixed_legs);
    ob_add_int(job, &settings, QUAKE_ATTR_FIXED_TORSO, fixed_torso);
    return settings;
}

static bool is_of_legs_alone(size_t row) {
    return !md3_row_moves_torso(row);
}

static Md3Row row_within(ObJob *job, const Md3Animations *animations, size_t index,
                         int32_t frames) {
    const ObBytes *numbers = animations->numbers[index];
    int32_t first =
        (int32_t)number_in(numbers[0]) - (is_of_legs_alone(index) ? animations->skip : 0);
    int32_t count = (int32_t)number_in(numbers[1]);
    Md3Row row = {OB_MAX(0, OB_MIN(first, frames - 1)), .count = OB_MAX(1, OB_MAX(count, -count))};
    if (row.first != first || row.count > frames - row.first) {
        ob_warn_on(job, "bad-animations", OB_CULPRIT(CLIP, md3_row_names[index]),
                   "animation.cfg gives %s frames %d to %d, but there are only %d, so it is cut",
                   md3_row_names[index], first, first + row.count - 1, frames);
        row.count = OB_MIN(row.count, frames - row.first);
    }
    row.is_reversed = count < 0 && row.count > 1;
    row.loop_frames = OB_MAX(0, OB_MIN((int32_t)number_in(numbers[2]), row.count));
    row.fps = number_in(numbers[3]);
    row.fps = row.fps * MOST_FPS < 1 ? 1 : fmin(row.fps, MOST_FPS);
    return row;
}

Md3Animations md3_read_animations(ObJob *job, ObBytes text, int32_t legs_frames,
                                  int32_t torso_frames) {
    Md3Animations animations = {.text = text};
    animations.settings = read_settings(job, &text);
    for (; animations.count < MD3_ROWS; animations.count++) {
        ObBytes *numbers = animations.numbers[animations.count];
        for (size_t i = 0; i < 4; i++) {
            numbers[i] = next_word(&text);
        }
        if (numbers[3].count == 0) {
            break;
        }
    }
    if (animations.count < MD3_TEAM_ROWS) {
        return animations;
    }
    animations.skip = (int32_t)number_in(animations.numbers[MD3_LEGS_WALKCR][0]) -
                      (int32_t)number_in(animations.numbers[MD3_TORSO_GESTURE][0]);
    for (size_t i = 0; i < animations.count; i++) {
        animations.rows[i] = row_within(job, &animations, i,
                                        OB_MIN(md3_row_moves_legs(i) ? legs_frames : INT32_MAX,
                                               md3_row_moves_torso(i) ? torso_frames : INT32_MAX));
    }
    return animations;
}

static ObBytes settings_text(ObJob *job, ObAttributes settings, const char *end) {
    ObBuffer out = {.job = job};
    ob_put_text(&out, ob_print(job, "sex %c%sfootsteps ",
                               ob_lower(*ob_get_text(settings, QUAKE_ATTR_SEX, "MALE")), end));
    for (const char *letter = ob_get_text(settings, QUAKE_ATTR_FOOTSTEPS, "NORMAL"); *letter;
         letter++) {
        ob_put_u8(&out, (uint8_t)ob_lower(*letter));
    }
    ob_put_text(&out, ob_print(job, "%sheadoffset", end));
    ObDoubles offset = ob_get_floats(settings, QUAKE_ATTR_HEAD_OFFSET);
    for (size_t axis = 0; axis < 3; axis++) {
        ob_put_u8(&out, ' ');
        ob_put_float_text(&out, offset.count == 3 ? ob_to_float(offset.at[axis]) : 0);
    }
    ob_put_text(&out, end);
    if (ob_get_int(settings, QUAKE_ATTR_FIXED_LEGS, 0)) {
        ob_put_text(&out, ob_print(job, "fixedlegs%s", end));
    }
    if (ob_get_int(settings, QUAKE_ATTR_FIXED_TORSO, 0)) {
        ob_put_text(&out, ob_print(job, "fixedtorso%s", end));
    }
    ob_put_text(&out, end);
    return out.bytes;
}

static void numbers_of(const Md3Animations *animations, size_t index, float *numbers) {
    Md3Row row = animations->rows[index];
    numbers[0] = (float)(row.first + (is_of_legs_alone(index) ? animations->skip : 0));
    numbers[1] = (float)(row.is_reversed ? -row.count : row.count);
    numbers[2] = (float)row.loop_frames;
    numbers[3] = (float)row.fps;
}

static void put_number(ObBuffer *out, float number) {
    if (number == roundf(number)) {
        ob_put_int_text(out, (int64_t)number);
    } else {
        ob_put_float_text(out, number);
    }
}

/* Writes the base's text from `from` on with the numbers that differ replaced. The rest of its last
 * row's line is included, and all that follows too if no row is added or dropped. */
static void put_over_base(ObBuffer *out, const Md3Animations *animations, const Md3Animations *base,
                          const uint8_t *from) {
    for (size_t i = 0; i < OB_MIN(animations->count, base->count); i++) {
        float now[4];
        float before[4];
        numbers_of(animations, i, now);
        numbers_of(base, i, before);
        for (size_t k = 0; k < 4; k++) {
            ObBytes word = base->numbers[i][k];
            ob_put(out, from, (size_t)(word.at - from));
            if (now[k] == before[k] && now[0] == before[0]) {
                ob_put(out, word.at, word.count);
            } else {
                put_number(out, now[k]);
            }
            from = word.at + word.count;
        }
    }
    ObBytes rest = {(uint8_t *)from, (size_t)(base->text.at + base->text.count - from)};
    size_t length = 0;
    while (length < rest.count && rest.at[length] != '\r' && rest.at[length] != '\n') {
        length++;
    }
    ob_put(out, from, animations->count == base->count ? rest.count : length);
}

ObBytes md3_write_animations(ObJob *job, const Md3Animations *animations,
                             const Md3Animations *base) {
    const char *end = base ? ob_line_ending(base->text, "\n") : "\n";
    ObBuffer out = {.job = job};
    ObBytes settings = settings_text(job, animations->settings, end);
    ObBytes before = base ? settings_text(job, base->settings, end) : (ObBytes){0};
    bool keeps_settings = OB_SAME(settings, before);
    ob_put(&out, settings.at, keeps_settings ? 0 : settings.count);
    if (base) {
        put_over_base(&out, animations, base,
                      keeps_settings ? base->text.at : base->numbers[0][0].at);
        ob_put_text(&out, animations->count == base->count ? "" : end);
    }
    for (size_t i = base ? base->count : 0; i < animations->count; i++) {
        float numbers[4];
        numbers_of(animations, i, numbers);
        for (size_t k = 0; k < 4; k++) {
            put_number(&out, numbers[k]);
            ob_put_u8(&out, '\t');
        }
        ob_put_text(&out, ob_print(job, "// %s%s", md3_row_names[i], end));
    }
    return out.bytes;
}
