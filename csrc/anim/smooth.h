/* Fits curves through keys that blend straight. A curve passes through each key, and between two
 * keys none of its numbers leaves the range that those have. */
#pragma once

#include "anim/sample.h"

/* Returns bezier keys for linear keys or rotations, and any others as they are. They are part of a
 * clip from `start` to `end`, and are held outside their own times. */
ObKeys ob_smooth_keys(ObJob *job, const ObKeys *keys, double start, double end, bool loop);

/* Gives bezier rotations, as ob_sample left them, unit length. */
void ob_normalise_samples(const ObKeys *keys, size_t count, void *samples);

/* Returns the clip's tracks as curves. Those of vertex frames stay as they are. */
ObTracks ob_smooth_tracks(ObJob *job, const ObClip *clip, ObTracks tracks);

/* Moves the blends among `frames`, which ob_sample_frames made for these times, onto curves. */
void ob_smooth_frames(ObJob *job, const ObClip *clip, const ObMesh *mesh, const ObTrack *track,
                      ObDoubles at, ObFrames frames);
