#include "formats/tomb/counterparts.h"

#include <stdlib.h>

#include "base/scanner.h"

static TombCounterpartTable table_of(int32_t game) {
    int32_t native = tomb_native_game(game);
    return native >= TOMB_TR1 && native <= TOMB_TR5 ? tomb_counterpart_tables[native]
                                                    : (TombCounterpartTable){"", ""};
}

static int32_t moveable_named(const TombRoles *roles, const char *name) {
    bool is_static = false;
    return tomb_slot_named(&roles->slots, name, &is_static);
}

TombRoles tomb_roles_of(ObJob *job, int32_t game) {
    TombRoles roles = {.slots = tomb_slots_of(job, game)};
    roles.roles = roles.slots.names[false];
    OB_UNSHARE(job, roles.roles);
    roles.is_likeness = ob_scratch(job, roles.roles.count, sizeof(bool));
    const char *table = table_of(game).slots;
    ObBytes rest = {(uint8_t *)table, strlen(table)};
    for (ObBytes word = ob_next_word(&rest); word.count > 0; word = ob_next_word(&rest)) {
        const char *pair = ob_text_from_field(job, word.at, word.count);
        size_t length = strcspn(pair, "=>");
        int32_t slot = moveable_named(&roles, ob_text_from_field(job, pair, length));
        roles.roles.at[slot] = &pair[length + 1];
        roles.is_likeness[slot] = pair[length] == '>';
    }
    return roles;
}

const char *tomb_role(const TombRoles *roles, int32_t slot) {
    return ob_in_range(slot, roles->roles.count) && roles->roles.at[slot] ? roles->roles.at[slot]
                                                                          : "";
}

/* A likeness leads only to TombEngine: its lion is not the first game's panther. */
static int32_t slot_with_role(const TombRoles *roles, const char *role) {
    for (size_t i = 0; i < roles->roles.count; i++) {
        if (!roles->is_likeness[i] && strcmp(tomb_role(roles, (int32_t)i), role) == 0) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

/* Returns the slot of a classic game that has the same name and purpose as another's. */
static int32_t namesake(const TombRoles *from, const TombRoles *to, int32_t slot) {
    const char *name = tomb_known_name(&from->slots, false, slot);
    int32_t other = moveable_named(to, name);
    bool is_alike = other != OB_NONE && (ob_starts_ignoring_case(name, "ANIMATING") ||
                                         (from->is_likeness[slot] && to->is_likeness[other]));
    return is_alike ? other : OB_NONE;
}

TombCounterpart tomb_counterpart(const TombRoles *from, const TombRoles *to, int32_t slot) {
    const char *role = tomb_role(from, slot);
    if (!*role) {
        return (TombCounterpart){OB_NONE, false};
    }
    if (to->slots.game == TOMB_ENGINE) {
        /* The second game's Lara has her body in her own slot, and Tomb Editor takes only that. */
        if (tomb_native_game(from->slots.game) == TOMB_TR2 && strcmp(role, "LARA") == 0) {
            return (TombCounterpart){slot_with_role(to, "LARA_SKIN"), true};
        }
        return (TombCounterpart){slot_with_role(to, role), from->is_likeness[slot]};
    }
    int32_t other = from->slots.game == TOMB_ENGINE ? OB_NONE : namesake(from, to, slot);
    if (other != OB_NONE || from->is_likeness[slot]) {
        return (TombCounterpart){other, false};
    }
    other = slot_with_role(to, role);
    /* ANIMATING17 is where TombEngine keeps ANIMATING1_MIP, but it may hold anything else too. */
    bool is_for_distance = other != OB_NONE && ob_starts_ignoring_case(role, "ANIMATING") &&
                           strstr(tomb_slot_name(&to->slots, false, other), "_MIP");
    return (TombCounterpart){other, is_for_distance};
}

/* Looks a sound up in a game's table. Of several that lead to one of TombEngine's, the first is
 * found on the way back. */
static int32_t look_up_sound(int32_t game, int32_t number, bool backwards) {
    for (const char *rest = table_of(game).sounds; *rest;) {
        char *end = NULL;
        long first = strtol(rest, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        long target = strtol(end + 1, &end, 10);
        int64_t place = (int64_t)number - (backwards ? target : first);
        if (place >= 0 && place <= last - first) {
            return (int32_t)((backwards ? first : target) + place);
        }
        rest = end + strspn(end, " ");
    }
    return OB_NONE;
}

int32_t tomb_sound_counterpart(int32_t from, int32_t to, int32_t number) {
    if (tomb_native_game(from) == tomb_native_game(to)) {
        return number;
    }
    int32_t common = from == TOMB_ENGINE ? number : look_up_sound(from, number, false);
    return to == TOMB_ENGINE ? common : look_up_sound(to, common, true);
}

int32_t tomb_sprite_counterpart(int32_t from, int32_t to, int32_t slot) {
    static const int32_t games[] = {TOMB_TR4, TOMB_TR5, TOMB_ENGINE};
    /* These are the sky, the default sprites, the miscellaneous ones and the builder's own. */
    static const int32_t slots[][OB_COUNT(games)] = {
        {460, 455, 1353}, {463, 458, 1354}, {464, 459, 1355}, {494, OB_NONE, 1356}};
    size_t columns[] = {OB_COUNT(games), OB_COUNT(games)};
    for (size_t i = 0; i < OB_COUNT(games); i++) {
        columns[0] = games[i] == tomb_native_game(from) ? i : columns[0];
        columns[1] = games[i] == tomb_native_game(to) ? i : columns[1];
    }
    for (size_t i = 0; OB_MAX(columns[0], columns[1]) < OB_COUNT(games) && i < OB_COUNT(slots);
         i++) {
        if (slots[i][columns[0]] == slot) {
            return slots[i][columns[1]];
        }
    }
    return tomb_native_game(from) == tomb_native_game(to) ? slot : OB_NONE;
}
