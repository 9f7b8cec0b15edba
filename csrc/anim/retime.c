#include <math.h>

#include "anim/edit.h"
#include "anim/frame_time.h"
#include "anim/frames.h"
#include "anim/sample.h"

/* Times this close are one: files round theirs to six digits. */
static const double time_slack = 1e-5;

enum { LARGEST_KEY = 12 };

void ob_retime(ObClipEdit edit, double seconds) {
    ob_require_positive(edit.job, seconds, "the length");
    ObClip *clip = edit.clip;
    double old = clip->seconds;
    clip->seconds = seconds;
    if (clip->rate > 0) {
        ob_key_count(edit.job, seconds * clip->rate);
    }
    for (size_t i = 0; old > 0 && i < clip->tracks.count; i++) {
        ObDoubles *times = &clip->tracks.at[i].times;
        OB_UNSHARE(edit.job, *times);
        for (size_t key = 0; key < times->count; key++) {
            times->at[key] = times->at[key] / old * seconds;
        }
    }
    for (size_t i = 0; old > 0 && i < clip->events.count; i++) {
        ObEvent *event = &clip->events.at[i];
        /* What lasts beyond the end still does, by as much. */
        double end = event->time + event->duration;
        end = event->duration > 0 && end > old ? end - old + seconds : end / old * seconds;
        event->time = event->time / old * seconds;
        event->duration = event->duration > 0 ? fmax(0, end - event->time) : 0;
    }
}

static ObTrack without_keys(ObTrack track) {
    track.times = (ObDoubles){0};
    track.values = (ObFloats){0};
    return track;
}

/* Computes how fast a bezier track changes, a second, as it leaves `time` or as it arrives
 * there. */
static void bezier_slope(const ObTrack *track, double time, bool arriving, float *slope) {
    ObKeySpan between = ob_locate(track->times, arriving ? nextafter(time, -HUGE_VAL) : time);
    size_t width = (size_t)track->width;
    const float *from = &track->values.at[3 * width * between.from];
    const float *to = &track->values.at[3 * width * between.to];
    double length = track->times.at[between.to] - track->times.at[between.from];
    double t = between.factor;
    for (size_t c = 0; c < width; c++) {
        double out = from[2 * width + c];
        double in = to[width + c];
        double middle = (double)to[c] - from[c] + in - out;
        double change = 3 * ((1 - t) * (1 - t) * out + 2 * (1 - t) * t * middle - t * t * in);
        slope[c] = length > 0 ? (float)(change / length) : 0;
    }
}

/* Gives the keys of `part`, which lie on `whole`, the handles that follow it. */
static void cut_handles(const ObTrack *whole, ObTrack *part) {
    size_t width = (size_t)part->width;
    for (size_t key = 0; key + 1 < part->times.count; key++) {
        float third = (float)(part->times.at[key + 1] - part->times.at[key]) / 3;
        float *out = &part->values.at[(3 * key + 2) * width];
        float *in = &part->values.at[(3 * key + 4) * width];
        bezier_slope(whole, part->times.at[key], false, out);
        bezier_slope(whole, part->times.at[key + 1], true, in);
        for (size_t c = 0; c < width; c++) {
            out[c] *= third;
            in[c] *= -third;
        }
    }
}

static void append_sample(ObJob *job, ObTrack *part, const ObTrack *whole, double time) {
    float value[LARGEST_KEY] = {0};
    ob_sample_track(whole, (ObDoubles){&time, 1}, value);
    ob_append_key(job, part, time, value);
}

/* Returns the keys between two times, with new ones at both if the track goes on beyond them. */
static ObTrack cut_track(ObJob *job, const ObTrack *whole, double start, double end) {
    ObTrack part = without_keys(*whole);
    ObDoubles times = whole->times;
    size_t key = 0;
    while (key < times.count && times.at[key] < start) {
        key++;
    }
    if (key > 0 && (key == times.count || times.at[key] > start)) {
        append_sample(job, &part, whole, start);
    }
    for (; key < times.count && times.at[key] <= end; key++) {
        ob_append_key(job, &part, times.at[key], &whole->values.at[key * ob_key_size(whole)]);
    }
    if (key < times.count && (key == 0 || times.at[key - 1] < end)) {
        append_sample(job, &part, whole, end);
    }
    if (part.interpolation == OB_BEZIER) {
        cut_handles(whole, &part);
    }
    return part;
}

static ObTrack cut_frames(ObClipEdit edit, ObTrack whole, double start, double end) {
    ObDoubles times = {0};
    OB_PUSH(edit.job, times, start);
    for (size_t key = 0; key < whole.times.count; key++) {
        if (whole.times.at[key] > start + time_slack && whole.times.at[key] < end - time_slack) {
            OB_PUSH(edit.job, times, whole.times.at[key]);
        }
    }
    if (!edit.model->wraps) {
        OB_PUSH(edit.job, times, end);
    }
    ObFrames frames = ob_sample_frames(edit.job, &edit.model->meshes.at[whole.target], whole.target,
                                       (ObTracks){&whole, 1}, times);
    ObTrack part = ob_replace_frames(edit.job, edit.model, edit.index, whole.target, frames, times);
    part.interpolation = whole.interpolation;
    return part;
}

static void cut_events(ObClipEdit edit, double start, double end) {
    ObEvents *events = &edit.clip->events;
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        ObEvent event = events->at[i];
        double event_end = event.time + event.duration;
        if (event_end < start - time_slack || event.time > end + time_slack) {
            ob_warn_on(edit.job, "event-trimmed", OB_CULPRIT(CLIP, edit.clip->name),
                       "clip \"%s\": the event \"%s\" at %g s was trimmed away", edit.clip->name,
                       event.name, event.time);
            continue;
        }
        event.time = fmin(fmax(event.time, start), end) - start;
        double beyond = event.duration > 0 ? fmax(0, event_end - edit.clip->seconds) : 0;
        event.duration = fmax(0, fmin(event_end, end) + beyond - start - event.time);
        events->at[kept++] = event;
    }
    events->count = kept;
}

void ob_require_part(ObClipEdit edit, double start, double end) {
    const ObClip *clip = edit.clip;
    if (!(start >= 0 && start < end && start < clip->seconds &&
          end <= clip->seconds + time_slack)) {
        ob_fail_on(
            edit.job, OB_BAD_ARGUMENT, OB_CULPRIT(CLIP, clip->name),
            "can't trim clip \"%s\" to %g s .. %g s: the start must come before the end, and "
            "both lie within its %g s",
            clip->name, start, end, clip->seconds);
    }
}

void ob_trim(ObClipEdit edit, double start, double end) {
    ObClip *clip = edit.clip;
    ob_require_part(edit, start, end);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObTrack whole = ob_played_track(edit.job, edit.model, clip, &clip->tracks.at[i]);
        ObTrack part = whole.channel == OB_FRAME ? cut_frames(edit, whole, start, end)
                                                 : cut_track(edit.job, &whole, start, end);
        for (size_t key = 0; key < part.times.count; key++) {
            part.times.at[key] -= start;
        }
        clip->tracks.at[i] = part;
    }
    cut_events(edit, start, end);
    clip->seconds = end - start;
}

static ObTrack mirrored_track(ObJob *job, const ObTrack *track, double end) {
    ObTrack mirrored = without_keys(*track);
    size_t width = (size_t)track->width;
    size_t count = track->times.count;
    for (size_t key = count; key-- > 0;) {
        /* A step's value lasts until the next key, so backwards it starts there. */
        size_t start = track->interpolation == OB_STEP ? key + 1 : key;
        const float *value = &track->values.at[key * ob_key_size(track)];
        float swapped[LARGEST_KEY] = {0};
        memcpy(swapped, value, width * sizeof(float));
        if (track->interpolation == OB_BEZIER) {
            memcpy(swapped + width, value + 2 * width, width * sizeof(float));
            memcpy(swapped + 2 * width, value + width, width * sizeof(float));
        }
        ob_append_key(job, &mirrored, start < count && count > 1 ? end - track->times.at[start] : 0,
                      swapped);
    }
    return mirrored;
}

/* Returns where the last pose stands, which is before the end in a game that wraps. */
static double last_pose_time(ObClipEdit edit) {
    double last = 0;
    bool blends = false;
    for (size_t i = 0; i < edit.clip->tracks.count; i++) {
        const ObTrack *track = &edit.clip->tracks.at[i];
        last = fmax(last, track->times.at[track->times.count - 1]);
        blends = blends || track->interpolation != OB_STEP;
    }
    return edit.model->wraps && blends ? fmin(last, edit.clip->seconds) : edit.clip->seconds;
}

void ob_reverse(ObClipEdit edit) {
    ObClip *clip = edit.clip;
    double end = last_pose_time(edit);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObTrack track = clip->tracks.at[i];
        if (track.channel != OB_FRAME && track.times.at[track.times.count - 1] > end) {
            track = cut_track(edit.job, &clip->tracks.at[i], 0, end);
        }
        ob_store_track(edit, i, mirrored_track(edit.job, &track, end));
    }
    ObEvents old = clip->events;
    OB_NEW(edit.job, clip->events, old.count);
    for (size_t i = 0; i < old.count; i++) {
        ObEvent event = old.at[old.count - 1 - i];
        event.time = fmax(0, end - event.time - event.duration);
        clip->events.at[i] = event;
    }
}

static bool repeats_first_frame(const ObModel *model, const ObTrack *track) {
    size_t last = track->times.count - 1;
    if (track->channel != OB_FRAME || last == 0) {
        return false;
    }
    const ObFrame *frames = model->meshes.at[track->target].frames.at;
    return OB_SAME(frames[(size_t)track->values.at[0]].positions,
                   frames[(size_t)track->values.at[last]].positions);
}

static ObTrack ending_as_it_starts(ObJob *job, const ObTrack *track, double seconds) {
    ObTrack open = without_keys(*track);
    for (size_t key = 0;
         key == 0 || (key < track->times.count && track->times.at[key] < seconds - time_slack);
         key++) {
        ob_append_key(job, &open, track->times.at[key],
                      &track->values.at[key * ob_key_size(track)]);
    }
    return open.times.count > 1 ? ob_closed_track(job, &open, seconds) : open;
}

void ob_close_loop(ObClipEdit edit) {
    ObClip *clip = edit.clip;
    clip->loop = true;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObTrack track = clip->tracks.at[i];
        if (!edit.model->wraps ||
            track.times.at[track.times.count - 1] > clip->seconds - time_slack) {
            ob_store_track(edit, i, ending_as_it_starts(edit.job, &track, clip->seconds));
        } else if (clip->tracks.count == 1 && repeats_first_frame(edit.model, &track)) {
            /* The game would show that pose twice. */
            clip->seconds = track.times.at[--track.times.count];
            track.values.count--;
            ob_store_track(edit, i, track);
        }
    }
}
