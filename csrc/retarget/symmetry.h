/* Pairs the bones of a skeleton's two sides, by their names and else by where they rest. */
#pragma once

#include "retarget/skeleton.h"

/* Fills in the skeleton's `left` and `twins`. The twins of children hang on twins. */
void ob_find_symmetry(ObJob *job, ObSkeleton *skeleton, int32_t facing);

/* Returns a vector as a mirror shows it that stands across `left`. */
static inline vec3s ob_mirrored(vec3s vector, vec3s left) {
    return ob_along(vector, left, -2 * glms_vec3_dot(vector, left));
}
