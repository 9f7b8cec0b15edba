/* Looks up the names of each game's slots. */
#pragma once

#include "formats/tomb/records.h"

/* These are the other games, beside those of values.h. TR1X and TR2X are new engines for the first
 * two. */
enum { TOMB_TR1 = 1, TOMB_TR2, TOMB_TR3, TOMB_TR5 = 5, TOMB_TR1X = 11, TOMB_TR2X };

/* Returns the game whose slots and sounds an engine has. */
int32_t tomb_native_game(int32_t game);
const char *tomb_game_title(ObJob *job, int32_t game);

typedef struct {
    ObJob *job;
    int32_t game;
    /* These name the moveables' and the statics' slots by number, and are NULL where unknown. */
    ObTexts names[2];
} TombSlots;

TombSlots tomb_slots_of(ObJob *job, int32_t game);

/* Returns a name such as MOVEABLE_12 or STATIC_12, which stands for a slot in any game. */
const char *tomb_numbered_name(ObJob *job, bool is_static, int32_t slot);

/* Returns a slot's name, or NULL if that is unknown. */
const char *tomb_known_name(const TombSlots *slots, bool is_static, int32_t slot);

/* Returns a slot's name, or else its numbered one. */
const char *tomb_slot_name(const TombSlots *slots, bool is_static, int32_t slot);

/* Returns the slot of that name in any letter case, or OB_NONE if there is none. */
int32_t tomb_slot_named(const TombSlots *slots, const char *name, bool *is_static);

/* These list names with spaces between. A number says which slot is next, and DOOR1-3 is three
 * names. */
extern const char tomb_tr1_moveables[], tomb_tr2_moveables[], tomb_tr3_moveables[],
    tomb_tr4_moveables[], tomb_tr5_moveables[], tomb_engine_moveables[], tomb_statics[];
