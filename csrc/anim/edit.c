#include "anim/edit.h"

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

void ob_append_key(ObJob *job, ObTrack *track, double time, const float *value) {
    OB_PUSH(job, track->times, time);
    for (size_t i = 0; i < ob_key_size(track); i++) {
        OB_PUSH(job, track->values, value[i]);
    }
}
