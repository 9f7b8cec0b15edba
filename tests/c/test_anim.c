#include <math.h>

#include "anim/edit.h"
#include "anim/fcurves/curves.h"
#include "anim/fcurves/evaluate.h"
#include "anim/frame_time.h"
#include "anim/pose.h"
#include "anim/smooth.h"
#include "base/vectors.h"
#include "support.h"

enum { JOINTS = 5, KEYS = 60 };

static ObTrack wandering_track(ObChannel channel, int32_t node, ObInterpolation interpolation) {
    ObTrack track = {.channel = channel,
                     .target = node,
                     .property = "",
                     .interpolation = interpolation,
                     .width = channel == OB_ROTATION ? 4 : 3};
    float value[12] = {1, 0, 0, 1};
    float speed[4] = {0};
    for (int key = 0; key < KEYS; key++) {
        for (size_t i = 0; i < 4; i++) {
            speed[i] += 0.01F * next_random();
            value[i] += speed[i];
        }
        if (channel == OB_ROTATION) {
            glm_quat_normalize(value);
        }
        ob_append_key(job, &track, 2.0 * key / (KEYS - 1), value);
    }
    return track;
}

/* Returns a chain of joints with one clip of two seconds. */
static ObModel chain(ObInterpolation moves) {
    ObModel model = {.name = "chain"};
    ObClip clip = {.name = "wander", .seconds = 2};
    for (int32_t i = 0; i < JOINTS; i++) {
        OB_PUSH(job, model.nodes,
                (ObNode){"joint", i, i - 1, {1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {0}});
        OB_PUSH(job, clip.tracks, wandering_track(OB_ROTATION, i, OB_SLERP));
        OB_PUSH(job, clip.tracks, wandering_track(OB_TRANSLATION, i, moves));
    }
    OB_PUSH(job, model.clips, clip);
    return model;
}

static float tips_apart(const ObModel *a, double a_time, const ObModel *b, double b_time) {
    size_t tip = 16 * (JOINTS - 1) + 12;
    return glm_vec3_distance(&ob_pose(job, a, a->clips.at, a_time).matrices.at[tip],
                             &ob_pose(job, b, b->clips.at, b_time).matrices.at[tip]);
}

TEST(rounded_times_settle_on_whole_frames) {
    ck_assert_double_eq(ob_seconds_to_frames(0.0333333015, 30), 1);
    ck_assert_double_eq(ob_seconds_to_frames(1.03333, 30), 31);
    ck_assert_double_eq(ob_seconds_to_frames(0.25, 30), 7.5);
}

TEST(sampling_holds_ends_and_jumps_in_any_order) {
    ObKeys keys = {{(double[]){0, 1, 1, 2}, 4}, (float[]){0, 10, 20, 30}, false, 1, OB_LINEAR};
    float samples[6];
    ob_sample(&keys, (ObDoubles){(double[]){5, 1, -1, 0.5, 1.5, 2}, 6}, samples);
    ck_assert_mem_eq(samples, ((float[]){30, 20, 0, 5, 25, 30}), sizeof samples);
}

TEST(slerp_rotates_evenly_along_the_shorter_arc) {
    float result[4];
    ob_slerp((float[]){0, 0, 0, 1}, (float[]){0, 0, -sinf(1.2F), -cosf(1.2F)}, 0.25, result);
    ck_assert_float_eq_tol(result[2], sinf(0.3F), 1e-6F);
    ck_assert_float_eq_tol(result[3], cosf(0.3F), 1e-6F);
}

TEST(reversing_and_trimming_keep_the_motion) {
    const ObInterpolation kinds[] = {OB_STEP, OB_LINEAR, OB_BEZIER};
    for (size_t kind = 0; kind < OB_COUNT(kinds); kind++) {
        ObModel original = chain(kinds[kind]);
        ObModel edited = ob_editable_model(job, &original);
        ObClipEdit edit = ob_begin_edit(job, &edited, 0);
        ob_trim(edit, 0.31, 1.71);
        ob_reverse(edit);
        ob_retime(edit, 0.7);
        for (int i = 0; i < 50; i++) {
            double time = 0.003 + 0.0139 * i;
            ck_assert_float_lt(tips_apart(&edited, time, &original, 1.71 - 2 * time), 1e-4F);
        }
    }
}

TEST(reduction_meets_its_tolerance_at_the_end_of_the_chain) {
    ObModel original = chain(OB_LINEAR);
    ObModel reduced = ob_editable_model(job, &original);
    ob_reduce(ob_begin_edit(job, &reduced, 0), 0.1);
    ck_assert_uint_lt(reduced.clips.at[0].tracks.at[1].times.count, KEYS / 2);
    for (int i = 0; i <= 200; i++) {
        ck_assert_float_le(tips_apart(&reduced, i / 100.0, &original, i / 100.0), 0.1F);
    }
}

TEST(reduction_uses_its_tolerance_and_beats_the_quick_pass) {
    ObModel original = chain(OB_LINEAR);
    ObModel quick = ob_editable_model(job, &original);
    ObModel full = ob_editable_model(job, &original);
    ob_reduce_quickly(ob_begin_edit(job, &quick, 0), 0.1);
    ob_reduce(ob_begin_edit(job, &full, 0), 0.1);
    size_t keys[2] = {0};
    for (size_t i = 0; i < original.clips.at[0].tracks.count; i++) {
        keys[0] += quick.clips.at[0].tracks.at[i].times.count;
        keys[1] += full.clips.at[0].tracks.at[i].times.count;
    }
    ck_assert_uint_lt(3 * keys[1], 2 * keys[0]);
    float worst = 0;
    for (int i = 0; i <= 200; i++) {
        worst = fmaxf(worst, tips_apart(&full, i / 100.0, &original, i / 100.0));
    }
    ck_assert_float_gt(worst, 0.05F);
}

TEST(smooth_keys_ease_into_a_hold_and_stop_at_a_jump) {
    ObKeys keys = {{(double[]){0, 1, 2, 2, 3}, 5}, (float[]){0, 8, 8, 20, 30}, false, 1, OB_LINEAR};
    ObKeys curve = ob_smooth_keys(job, &keys, 0, 3, false);
    float samples[5];
    ob_sample(&curve, (ObDoubles){(double[]){0.5, 1, 1.5, 2, 2.5}, 5}, samples);
    const float wanted[] = {5.5F, 8, 8, 20, 25};
    for (size_t i = 0; i < OB_COUNT(wanted); i++) {
        ck_assert_float_eq_tol(samples[i], wanted[i], 1e-5F);
    }
}

TEST(smooth_resampling_keeps_the_poses_and_comes_closer_between_them) {
    ObModel original = chain(OB_LINEAR);
    ObModel straight = ob_editable_model(job, &original);
    ob_resample_to_rate(ob_begin_edit(job, &straight, 0), 10, false);
    ObModel smooth = ob_editable_model(job, &straight);
    ob_resample_to_rate(ob_begin_edit(job, &smooth, 0), 30, true);
    float misses[2] = {0};
    for (int i = 0; i <= 60; i++) {
        misses[0] += tips_apart(&straight, i / 30.0, &original, i / 30.0);
        misses[1] += tips_apart(&smooth, i / 30.0, &original, i / 30.0);
        ck_assert(i % 3 > 0 || tips_apart(&smooth, i / 30.0, &original, i / 30.0) < 1e-4F);
    }
    ck_assert_float_lt(misses[1], misses[0]);
}

TEST(curves_fit_back_to_the_tracks_they_were_made_from) {
    ObModel original = chain(OB_BEZIER);
    ObBoneSpaces spaces = {.fps = 24};
    const ObBone bone = {{1, 0, 0}, {0, 0, 0, 1}, {0.6F, 0, 0, 0.8F}, .unit = 0.5F, .scale = 1};
    for (size_t i = 0; i < JOINTS; i++) {
        OB_PUSH(job, spaces.bones, bone);
    }
    ObCurveSets sets = ob_curves_of_clip(job, &original, original.clips.at, &spaces, false);
    ObModel fitted = ob_editable_model(job, &original);
    ObClip *clip = ob_begin_edit(job, &fitted, 0).clip;
    ck_assert_uint_eq(sets.count, clip->tracks.count);
    for (size_t i = 0; i < sets.count; i++) {
        clip->tracks.at[i] = ob_track_of_curves(job, &sets.at[i], &spaces, 0, 48, 1e-4);
    }
    for (int i = 0; i <= 200; i++) {
        ck_assert_float_lt(tips_apart(&fitted, i / 100.0, &original, i / 100.0), 5e-3F);
    }
}

/* Its values are its frames, so whatever its handles are, it gives the frame that it is asked for.
 */
TEST(a_bezier_span_is_solved_for_its_frame_with_any_handles) {
    const float reaches[] = {0, 1e-3F, 1, 10.0F / 3, 7, 10, 25};
    for (size_t i = 0; i < OB_COUNT(reaches) * OB_COUNT(reaches); i++) {
        float out = 2 + reaches[i % OB_COUNT(reaches)];
        float in = 12 - reaches[i / OB_COUNT(reaches)];
        ObCurve curve = {{(float[]){2, 2, 12, 12}, 4},
                         {(float[]){0, 0, in, in}, 4},
                         {(float[]){out, out, 0, 0}, 4},
                         {(uint8_t[]){OB_CURVE_BEZIER, OB_CURVE_BEZIER}, 2},
                         {(uint8_t[]){0, 0}, 2}};
        ObCurve curves[] = {curve, curve};
        curves[1].right_handles.at = (float[]){3, 3, 0, 0};
        ObCurveSet set = {OB_PROPERTY, .width = 2, .curves = curves};
        for (int eighths = 16; eighths <= 96; eighths++) {
            float values[2];
            ob_evaluate_curves(&set, eighths / 8.0, false, values);
            ck_assert_float_eq_tol(values[0], (float)eighths / 8, 1e-6);
            ck_assert_float_eq_tol(values[1], (float)eighths / 8, 1e-6);
        }
    }
}
