/* Finds how a model's own clips usually hold its nodes, where its rest pose says otherwise. */
#pragma once

#include "model/document.h"

/* So many of a model's first clips are looked at. */
enum { OB_TELLING_CLIPS = 24 };

/* Returns the model with another rest for each node that nearly all clips start with turned by the
 * same quarters. A tiger may rest sideways, or a foot backwards, since a game never shows that.
 * With `trusts_rest` nothing changes unless a root is turned so. */
ObModel ob_as_usually_shown(ObJob *job, const ObModel *model, bool trusts_rest);

/* Gives a clip one key for each channel that it lacks and that most of the model's clips have, so
 * that a player leaves nothing as the last clip had it. A scale is the usual one, which keeps a
 * hidden part hidden. `usual` is what the function above returned. */
void ob_hold_usual_pose(ObJob *job, const ObModel *usual, ObClip *clip);
