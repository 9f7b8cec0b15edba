#include "formats/tomb/even_keys.h"

#include "anim/footing.h"
#include "anim/frame_time.h"
#include "anim/smooth.h"
#include "base/vectors.h"
#include "formats/tomb/machine.h"

int32_t tomb_rate_of(const ObClip *clip) {
    return clip->rate > 0 ? tomb_round(TOMB_TICKS / clip->rate, 1, TOMB_SLOWEST_RATE) : 1;
}

static ObDoubles even_times(ObJob *job, size_t count, int32_t rate) {
    ObDoubles times;
    OB_NEW(job, times, ob_key_count(job, (double)count));
    for (size_t i = 0; i < count; i++) {
        times.at[i] = (double)i * rate / TOMB_TICKS;
    }
    return times;
}

static ObTrack sampled(ObJob *job, const ObTrack *track, ObDoubles times) {
    ObTrack even = *track;
    even.interpolation = track->channel == OB_ROTATION ? OB_SLERP : OB_LINEAR;
    even.times = times;
    OB_NEW(job, even.values, times.count * (size_t)track->width);
    ob_sample_track(track, times, even.values.at);
    return even;
}

static bool has_only_even_keys(const ObTrack *track, int32_t rate) {
    bool even = track->interpolation == OB_LINEAR || track->interpolation == OB_SLERP;
    for (size_t i = 0; even && i < track->times.count; i++) {
        double key = track->times.at[i] * TOMB_TICKS / rate;
        even = fabs(key - round(key)) < 1e-4 &&
               (i == 0 || track->times.at[i] > track->times.at[i - 1]);
    }
    return even || track->times.count == 1;
}

static bool are_alike(const ObTrack *track, const float *a, const float *b, double slack) {
    const double a_tenth_degree = GLM_PI / 1800;
    if (track->channel == OB_ROTATION) {
        return ob_angle_between(a, b) <= slack * a_tenth_degree;
    }
    double tolerance = slack * (track->channel == OB_TRANSLATION ? 0.25 : 1e-3);
    bool alike = true;
    for (int32_t i = 0; i < track->width; i++) {
        alike = alike && fabs((double)a[i] - b[i]) <= tolerance;
    }
    return alike;
}

static bool holds(ObJob *job, const ObTrack *track, int32_t last, int32_t rate, double slack) {
    if (ob_moves_vertices(track) || has_only_even_keys(track, rate)) {
        return true;
    }
    ObJobMark mark = ob_mark(job);
    ObDoubles ticks = even_times(job, (size_t)last + 1, 1);
    ObTrack even = sampled(job, track, even_times(job, tomb_keys_to_reach(last, rate), rate));
    const float *wanted = sampled(job, track, ticks).values.at;
    const float *played = sampled(job, &even, ticks).values.at;
    bool alike = true;
    for (size_t i = 0; alike && i < ticks.count; i++) {
        size_t at = i * (size_t)track->width;
        alike = are_alike(track, &wanted[at], &played[at], slack);
    }
    ob_rewind(job, mark);
    return alike;
}

int32_t tomb_rate_to_hold(ObJob *job, const ObClip *clip, int32_t rate, double slack) {
    int32_t last = tomb_last_tick(clip);
    for (size_t i = 0; rate > 1 && last <= TOMB_LONGEST_CLIP && i < clip->tracks.count;) {
        if (holds(job, &clip->tracks.at[i], last, rate, slack)) {
            i++;
        } else {
            rate = tomb_even_rate(rate - 1);
            i = 0;
        }
    }
    return rate;
}

void tomb_report_lost_keys(ObJob *job, const ObClip *clip, int32_t rate, double slack) {
    int32_t needed = tomb_rate_to_hold(job, clip, rate, slack);
    if (needed != rate) {
        ob_warn_on(job, "poses-lost", OB_CULPRIT(CLIP, clip->name),
                   "clip \"%s\" has poses between the keys of its Frame Rate %d, which are lost; "
                   "Frame Rate %d keeps them",
                   clip->name, rate, needed);
    }
}

/* The last key lies past the end of the motion. It goes on from there as the motion came, so that
 * the game, which blends towards it, arrives at the last pose on time. */
static void overshoot(ObTrack *track, double factor) {
    float *last = &track->values.at[track->values.count - (size_t)track->width];
    float *before = last - track->width;
    if (track->channel != OB_ROTATION) {
        for (int32_t i = 0; i < track->width; i++) {
            last[i] = before[i] + (last[i] - before[i]) * (float)factor;
        }
        return;
    }
    versor step;
    glm_quat_conjugate(before, step);
    glm_quat_mul(last, step, step);
    /* Blending takes the shorter way round, so a step stays below half a turn. */
    double angle = fmin(ob_angle_between(before, last) * factor, 3);
    if (glm_vec3_norm(step) > 1e-6F) {
        vec3 axis;
        glm_vec3_scale(step, (step[3] < 0 ? -1.0F : 1.0F) / glm_vec3_norm(step), axis);
        glm_quatv(step, (float)angle, axis);
        glm_quat_mul(step, before, last);
    }
}

void tomb_resample(ObClipEdit edit, int32_t rate, bool smooth) {
    ObClip *clip = edit.clip;
    ObDoubles times = even_times(edit.job, tomb_keys_to_reach(tomb_last_tick(clip), rate), rate);
    double last_key = times.at[times.count - 1];
    ObTracks straight = clip->tracks;
    OB_UNSHARE(edit.job, straight);
    ObTracks sources = smooth ? ob_smooth_tracks(edit.job, clip, straight) : straight;
    for (ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count; track++) {
        if (track->times.count == 1 || ob_moves_vertices(track)) {
            continue;
        }
        double end = fmax(clip->seconds, track->times.at[track->times.count - 1]);
        *track = sampled(edit.job, &sources.at[track - clip->tracks.at], times);
        if (times.count > 1 && end < last_key - 1e-6) {
            double before = times.at[times.count - 2];
            overshoot(track, (last_key - before) / (end - before));
        }
        if (track->channel == OB_ROTATION) {
            ob_align_signs(track->values.at, times.count);
        }
    }
    if (smooth) {
        /* A key past the end is never shown by itself. */
        times.count -= times.count > 1 && clip->seconds < last_key - 1e-6;
        ob_keep_footing(edit, straight, times);
    }
    clip->rate = (double)TOMB_TICKS / rate;
}
