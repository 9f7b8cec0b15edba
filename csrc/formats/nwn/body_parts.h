/* Ties a body part, such as pmh0_neck001, to its creature, whose nodes its skins are weighted to.
 */
#pragma once

#include "formats/nwn/tree.h"

/* These are the nodes that skins are bound to. */
typedef struct {
    NwnBlocks nodes; /* They are in the order of the compiled tree. */
    NwnNames names;
    ObFloats rest; /* A node's matrix is the one for its node in the document. */
} NwnSkeleton;

typedef struct {
    const char *creature_file; /* It is NULL if the model is no body part. */
    NwnSkeleton creature;      /* It has no nodes if that file was not found. */
    int32_t carrier;           /* The part hangs on this one of them. */
} NwnBodyPart;

NwnSkeleton nwn_skeleton(ObJob *job, NwnBlocks nodes, NwnFamily family, ObFloats rest);

/* Returns the creature's node that a model of that name hangs on, or NULL if it is no body part. */
const char *nwn_carrier_of(const char *model);

/* Returns the file name of the creature of a model of that name, or NULL if it is no body part. */
const char *nwn_creature_file(ObJob *job, const char *model);

NwnBodyPart nwn_find_creature(ObJob *job, const char *model, ObFiles companions);

/* Returns the file that reading these bytes needs to name their weights, or NULL. */
const char *nwn_creature_needed(ObJob *job, ObBytes bytes);

/* Gives a compiled body part's skins their weights, or warns that its creature is missing. */
void nwn_name_creatures_weights(ObJob *job, const NwnFile *file, ObFiles companions);

/* Fails because a skin's weights were compiled for a creature that was not found. */
_Noreturn void nwn_refuse_nameless_weights(ObJob *job, const NwnBlock *skin);
