/* Decides which keys that only repeat a node's rest value are written.
 *
 * The game leaves a channel that a clip does not key as the last clip had it, so such a key may be
 * needed. But a position key also forces its limb's length on every model that inherits the clip.
 */
#pragma once

#include "model/document.h"

/* Drops the new tracks that hold a position or scale at rest, unless another clip moves that.
 * `before` is the base's model, or NULL. */
void nwn_drop_rest_keys(ObJob *job, ObModel *model, const ObModel *before);

/* Gives each clip of a new model a key at rest for all that only its other clips change. With a
 * `supermodel` that is not NULL, that includes the rotations of its joints. */
void nwn_add_rest_keys(ObJob *job, ObModel *model, const ObModel *supermodel);
