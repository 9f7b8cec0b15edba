/* The names of each game's slots. */
#pragma once

#include "formats/tomb/records.h"

typedef struct {
    ObJob *job;
    int32_t game;
    ObTexts names[2]; /* by number: of moveables, and of statics. NULL where unknown */
} TombSlots;

TombSlots tomb_slots_of(ObJob *job, int32_t game);

/* MOVEABLE_12 or STATIC_12 where the name is unknown. */
const char *tomb_slot_name(const TombSlots *slots, bool is_static, int32_t slot);

/* The reverse, in any case. OB_NONE if it names no slot. */
int32_t tomb_slot_named(const TombSlots *slots, const char *name, bool *is_static);

/* Names with spaces between. A number says which slot is next, and DOOR1-3 is three names. */
extern const char tomb_tr4_moveables[], tomb_engine_moveables[], tomb_statics[];
