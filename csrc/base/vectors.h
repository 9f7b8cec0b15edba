/* cglm, set up for values that lie packed in arrays. Its functions take no const pointers. */
#pragma once

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>
