/* Joins triangles into strips and fans. */
#pragma once

#include "base/job.h"

typedef struct {
    bool fan;
    ObInts corners; /* positions in the triangle list */
} ObStrip;

typedef OB_ARRAY(ObStrip) ObStrips;

/* `points` has three for each triangle; triangles join only along an edge whose points they share.
 * Every triangle is drawn once, with its winding. */
ObStrips ob_build_strips(ObJob *job, ObInts points);
