/* Pairs the bones of a skeleton's two sides, by their names and else by where they rest. */
#pragma once

#include "retarget/skeleton.h"

/* Fills in the skeleton's `left` and `twins`. The twins of children hang on twins. */
void ob_find_symmetry(ObJob *job, ObSkeleton *skeleton);

/* Makes its left its right, in `left` and in what the names say. Some rigs name the sides as they
 * are seen from the front. */
void ob_exchange_sides(ObSkeleton *skeleton);

/* Returns a vector as a mirror shows it that stands across `left`. */
static inline vec3s ob_mirrored(vec3s vector, vec3s left) {
    return ob_along(vector, left, -2 * glms_vec3_dot(vector, left));
}
