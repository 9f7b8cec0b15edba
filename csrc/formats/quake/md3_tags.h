/* A tag marks where the game attaches another model. In the document it is a node. */
#pragma once

#include "formats/quake/md3.h"

/* Gives the node the tag's place. A tag that is not finite or has no extent is taken as plain. */
void md3_place_node(const Md3Tag *tag, ObNode *node);

/* Adds the tracks that take the nodes through those frames of the file. */
void md3_key_tags(ObJob *job, const Md3File *file, const ObTrack *frames, ObClip *clip);

/* Returns the name under which a node is a tag, or NULL if it is none. */
const char *md3_tag_name(ObJob *job, const ObNode *node);

/* Returns the node that is the tag of that name, or OB_NONE. */
int32_t md3_find_tag(ObJob *job, const ObModel *model, const char *name);

/* Computes the matrix from the model's space to the part's, in a pose with these nodes' matrices.
 */
void md3_into_part(const Md3Part *part, ObFloats matrices, mat4 into);

/* Computes each of the part's tags in a pose. `frame` is the base's that it shows, or OB_NONE.
 * Without `is_keyed` no clip shows that, and so the base's tags stay. */
void md3_pose_tags(ObJob *job, const Md3Part *part, ObFloats matrices, int32_t frame, bool is_keyed,
                   Md3Tag *tags);
