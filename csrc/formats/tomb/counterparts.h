/* Finds what a slot or a sound of one game is in another. TombEngine has those of all the games, so
 * its names and numbers are the common ground. */
#pragma once

#include "formats/tomb/slots.h"

/* A moveable's role is TombEngine's name for it. One that TombEngine lacks has its own name. */
typedef struct {
    TombSlots slots;
    ObTexts roles;     /* These are by slot, and NULL where its name is unknown. */
    bool *is_likeness; /* TombEngine has only something like it, or a place to keep it. */
} TombRoles;

TombRoles tomb_roles_of(ObJob *job, int32_t game);

/* Returns the role of a moveable's slot, or "" if it is unknown. */
const char *tomb_role(const TombRoles *roles, int32_t slot);

typedef struct {
    int32_t slot; /* It is OB_NONE if there is none. */
    bool is_stand_in;
} TombCounterpart;

TombCounterpart tomb_counterpart(const TombRoles *from, const TombRoles *to, int32_t slot);

/* Returns the number that a sound has in the game `to`, or OB_NONE if that lacks it. */
int32_t tomb_sound_counterpart(int32_t from, int32_t to, int32_t number);

/* Does the same for the slot of a sequence of sprites. */
int32_t tomb_sprite_counterpart(int32_t from, int32_t to, int32_t slot);

/* Both texts have spaces between their items. HAIR=HAIR_PRIMARY gives a slot its role, PANTHER>LION
 * a likeness, and any other slot's role is its name. 7-9=400 says that sounds 7 to 9 are
 * TombEngine's 400 to 402. */
typedef struct {
    const char *slots, *sounds;
} TombCounterpartTable;

extern const TombCounterpartTable tomb_counterpart_tables[TOMB_TR5 + 1];
