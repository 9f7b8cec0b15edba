/* Gives a skinned model rigid meshes that cast its shadow, since a skin casts none in the game. */
#pragma once

#include "model/document.h"

/* Adds a closed and undrawn tube for each bone that moves enough of a skin. It adds nothing if the
 * model has undrawn meshes for that already, and passes over a skin whose `shadow` is off. */
void nwn_add_shadow_meshes(ObJob *job, ObModel *model);
