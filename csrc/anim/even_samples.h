/* Samples a mesh's shape for a game that wants it at even times from 0, and blends straight. */
#pragma once

#include "model/document.h"

typedef struct {
    double period;
    ObFrames frames; /* They last to the clip's end, or just past it. */
} ObEvenSamples;

/* Returns samples that play as the clip's tracks of that mesh do. Frames that are evenly spaced
 * stay so. Otherwise there are the fewest that meet every key, and that keep vertices and UVs
 * within `tolerance` of curves. If that takes over 120 a second, they are the best of up to so
 * many. */
ObEvenSamples ob_even_samples(ObJob *job, const ObMesh *mesh, int32_t mesh_index,
                              const ObClip *clip, double tolerance);
