#include "formats/tomb/slots.h"

#include <stdlib.h>

#include "base/scanner.h"
#include "base/text.h"

static const char *const numbered[] = {"MOVEABLE_", "STATIC_"};

static void add_run(ObJob *job, ObTexts *names, const char *word) {
    const char *dash = strchr(word, '-');
    if (!dash) {
        OB_PUSH(job, *names, word);
        return;
    }
    const char *digits = dash;
    while (ob_is_digit(digits[-1])) {
        digits--;
    }
    for (long i = strtol(digits, NULL, 10); i <= strtol(dash + 1, NULL, 10); i++) {
        OB_PUSH(job, *names,
                ob_print(job, "%.*s%0*ld", (int)(digits - word), word, (int)(dash - digits), i));
    }
}

static ObTexts expand(ObJob *job, const char *table) {
    ObTexts names = {0};
    ObBytes rest = {(uint8_t *)table, strlen(table)};
    for (ObBytes word = ob_next_word(&rest); word.count > 0; word = ob_next_word(&rest)) {
        const char *text = ob_text_from_field(job, word.at, word.count);
        if (!ob_is_digit(*text)) {
            add_run(job, &names, text);
        }
        while (names.count < strtoul(text, NULL, 10)) {
            OB_PUSH(job, names, NULL);
        }
    }
    return names;
}

TombSlots tomb_slots_of(ObJob *job, int32_t game) {
    enum { TR3 = 3, TR5 = 5 };
    bool known = game == TOMB_TR4 || game == TOMB_TRNG || game == TOMB_ENGINE;
    const char *moveables = game == TOMB_ENGINE ? tomb_engine_moveables : tomb_tr4_moveables;
    const char *only_lara = game == TR3   ? "LARA 315 LARA_SKIN"
                            : game == TR5 ? "LARA 8 LARA_SKIN LARA_SKIN_JOINTS"
                                          : "LARA";
    return (TombSlots){
        job,
        game,
        {expand(job, known ? moveables : only_lara), expand(job, known ? tomb_statics : "")}};
}

const char *tomb_slot_name(const TombSlots *slots, bool is_static, int32_t slot) {
    ObTexts names = slots->names[is_static];
    return ob_in_range(slot, names.count) && names.at[slot]
               ? names.at[slot]
               : ob_print(slots->job, "%s%u", numbered[is_static], (unsigned)slot);
}

int32_t tomb_slot_named(const TombSlots *slots, const char *name, bool *is_static) {
    for (size_t kind = 0; kind < 2; kind++) {
        long slot = OB_NONE;
        if (ob_starts_ignoring_case(name, numbered[kind])) {
            const char *digits = name + strlen(numbered[kind]);
            char *end = NULL;
            slot = strtol(digits, &end, 10);
            slot = end > digits && !*end ? slot : OB_NONE;
        }
        for (size_t i = 0; slot == OB_NONE && i < slots->names[kind].count; i++) {
            const char *known = slots->names[kind].at[i];
            slot = known && ob_same_name(known, name) ? (long)i : OB_NONE;
        }
        if (ob_in_range(slot, INT32_MAX)) {
            *is_static = kind == 1;
            return (int32_t)slot;
        }
    }
    return OB_NONE;
}
