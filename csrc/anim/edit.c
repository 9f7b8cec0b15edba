#include "anim/edit.h"

#include <math.h>

#include "anim/frame_time.h"
#include "anim/frames.h"

ObModel ob_editable_model(ObJob *job, const ObModel *model) {
    ObModel copy = *model;
    OB_UNSHARE(job, copy.meshes);
    OB_UNSHARE(job, copy.clips);
    return copy;
}

ObClipEdit ob_begin_edit(ObJob *job, ObModel *model, size_t clip_index) {
    ObClip *clip = &model->clips.at[clip_index];
    clip->inherited = ""; /* An edit makes it the model's own. */
    clip->seconds = OB_MAX(clip->seconds, 0);
    OB_UNSHARE(job, clip->tracks);
    OB_UNSHARE(job, clip->events);
    return (ObClipEdit){job, model, clip_index, clip};
}

void ob_store_track(ObClipEdit edit, size_t track_index, ObTrack track) {
    if (track.channel == OB_FRAME) {
        ObFrames frames = ob_frames_of(edit.job, &edit.model->meshes.at[track.target], &track);
        track.values =
            ob_replace_frames(edit.job, edit.model, edit.index, track.target, frames, track.times)
                .values;
    }
    edit.clip->tracks.at[track_index] = track;
}

static void splice(ObClipEdit edit, double start, double seconds) {
    if (!isfinite(start)) {
        ob_fail(edit.job, OB_BAD_ARGUMENT, "a time must be finite");
    }
    ob_require_positive(edit.job, fabs(seconds), "the time to put in or take out");
    for (size_t i = 0; i < edit.clip->events.count; i++) {
        double *time = &edit.clip->events.at[i].time;
        *time = *time > start ? fmax(start, *time + seconds) : *time;
    }
    edit.clip->seconds = fmax(0, edit.clip->seconds + seconds);
}

void ob_change_timing(ObClipEdit edit, ObTiming timing) {
    switch (timing.kind) {
    case OB_TO_RATE:
        ob_resample_to_rate(edit, timing.amount, timing.smooth);
        break;
    case OB_TO_FRAMES:
        ob_resample_to_frames(edit, timing.amount, timing.smooth);
        break;
    case OB_STRETCH:
        ob_retime(edit, timing.amount);
        break;
    case OB_REVERSE:
        ob_reverse(edit);
        break;
    case OB_TRIM:
        ob_trim(edit, timing.start, timing.end);
        break;
    case OB_CLOSE_LOOP:
        ob_close_loop(edit);
        break;
    case OB_SPLICE:
        splice(edit, timing.start, timing.amount);
        break;
    }
}

void ob_append_key(ObJob *job, ObTrack *track, double time, const float *value) {
    OB_PUSH(job, track->times, time);
    for (size_t i = 0; i < ob_key_size(track); i++) {
        OB_PUSH(job, track->values, value[i]);
    }
}
