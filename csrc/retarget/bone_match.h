/* Says which bone of another skeleton each bone follows. */
#pragma once

#include "base/arrays.h"

typedef struct {
    ObInts sources;   /* Each of the target's nodes has the source's that it follows, or OB_NONE. */
    bool is_sensible; /* Both are humanoids, or they share most of their bones' names. */
    /* They have the same nodes in the same order and pose, so a clip of one is a clip of both. */
    bool is_same;
} ObBoneMatch;
