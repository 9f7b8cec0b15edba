/* Quake II's code plays a view weapon's four clips, and a player's twenty, by frame number. */
#pragma once

#include "formats/format.h"

enum { OB_ACTIVATE, OB_FIRE, OB_IDLE, OB_DEACTIVATE, OB_ROLES };

extern const char *const ob_role_names[OB_ROLES];

/* The clip of each role: by its attribute `role`, else by its name. False unless all have one. */
bool ob_find_roles(const ObModel *model, int32_t *clips);

/* Whether the clips' names alone, which is all that a file holds, give these roles. */
bool ob_names_tell_roles(const ObModel *model, const int32_t *clips);

/* Returns the other names that stand for a player's clip. */
ObTexts ob_other_spellings(ObJob *job, const char *name);

/* The clip that a player's of this name is made from, or OB_NONE. */
int32_t ob_player_clip(const ObModel *model, const char *name);

bool ob_seems_a_player(const ObModel *model);

/* As ObFormat.arrange. The option `order` is "WEAPON" or "PLAYER". */
ObModel ob_md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* After that, and once each clip is a run of frames: gives each its own, in the clips' order. */
void ob_md2_lay_in_order(ObJob *job, const ObWriteRequest *request, ObModel *model);
