/* Holds many curves in a few arrays, since Python pays for each array that it is given. */
#pragma once

#include "anim/fcurves/curves.h"

/* This holds the keys of several curves, end to end. There are handles for all keys or for none. */
typedef struct {
    ObInts starts; /* It has each curve's first key, then the count of keys. */
    ObCurve keys;
} ObCurves;

/* Each set's curves follow those of the set before it. */
typedef struct {
    ObCurveSets sets;
    ObCurves curves;
} ObCurveBatch;

ObCurveBatch ob_batch_of(ObJob *job, ObCurveSets sets);

/* Returns the batch's sets, each pointing at its own curves. */
ObCurveSets ob_sets_of(ObJob *job, const ObCurveBatch *batch);
