/* Turns an artist's bones into joints that a supermodel's clips can play.
 *
 * Inherited keys replace a node's rest values, and reach it only under the same parents as in the
 * supermodel. So a bone's own axes and parents mean nothing to the game. Each function here leaves
 * the model's own clips looking as they did. */
#pragma once

#include "base/vectors.h"
#include "model/document.h"

/* Returns whether the node was made from a bone, whose axes only point along it. */
bool nwn_is_bone(const ObNode *node);

/* Computes the matrix of a node in the space of another, given those of all in the model's. */
void nwn_relative_matrix(ObFloats matrices, int32_t node, int32_t parent, mat4 local);

/* Gives the node of that index the transform that keeps it in place under that parent. */
void nwn_place_node(ObNode *node, ObFloats matrices, int32_t index, int32_t parent);

/* Gives each node of a bone the parent that its namesake has, and adds the joints that are missing.
 */
void nwn_match_parents(ObJob *job, ObModel *model, const ObModel *supermodel);

/* Gives each node of a bone its namesake's axes, or else its parent's. The axes of an arm that is
 * held out are raised with it, so that the supermodel's keys lower it. */
void nwn_match_axes(ObJob *job, ObModel *model, const ObModel *supermodel);

/* Poses a robe's skins with the children of torso_g unrotated, since the game ignores their rest
 * rotations there. */
void nwn_lower_sleeves(ObJob *job, ObModel *model);
