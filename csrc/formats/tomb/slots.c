#include "formats/tomb/slots.h"

#include <stdlib.h>

#include "base/scanner.h"
#include "base/text.h"

static const char *const numbered[] = {"MOVEABLE_", "STATIC_"};

typedef struct {
    int32_t number, native;
    const char *title, *moveables;
} Game;

static const Game games[] = {
    {TOMB_TR1, TOMB_TR1, "Tomb Raider 1", tomb_tr1_moveables},
    {TOMB_TR2, TOMB_TR2, "Tomb Raider 2", tomb_tr2_moveables},
    {TOMB_TR3, TOMB_TR3, "Tomb Raider 3", tomb_tr3_moveables},
    {TOMB_TR4, TOMB_TR4, "Tomb Raider 4", tomb_tr4_moveables},
    {TOMB_TR5, TOMB_TR5, "Tomb Raider 5", tomb_tr5_moveables},
    {TOMB_TR1X, TOMB_TR1, "TR1X", tomb_tr1_moveables},
    {TOMB_TR2X, TOMB_TR2, "TR2X", tomb_tr2_moveables},
    {TOMB_TRNG, TOMB_TR4, "TRNG", tomb_tr4_moveables},
    {TOMB_ENGINE, TOMB_ENGINE, "TombEngine", tomb_engine_moveables},
};

static const Game *find_game(int32_t number) {
    for (size_t i = 0; i < OB_COUNT(games); i++) {
        if (games[i].number == number) {
            return &games[i];
        }
    }
    return NULL;
}

int32_t tomb_native_game(int32_t game) {
    const Game *known = find_game(game);
    return known ? known->native : game;
}

const char *tomb_game_title(ObJob *job, int32_t game) {
    const Game *known = find_game(game);
    return known ? known->title : ob_print(job, "game %d", game);
}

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
    const Game *known = find_game(game);
    return (TombSlots){
        job,
        game,
        {expand(job, known ? known->moveables : "LARA"), expand(job, known ? tomb_statics : "")}};
}

const char *tomb_numbered_name(ObJob *job, bool is_static, int32_t slot) {
    return ob_print(job, "%s%u", numbered[is_static], (unsigned)slot);
}

const char *tomb_known_name(const TombSlots *slots, bool is_static, int32_t slot) {
    ObTexts names = slots->names[is_static];
    return ob_in_range(slot, names.count) ? names.at[slot] : NULL;
}

const char *tomb_slot_name(const TombSlots *slots, bool is_static, int32_t slot) {
    const char *name = tomb_known_name(slots, is_static, slot);
    return name ? name : tomb_numbered_name(slots->job, is_static, slot);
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
