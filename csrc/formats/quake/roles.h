/* Game code plays a view weapon's clips, and a player's twenty, by frame number. */
#pragma once

#include "formats/format.h"
#include "formats/quake/clips.h"

enum { QUAKE_ACTIVATE, QUAKE_FIRE, QUAKE_IDLE, QUAKE_DEACTIVATE, QUAKE_ROLES };

extern const char *const quake_role_names[QUAKE_ROLES];

/* A role is played by one clip, or by several in a row, as idle1 and idle2 are. */
typedef struct {
    int32_t first, last; /* Both are OB_NONE if no clip has the role. */
} QuakeRoleClips;

/* Finds the clips of each role, by their attribute `role` or else by their names. Returns false
 * unless every role has one. */
bool quake_find_roles(const ObModel *model, QuakeRoleClips *roles);

/* Returns the frames of a role's clips, under the name of the first. */
QuakeFrameRun quake_run_of_role(const ObModel *model, QuakeRoleClips role);

/* Returns whether the clips' names alone, which is all that a file holds, give these roles. */
bool quake_names_tell_roles(ObJob *job, const ObModel *model, const QuakeRoleClips *roles);

/* Returns the other names that stand for a player's clip. */
ObTexts quake_other_spellings(ObJob *job, const char *name);

/* Returns the clip that has the name of one of a player's, in any spelling, or OB_NONE. */
int32_t quake_player_clip(const ObModel *model, const char *name);

bool quake_seems_a_player(const ObModel *model, bool is_md2);
