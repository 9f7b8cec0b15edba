/* Measures how far changed node tracks take a model from its original motion, and lets through only
 * those changes that stay within a tolerance. */
#pragma once

#include "anim/carried.h"

typedef struct ObGauge ObGauge;

/* Returns the moments at which to compare motions that have no other key times than these tracks.
 * There is an odd number of them, and every second lies midway between its neighbours. */
ObDoubles ob_gauge_moments(ObJob *job, const ObModel *model, ObTracks tracks);

/* Starts with the node tracks `current`, which are within the tolerance of `original`. `moments`
 * is an odd number of those above, from an even index on. */
ObGauge *ob_new_gauge(ObJob *job, const ObModel *model, const ObCarried *carried, ObTracks original,
                      ObTracks current, ObDoubles moments, double tolerance);

/* Lets `piece` play its node's channel between its first and last key, if every point then stays
 * within the tolerance, and returns whether it did. At those two keys the channel stays as it was.
 * They must differ in time, and lie within the moments. */
bool ob_gauge_admits(ObGauge *gauge, const ObTrack *piece);
