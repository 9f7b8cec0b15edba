/* Quake II's code plays a view weapon's four clips, and a player's twenty, by their frame numbers.
 */
#pragma once

#include "formats/format.h"

enum { OB_ACTIVATE, OB_FIRE, OB_IDLE, OB_DEACTIVATE, OB_ROLES };

extern const char *const ob_role_names[OB_ROLES];

/* The clip of each role: by its attribute `role`, else by its name. False unless all have one. */
bool ob_find_roles(const ObModel *model, int32_t *clips);

bool ob_seems_a_player(const ObModel *model);

/* As ObFormat.arrange. The option `order` is "WEAPON" or "PLAYER". */
ObModel ob_md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model);
