/* Lists the points that each node carries. However a node's matrix changes, no vertex moves further
 * than these do, if its weights add up to at most 1. */
#pragma once

#include "base/vectors.h"
#include "model/document.h"

typedef struct {
    ObFour x, y, z;
} ObFourPoints;

/* The points are in the node's own space. */
typedef struct {
    ObFourPoints box[2]; /* These corners enclose the points. */
    ObFourPoints *points;
    size_t count; /* This counts fours. */
} ObCarried;

/* Returns an item for each node, in scratch memory. The clip says how meshes change their shape. */
ObCarried *ob_carried_points(ObJob *job, const ObModel *model, const ObClip *clip);
