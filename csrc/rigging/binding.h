/* Finds the place on an old surface that each point of a new one belongs to. */
#pragma once

#include "rigging/graph.h"

/* A surface's points are welded, and each triangle has three of them. */
typedef struct {
    ObFloats positions;
    ObInts triangles;
} ObSurface;

typedef struct {
    int32_t triangle;
    float shares[3]; /* The place is this blend of the triangle's corners. */
    float distance;
} ObBinding;

/* Returns a binding for each point of `fine`, in scratch memory. It is near, on a face that looks
 * the same way, and goes along with those of the point's neighbours in all of the `poses`, which
 * are other positions of `old`. So a limb takes nothing from one that only rests beside it. `old`
 * must have a triangle. */
ObBinding *ob_bind(ObJob *job, ObSurface old, const ObFloats *poses, size_t pose_count,
                   ObSurface fine, float size);

/* Computes where a binding is, for those positions of the old surface. */
void ob_bound_place(const ObBinding *binding, ObInts triangles, ObFloats positions, float *place);
