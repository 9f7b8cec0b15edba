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
