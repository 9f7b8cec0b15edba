/* Computes the normals of triangles, which have three vertices each in `corners`. */
#pragma once

#include "base/job.h"

/* Returns a normal of three floats for each corner. Triangles that share a vertex and a bit of
 * their masks share an area-weighted normal there. */
ObFloats ob_smooth_normals(ObJob *job, ObFloats positions, ObInts corners, const int32_t *masks);
