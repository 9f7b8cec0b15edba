/* Normals, tangents and neighbours of a list of triangles: three vertices each in `corners`. */
#pragma once

#include "base/job.h"

/* The unit normal and distance of a triangle's plane; zeros if it has no area. */
void ob_triangle_plane(ObFloats positions, const int32_t *vertices, float *plane);

/* Three floats a corner. Triangles that share a vertex and a bit of their masks share an
 * area-weighted normal there. */
ObFloats ob_smooth_normals(ObJob *job, ObFloats positions, ObInts corners, const int32_t *masks);

/* From normals and UVs for each vertex: its tangent, and the sign of its bitangent. */
ObFloats ob_tangents(ObJob *job, ObFloats positions, ObInts corners, ObFloats normals,
                     ObFloats uvs);

/* For the edge that starts at each corner, the triangle across it, or OB_NONE. Vertices in one
 * place count as one. */
int32_t *ob_neighbours(ObJob *job, ObFloats positions, ObInts corners);
