#include <math.h>

#include "anim/edit.h"
#include "anim/fcurves/curves.h"
#include "anim/frame_time.h"
#include "anim/frames.h"
#include "anim/sample.h"

/* Blender blends quaternions linearly, which strays OB_CURVE_DEGREES from slerp across 34.4
 * degrees. This is 34.3, in radians, to leave room for rounding. */
static const double widest_arc = 0.5986;

/* A jump needs two keys, and Blender merges those within OB_FRAME_SLACK. */
static const double jump_frames = 2 * OB_FRAME_SLACK;

/* Each span of a bezier rotation gets this many keys, since Blender has no curve for it. */
enum { BEZIER_STEPS = 32 };

/* This is a track timed in frames, with what Blender needs to know of each key. */
typedef struct {
    ObTrack track;
    ObBytes interpolations, kinds;
} CurveKeys;

static ObTrack in_frames(ObJob *job, ObTrack track, double fps, bool snap) {
    size_t size = ob_key_size(&track);
    OB_UNSHARE(job, track.times);
    OB_UNSHARE(job, track.values);
    size_t kept = 0;
    for (size_t key = 0; key < track.times.count; key++) {
        double frame = ob_seconds_to_frames(track.times.at[key], fps);
        frame = snap ? round(frame) : frame;
        kept -= snap && kept > 0 && track.times.at[kept - 1] == frame;
        track.times.at[kept] = frame;
        memmove(&track.values.at[size * kept++], &track.values.at[size * key],
                size * sizeof(float));
    }
    track.times.count = kept;
    track.values.count = kept * size;
    return track;
}

static void add_key(ObJob *job, CurveKeys *keys, double frame, const float *value,
                    uint8_t interpolation, uint8_t kind) {
    ObTrack *track = &keys->track;
    if (track->times.count > 0 &&
        frame - track->times.at[track->times.count - 1] < 0.75 * jump_frames) {
        /* Blender would merge the two, and keep the later. */
        track->times.count--;
        track->values.count -= ob_key_size(track);
        keys->interpolations.count--;
        keys->kinds.count--;
    }
    ob_key_count(job, (double)track->times.count + 1);
    ob_append_key(job, track, frame, value);
    OB_PUSH(job, keys->interpolations, interpolation);
    OB_PUSH(job, keys->kinds, kind);
}

static void add_keys_between(ObJob *job, CurveKeys *keys, const ObTrack *track, size_t key,
                             bool snap) {
    double start = track->times.at[key];
    double length = track->times.at[key + 1] - start;
    size_t steps = BEZIER_STEPS;
    if (track->interpolation == OB_SLERP) {
        double angle = ob_angle_between(&track->values.at[4 * key], &track->values.at[4 * key + 4]);
        steps = (size_t)fmin(ceil(angle / widest_arc), BEZIER_STEPS);
    }
    for (size_t step = 1; step < steps; step++) {
        double frame = start + length * (double)step / (double)steps;
        frame = snap ? round(frame) : frame;
        if (frame - start > jump_frames && start + length - frame > 2 * jump_frames) {
            float value[4];
            ob_sample_track(track, (ObDoubles){&frame, 1}, value);
            add_key(job, keys, frame, value, OB_CURVE_LINEAR, OB_KEY_GENERATED);
        }
    }
}

static CurveKeys keys_for_curves(ObJob *job, const ObTrack *track, bool snap) {
    bool rotates = track->channel == OB_ROTATION && track->interpolation != OB_STEP;
    CurveKeys keys = {.track = *track};
    keys.track.times = (ObDoubles){0};
    keys.track.values = (ObFloats){0};
    keys.track.interpolation = rotates ? OB_SLERP : track->interpolation;
    uint8_t usual = track->interpolation == OB_STEP ? OB_CURVE_CONSTANT : OB_CURVE_LINEAR;
    usual = keys.track.interpolation == OB_BEZIER ? OB_CURVE_BEZIER : usual;
    for (size_t key = 0; key < track->times.count; key++) {
        double frame = track->times.at[key];
        const float *value = &track->values.at[key * ob_key_size(track)];
        bool last = key + 1 == track->times.count;
        if (!last && track->times.at[key + 1] - frame < jump_frames) {
            add_key(job, &keys, track->times.at[key + 1] - jump_frames, value, OB_CURVE_CONSTANT,
                    OB_KEY_ORDINARY);
            continue;
        }
        add_key(job, &keys, frame, value, usual, OB_KEY_ORDINARY);
        if (rotates && !last) {
            add_keys_between(job, &keys, track, key, snap);
        }
    }
    if (track->channel == OB_ROTATION && keys.track.interpolation != OB_BEZIER) {
        ob_align_signs(keys.track.values.at, keys.track.times.count);
    }
    return keys;
}

static ObCurve curve_of(ObJob *job, const CurveKeys *keys, size_t component) {
    const ObTrack *track = &keys->track;
    size_t count = track->times.count;
    size_t width = (size_t)track->width;
    const double *frames = track->times.at;
    ObCurve curve = {.interpolations = keys->interpolations, .kinds = keys->kinds};
    OB_NEW(job, curve.points, 2 * count);
    if (track->interpolation == OB_BEZIER) {
        OB_NEW(job, curve.left_handles, 2 * count);
        OB_NEW(job, curve.right_handles, 2 * count);
    }
    for (size_t key = 0; key < count; key++) {
        const float *value = &track->values.at[key * ob_key_size(track) + component];
        curve.points.at[2 * key] = (float)frames[key];
        curve.points.at[2 * key + 1] = *value;
        if (curve.left_handles.count > 0) {
            /* Handles a third of the way along make time run evenly, as it does in a track. */
            double before = key > 0 ? frames[key] - frames[key - 1] : 1;
            double after = key + 1 < count ? frames[key + 1] - frames[key] : 1;
            curve.left_handles.at[2 * key] = (float)(frames[key] - before / 3);
            curve.left_handles.at[2 * key + 1] = *value + value[width];
            curve.right_handles.at[2 * key] = (float)(frames[key] + after / 3);
            curve.right_handles.at[2 * key + 1] = *value + value[2 * width];
        }
    }
    return curve;
}

static ObCurveSet curves_of(ObJob *job, const ObTrack *track, bool snap) {
    CurveKeys keys = keys_for_curves(job, track, snap);
    ObCurveSet set = {track->channel,
                      track->target,
                      track->frame,
                      track->property,
                      "QUATERNION",
                      track->width,
                      ob_alloc(job, (size_t)track->width, sizeof(ObCurve))};
    for (size_t i = 0; i < (size_t)set.width; i++) {
        set.curves[i] = curve_of(job, &keys, track->channel == OB_ROTATION ? (i + 3) % 4 : i);
    }
    return set;
}

/* Adds a key at the clip's end that holds the last frame, so that the keys span the whole clip. */
static ObTrack held_to_end(ObJob *job, const ObTrack *track, double seconds) {
    ObTrack held = ob_closed_track(job, track, seconds);
    if (held.values.count > track->values.count) {
        held.values.at[track->values.count] = track->values.at[track->values.count - 1];
    }
    return held;
}

ObCurveSets ob_curves_of_clip(ObJob *job, const ObModel *model, const ObClip *clip,
                              const ObBoneSpaces *spaces, bool snap) {
    ob_require_positive(job, spaces->fps, "the frame rate");
    ObTracks tracks = {0};
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObTrack track = ob_played_track(job, model, clip, &clip->tracks.at[i]);
        if (track.channel == OB_FRAME) {
            track = in_frames(job, held_to_end(job, &track, clip->seconds), spaces->fps, snap);
            ob_frames_to_weights(job, &model->meshes.at[track.target], &track, &tracks);
        } else {
            OB_PUSH(
                job, tracks,
                in_frames(job, ob_track_for_bone(job, &track, spaces, false), spaces->fps, snap));
        }
    }
    ObCurveSets sets;
    OB_NEW(job, sets, tracks.count);
    for (size_t i = 0; i < sets.count; i++) {
        sets.at[i] = curves_of(job, &tracks.at[i], snap);
    }
    return sets;
}
