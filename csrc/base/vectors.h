/* Sets up cglm for values that lie packed in arrays, and to give the same bits on every platform.
 * Its functions take no const pointers. */
#pragma once

#include <math.h>

/* Its SSE and NEON code add in different orders, and NEON's fuses multiplies. Without these it uses
 * plain C, which compilers vectorise without changing a result. */
#undef __SSE__
#undef __SSE2__
#undef __SSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#undef __ARM_NEON
#undef __ARM_NEON__
#undef __ARM_NEON_FP

/* C libraries differ in a result's last bit, which a double has to spare. */
#define sinf(angle) ((float)sin((double)(angle)))
#define cosf(angle) ((float)cos((double)(angle)))

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

/* Four floats that vector instructions work on at once. Each gets the bits that it would alone. */
typedef float ObFour __attribute__((vector_size(16), aligned(4), may_alias));

/* Returns what glm_mat4_mulv3 gives for a point. */
static inline ObFour ob_moved_point(mat4 matrix, const float *point) {
    const ObFour *columns = (const ObFour *)matrix;
    return columns[0] * point[0] + columns[1] * point[1] + columns[2] * point[2] + columns[3];
}

static inline void ob_store_point(ObFour point, float *place) {
    for (size_t axis = 0; axis < 3; axis++) {
        place[axis] = point[axis];
    }
}
