#include "retarget/bone_names.h"

#include "base/text.h"

enum { MOST_WORDS = 16, LONGEST_WORD = 31 };

/* Each list has a space before and after every word. */
static const char *const part_words[] = {
    [OB_HIPS] = " hips pelvis ",
    [OB_SPINE] = " spine chest torso abdomen lowerback upperback thorax ",
    [OB_NECK] = " neck lowerneck upperneck ",
    [OB_HEAD] = " head ",
    [OB_UPPER_ARM] = " arm upperarm uparm bicep humerus ",
    [OB_FOREARM] = " forearm lowerarm lowarm elbow radius ",
    [OB_HAND] = " hand wrist ",
    [OB_THIGH] = " thigh upleg upperleg femur ",
    [OB_LEG] = " leg ",
    [OB_SHIN] = " shin calf knee lowerleg lowleg tibia ",
    [OB_FOOT] = " foot ankle ",
    [OB_TOE] = " toe toes ball ",
    [OB_THUMB] = " thumb ",
    [OB_INDEX_FINGER] = " index ",
    [OB_MIDDLE_FINGER] = " middle ",
    [OB_RING_FINGER] = " ring ",
    [OB_LITTLE_FINGER] = " pinky little ",
};
static const char helper_words[] = " ik pole target control ctrl mch tweak twist roll end nub vis "
                                   "metacarpal palm ";

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/* Returns the length of the word at the start of a text, or 0 if none starts there. The words of
 * "LHipJoint2" are L, Hip, Joint and 2. */
static size_t word_length(const char *text) {
    size_t length = 0;
    if (ob_is_digit(*text)) {
        while (ob_is_digit(text[length])) {
            length++;
        }
        return length;
    }
    while (is_upper(text[length])) {
        length++;
    }
    if (length > 1) {
        return length - is_lower(text[length]);
    }
    while (is_lower(text[length])) {
        length++;
    }
    return length;
}

static bool is_among(const char *word, const char *list) {
    size_t length = strlen(word);
    for (const char *at = length > 0 ? strstr(list, word) : NULL; at; at = strstr(at + 1, word)) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static ObBodyPart part_called(const char *word) {
    for (size_t part = OB_HIPS; part < OB_COUNT(part_words); part++) {
        if (is_among(word, part_words[part])) {
            return (ObBodyPart)part;
        }
    }
    return OB_NO_PART;
}

/* Returns how many letters at the start of a word in lower case name a side. */
static size_t side_length(const char *word) {
    const char *whole = *word == 'l' ? "left" : "right";
    if (*word != 'l' && *word != 'r') {
        return 0;
    }
    if (ob_starts_ignoring_case(word, whole)) {
        return strlen(whole);
    }
    if (is_among(word, " lf lt rt ")) {
        return 2;
    }
    return !word[1] || part_called(word + 1) != OB_NO_PART ? 1 : 0;
}

static char *lowered(ObJob *job, const char *text, size_t length) {
    char *copy = ob_alloc(job, length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        copy[i] = (char)ob_lower(text[i]);
    }
    return copy;
}

/* A later word outranks an earlier one, as in LeftHandThumb. */
static void take_word(ObJob *job, ObBoneName *found, const char *before, const char *word) {
    ObBodyPart part = part_called(ob_print(job, "%s%s", before, word));
    part = part != OB_NO_PART ? part : part_called(word);
    /* 3ds Max counts fingers from the thumb, as Finger0, and their joints as Finger01. */
    if (found->part < OB_THUMB && strcmp(before, "finger") == 0 && *word >= '0' && *word <= '4') {
        part = (ObBodyPart)(OB_THUMB + *word - '0');
    }
    found->part = part != OB_NO_PART ? part : found->part;
    found->is_helper |= is_among(word, helper_words);
    found->is_numbered &= ob_is_digit(*word) || is_among(word, " mesh bone joint node ");
    found->sideless = ob_print(job, "%s%s", found->sideless, word);
}

ObBoneName ob_read_bone_name(ObJob *job, const char *name) {
    for (const char *at = name; *at; at++) {
        name = (*at == ':' || *at == '|') && at[1] ? at + 1 : name;
    }
    ObBoneName found = {.deforms = strncmp(name, "DEF-", 4) == 0,
                        .is_numbered = word_length(name) > 0,
                        .plain = lowered(job, name, strlen(name)),
                        .sideless = ""};
    const char *before = "";
    for (size_t count = 0; *name && count < MOST_WORDS;) {
        size_t length = word_length(name);
        const char *word = lowered(job, name, OB_MIN(length, LONGEST_WORD));
        size_t of_side = side_length(word);
        if (of_side > 0) {
            found.side = *word == 'l' ? OB_LEFT : OB_RIGHT;
        }
        if (word[of_side]) {
            take_word(job, &found, before, word + of_side);
            before = word + of_side;
        }
        count += length > 0;
        name += OB_MAX(length, 1);
    }
    return found;
}

const char *ob_other_side(ObJob *job, const char *name) {
    static const char *const pairs[][2] = {
        {"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}, {"l", "r"}, {"L", "R"}};
    char *swapped = ob_alloc(job, 2 * strlen(name) + 1, 1);
    for (char *end = swapped; *name;) {
        size_t length = OB_MAX(word_length(name), 1);
        const char *word = name;
        size_t size = length;
        for (size_t i = 0; i < 2 * OB_COUNT(pairs); i++) {
            const char *own = pairs[i / 2][i % 2];
            if (strlen(own) == length && strncmp(own, name, length) == 0) {
                word = pairs[i / 2][1 - i % 2];
                size = strlen(word);
            }
        }
        ob_copy_bytes(end, word, size);
        end += size;
        name += length;
    }
    return swapped;
}
