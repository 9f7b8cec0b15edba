/* Turns an artist's bones into joints that a supermodel's clips can play.
 *
 * Inherited keys replace a node's rest values, and reach it only under the same parents as in the
 * supermodel. So a bone's own axes and parents mean nothing to the game. Each function here leaves
 * the model's own clips looking as they did. */
#pragma once

#include "model/document.h"

/* Returns whether the node was made from a bone, whose axes only point along it. */
bool nwn_is_bone(const ObNode *node);

/* Gives each such node the parent that its namesake has, and adds the joints that are missing. */
void nwn_match_parents(ObJob *job, ObModel *model, const ObModel *supermodel);

/* Gives each such node its namesake's axes, or else its parent's. The axes of an arm that is held
 * out are raised with it, so that the supermodel's keys lower it. */
void nwn_match_axes(ObJob *job, ObModel *model, const ObModel *supermodel);

/* Poses a robe's skins with the children of torso_g unrotated, since the game ignores their rest
 * rotations there. */
void nwn_lower_sleeves(ObJob *job, ObModel *model);
