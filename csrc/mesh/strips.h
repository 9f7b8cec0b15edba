/* Joins triangles into strips and fans. */
#pragma once

#include "base/job.h"

typedef struct {
    bool fan;
    ObInts corners; /* These are indices into the list of points. */
} ObStrip;

typedef OB_ARRAY(ObStrip) ObStrips;

/* Returns strips and fans for triangles, which have three `points` each. Triangles join only along
 * an edge whose points they share. Every triangle is drawn once, with its winding. */
ObStrips ob_build_strips(ObJob *job, ObInts points);
