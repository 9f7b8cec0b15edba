/* Computes the normals, tangents and neighbours of triangles, which have three vertices each in
 * `corners`. */
#pragma once

#include "base/job.h"

/* Computes the unit normal and distance of a triangle's plane, or zeros if it has no area. */
void ob_triangle_plane(ObFloats positions, const int32_t *vertices, float *plane);

/* Returns a normal of three floats for each corner. Triangles that share a vertex and a bit of
 * their masks share an area-weighted normal there. */
ObFloats ob_smooth_normals(ObJob *job, ObFloats positions, ObInts corners, const int32_t *masks);

/* Returns each vertex's tangent and the sign of its bitangent, given a normal and a UV for each. */
ObFloats ob_tangents(ObJob *job, ObFloats positions, ObInts corners, ObFloats normals,
                     ObFloats uvs);

/* Returns the triangle across the edge that starts at each corner, or OB_NONE. Vertices at one
 * position count as one. */
int32_t *ob_neighbours(ObJob *job, ObFloats positions, ObInts corners);
