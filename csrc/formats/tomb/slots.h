/* Looks up the names of each game's slots. */
#pragma once

#include "formats/tomb/records.h"

typedef struct {
    ObJob *job;
    int32_t game;
    /* These name the moveables' and the statics' slots by number, and are NULL where unknown. */
    ObTexts names[2];
} TombSlots;

TombSlots tomb_slots_of(ObJob *job, int32_t game);

/* Returns a slot's name, or one such as MOVEABLE_12 or STATIC_12 where that is unknown. */
const char *tomb_slot_name(const TombSlots *slots, bool is_static, int32_t slot);

/* Returns the slot of that name in any letter case, or OB_NONE if there is none. */
int32_t tomb_slot_named(const TombSlots *slots, const char *name, bool *is_static);

/* These list names with spaces between. A number says which slot is next, and DOOR1-3 is three
 * names. */
extern const char tomb_tr4_moveables[], tomb_engine_moveables[], tomb_statics[];
