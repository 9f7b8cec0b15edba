/* Computes the value of keys at any time. Ends are held, and at a jump the later key counts. */
#pragma once

#include "model/document.h"

typedef struct {
    ObDoubles times;
    const void *values;
    bool wide; /* Values and samples are doubles, not floats. */
    size_t width;
    ObInterpolation interpolation;
} ObKeys;

/* A time lies `factor` of the way from one of these keys to the other. */
typedef struct {
    size_t from, to;
    double factor;
} ObKeySpan;

ObKeySpan ob_locate(ObDoubles times, double time);

/* Computes the keys' value at each time, as `width` numbers. The times may come in any order, but
 * rising ones are fastest. */
void ob_sample(const ObKeys *keys, ObDoubles at, void *samples);
void ob_sample_track(const ObTrack *track, ObDoubles at, float *samples);

/* Validates keys that come from outside, and makes rotations unit length with continuous signs. */
void ob_prepare_keys(ObJob *job, ObKeys *keys, ObDoubles at);

/* Blends two unit quaternions along the shorter arc between them. */
void ob_slerp(const float *from, const float *to, double factor, float *result);

/* Returns the angle in radians of the rotation that leads from one unit quaternion to the other. */
double ob_angle_between(const float *a, const float *b);

/* Negates each quaternion that points away from the one before it. */
void ob_align_signs(float *rotations, size_t count);

/* Returns the track with a copy of its first key at `seconds`, unless it has a key that late. */
ObTrack ob_closed_track(ObJob *job, const ObTrack *track, double seconds);

/* Returns the track as the game plays it: closed if the game wraps this clip by itself. */
ObTrack ob_played_track(ObJob *job, const ObModel *model, const ObClip *clip, const ObTrack *track);
