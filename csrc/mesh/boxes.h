/* Builds a tree of boxes around triangles. */
#pragma once

#include "base/job.h"

typedef struct {
    float low[3], high[3];
    int32_t triangle; /* It is OB_NONE if two subtrees follow. */
    int32_t axis;     /* Along this axis the first subtree lies before the second. */
} ObTreeBox;

typedef OB_ARRAY(ObTreeBox) ObBoxTree;

/* Returns the tree in preorder. It has 2n - 1 boxes for n triangles. */
ObBoxTree ob_box_tree(ObJob *job, ObFloats positions, ObInts corners);
