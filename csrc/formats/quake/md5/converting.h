/* These are the steps by which a model from elsewhere becomes an MD5. Each changes a model that
 * owns its lists of nodes, meshes and clips. */
#pragma once

#include "formats/quake/md5/md5.h"

/* Takes off each rate but Quake's, so that such a clip keeps its length there and not its frames.
 */
void md5_drop_other_rates(ObJob *job, ObModel *model);

/* Gives each clip a key on each of its frames, in the order and at the rate of the files. */
void md5_settle_frames(ObJob *job, const ObWriteRequest *request, ObModel *model);

/* Turns vertex frames into bones, unless the model has a skin already. */
void md5_give_skeleton(ObJob *job, const ObWriteRequest *request, ObModel *model);

/* Makes the pose in which its skins were bound the rest pose, which is all that an MD5 has. */
void md5_rest_as_bound(ObJob *job, ObModel *model);

bool md5_has_scale_keys(const ObModel *model);

/* Returns whether the model has scale keys, and is for a game that reads no .md5scale. */
bool md5_loses_scales(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Takes the scale keys off, and adds joints that move the vertices as those did. They get a key
 * on each frame. */
void md5_carry_scales(ObJob *job, ObModel *model);
