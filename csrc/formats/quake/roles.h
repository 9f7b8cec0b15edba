/* Quake II's code plays a view weapon's four clips, and a player's twenty, by frame number. */
#pragma once

#include "formats/format.h"

enum { QUAKE_ACTIVATE, QUAKE_FIRE, QUAKE_IDLE, QUAKE_DEACTIVATE, QUAKE_ROLES };

extern const char *const quake_role_names[QUAKE_ROLES];

/* Finds the clip of each role, by its attribute `role` or else by its name. Returns false unless
 * every role has one. */
bool quake_find_roles(const ObModel *model, int32_t *clips);

/* Returns whether the clips' names alone, which is all that a file holds, give these roles. */
bool quake_names_tell_roles(const ObModel *model, const int32_t *clips);

/* Returns the other names that stand for a player's clip. */
ObTexts quake_other_spellings(ObJob *job, const char *name);

/* Returns the clip that a player's of this name is made from, or OB_NONE. */
int32_t quake_player_clip(const ObModel *model, const char *name);

bool quake_seems_a_player(const ObModel *model);

/* Implements ObFormat.arrange. The option `order` is "WEAPON" or "PLAYER". */
ObModel md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Gives each clip frames of its own, in the clips' order. The model must be arranged already, and
 * each clip must be a run of frames. */
void md2_order_frames(ObJob *job, const ObWriteRequest *request, ObModel *model);
