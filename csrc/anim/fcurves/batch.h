/* Many curves in a few arrays, since Python pays for each array that it is given. */
#pragma once

#include "anim/fcurves/curves.h"

/* The keys of several curves, end to end. There are handles for all keys or for none. */
typedef struct {
    ObInts starts; /* each curve's first key, then the count of keys */
    ObCurve keys;
} ObCurves;

/* Each set's curves follow those of the set before it. */
typedef struct {
    ObCurveSets sets;
    ObCurves curves;
} ObCurveBatch;

ObCurveBatch ob_batch_of(ObJob *job, ObCurveSets sets);

/* Points each set at its curves. */
ObCurveSets ob_sets_of(ObJob *job, const ObCurveBatch *batch);
