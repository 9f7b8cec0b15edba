#include <math.h>

#include "anim/edit.h"
#include "anim/footing.h"
#include "anim/frame_time.h"
#include "anim/frames.h"
#include "anim/smooth.h"

/* Blender rounds the times of keys to about this share of a frame. */
static const double frame_slack = 0.01;

/* A grid is the new keys: where each stands, and the moment of the old clip that it shows. */
typedef struct {
    ObDoubles times, sources;
    double seconds;
    bool smooth; /* It shows curves through the old keys. */
} Grid;

/* Returns the time from which the track only holds its value. */
static double end_of_track(const ObTrack *track) {
    size_t size = ob_key_size(track);
    size_t key = track->times.count - 1;
    while (key > 0 && ob_same_bytes(&track->values.at[size * key],
                                    &track->values.at[size * (key - 1)], size * sizeof(float))) {
        key--;
    }
    return key > 0 ? track->times.at[key] : 0;
}

/* Returns the time from which the clip only holds its pose. */
static double end_of_motion(const ObClip *clip) {
    double end = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        end = fmax(end, end_of_track(&clip->tracks.at[i]));
    }
    return fmin(end, clip->seconds);
}

/* Returns `count` keys for a game that wraps, so the last stands a frame before the end. A clip
 * that is no loop and still moves by then is spread evenly from its first pose to its last. */
static Grid open_grid(ObClipEdit edit, double count, double rate) {
    Grid grid = {.seconds = count / rate};
    OB_NEW(edit.job, grid.times, ob_key_count(edit.job, count));
    OB_NEW(edit.job, grid.sources, grid.times.count);
    double seconds = edit.clip->seconds;
    double last = edit.clip->loop || count == 1 ? 0 : end_of_motion(edit.clip);
    bool spreads = last * count > (count - 1 + frame_slack) * seconds;
    for (size_t i = 0; i < grid.times.count; i++) {
        grid.times.at[i] = (double)i / rate;
        grid.sources.at[i] = spreads ? (double)i * last / (count - 1) : (double)i * seconds / count;
    }
    if (!edit.clip->loop && !spreads) {
        grid.sources.at[grid.sources.count - 1] = seconds;
    }
    return grid;
}

/* Returns a key on each of `count` frames and one at the very end, for a game that does not
 * wrap. */
static Grid closed_grid(ObClipEdit edit, double count, double rate) {
    Grid grid = {.seconds = edit.clip->seconds};
    OB_NEW(edit.job, grid.times, ob_key_count(edit.job, count + 1));
    for (size_t i = 0; i < grid.times.count; i++) {
        grid.times.at[i] = i + 1 < grid.times.count ? (double)i / rate : grid.seconds;
    }
    grid.sources = grid.times;
    return grid;
}

static Grid grid_at_rate(ObClipEdit edit, double fps) {
    double frames = ob_seconds_to_frames(edit.clip->seconds, fps);
    return edit.model->wraps ? open_grid(edit, fmax(1, round(frames)), fps)
                             : closed_grid(edit, ceil(frames), fps);
}

static ObTrack resampled_track(ObJob *job, ObTrack track, Grid grid) {
    ObTrack old = track;
    if (track.interpolation == OB_BEZIER) {
        track.interpolation = track.channel == OB_ROTATION ? OB_SLERP : OB_LINEAR;
    }
    track.times = grid.times;
    OB_NEW(job, track.values, grid.times.count * (size_t)track.width);
    ob_sample_track(&old, grid.sources, track.values.at);
    if (track.channel == OB_ROTATION) {
        ob_align_signs(track.values.at, track.times.count);
    }
    return track;
}

/* Returns whether a track of vertex frames is all that moves its mesh's vertices. */
static bool moves_alone(ObTracks tracks, const ObTrack *track) {
    for (const ObTrack *other = tracks.at; other < tracks.at + tracks.count; other++) {
        if (other != track && ob_moves_vertices(other) && other->target == track->target) {
            return false;
        }
    }
    return track->channel == OB_FRAME;
}

/* Returns one OB_FRAME track in place of all that move the same mesh as `first`. */
static ObTrack resampled_shapes(ObClipEdit edit, ObTracks tracks, const ObTrack *first, Grid grid) {
    int32_t mesh = first->target;
    ObFrames frames =
        ob_sample_frames(edit.job, &edit.model->meshes.at[mesh], mesh, tracks, grid.sources);
    if (grid.smooth && moves_alone(tracks, first)) {
        ob_smooth_frames(edit.job, edit.clip, &edit.model->meshes.at[mesh], first, grid.sources,
                         frames);
    }
    ObTrack track = ob_replace_frames(edit.job, edit.model, edit.index, mesh, frames, grid.times);
    track.interpolation = first->interpolation == OB_STEP ? OB_STEP : OB_LINEAR;
    return track;
}

static void sample_on_grid(ObClipEdit edit, Grid grid, bool weights_to_frames) {
    ObClip *clip = edit.clip;
    ObTracks straight = {0};
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        OB_PUSH(edit.job, straight,
                clip->loop ? ob_closed_track(edit.job, track, clip->seconds) : *track);
    }
    ObTracks sources = grid.smooth ? ob_smooth_tracks(edit.job, clip, straight) : straight;
    bool *mesh_done = ob_scratch(edit.job, edit.model->meshes.count, sizeof *mesh_done);
    ObTracks tracks = {0};
    for (size_t i = 0; i < sources.count; i++) {
        const ObTrack *track = &sources.at[i];
        if (track->channel == OB_FRAME || (track->channel == OB_WEIGHT && weights_to_frames)) {
            if (!mesh_done[track->target]) {
                OB_PUSH(edit.job, tracks, resampled_shapes(edit, sources, track, grid));
            }
            mesh_done[track->target] = true;
        } else {
            bool still = clip->tracks.at[i].times.count == 1;
            OB_PUSH(edit.job, tracks,
                    still ? clip->tracks.at[i] : resampled_track(edit.job, *track, grid));
        }
    }
    for (size_t i = 0; clip->seconds > 0 && i < clip->events.count; i++) {
        clip->events.at[i].time *= grid.seconds / clip->seconds;
        clip->events.at[i].duration *= grid.seconds / clip->seconds;
    }
    clip->tracks = tracks;
    clip->seconds = grid.seconds;
    if (grid.smooth) {
        ob_keep_footing(edit, straight, grid.sources);
    }
}

void ob_resample_to_rate(ObClipEdit edit, double fps, bool smooth) {
    ob_require_positive(edit.job, fps, "the frame rate");
    Grid grid = grid_at_rate(edit, fps);
    grid.smooth = smooth;
    sample_on_grid(edit, grid, edit.model->wraps);
    edit.clip->rate = edit.clip->rate > 0 ? fps : 0;
}

void ob_resample_to_frames(ObClipEdit edit, double frames, bool smooth) {
    ob_require_frame_count(edit.job, frames);
    if (edit.clip->seconds == 0) {
        sample_on_grid(edit, closed_grid(edit, 0, 1), edit.model->wraps);
        return;
    }
    double rate = frames / edit.clip->seconds;
    Grid grid = edit.model->wraps ? open_grid(edit, frames, rate) : closed_grid(edit, frames, rate);
    grid.seconds = edit.clip->seconds;
    grid.smooth = smooth;
    sample_on_grid(edit, grid, edit.model->wraps);
    edit.clip->rate = edit.clip->rate > 0 ? rate : 0;
}

/* Returns the grid of a clip that keeps its own times: its start, and each time before its end that
 * has a key. */
static Grid grid_of_keys(ObClipEdit edit) {
    const double slack = 1e-4;
    ObDoubles all = {0};
    OB_PUSH(edit.job, all, 0.0);
    for (size_t i = 0; i < edit.clip->tracks.count; i++) {
        ObDoubles times = edit.clip->tracks.at[i].times;
        for (size_t key = 0; key < times.count; key++) {
            OB_PUSH(edit.job, all, fmax(0, times.at[key]));
        }
    }
    ob_sort_times(all);
    ObDoubles times = {all.at, 1};
    for (size_t i = 1; i < all.count && all.at[i] < edit.clip->seconds - slack; i++) {
        if (all.at[i] > times.at[times.count - 1] + slack) {
            times.at[times.count++] = all.at[i];
        }
    }
    return (Grid){times, times, edit.clip->seconds, false};
}

ObDoubles ob_frame_moments(ObJob *job, const ObClip *clip, double fps) {
    ObClipEdit edit = {job, &(ObModel){.wraps = true}, 0, (ObClip *)clip};
    if (fps == 0) {
        return grid_of_keys(edit).sources;
    }
    double frames = ob_seconds_to_frames(clip->seconds, fps);
    /* A clip that was vertex frames before already holds its last pose for the length of one. */
    bool was_frames = fabs(end_of_motion(clip) * fps - (frames - 1)) < frame_slack;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        was_frames = was_frames && (ob_moves_vertices(track) || end_of_track(track) == 0);
    }
    if (clip->rate > 0 || clip->loop || clip->seconds <= 0 || was_frames) {
        return grid_at_rate(edit, fps).sources;
    }
    double steps = fmax(1, round(frames));
    return closed_grid(edit, steps, steps / clip->seconds).sources;
}

static bool conforms(const ObClip *clip, const ObTrack *track) {
    size_t count = track->times.count;
    if (track->channel != OB_FRAME) {
        return track->channel != OB_WEIGHT;
    }
    for (size_t key = 0; key < count; key++) {
        bool on_time = clip->rate == 0 ||
                       ob_seconds_to_frames(track->times.at[key], clip->rate) == (double)key;
        if (!on_time || track->values.at[key] != track->values.at[0] + (float)key) {
            return false;
        }
    }
    return clip->rate == 0 || ob_seconds_to_frames(clip->seconds, clip->rate) == (double)count;
}

void ob_conform_frames(ObClipEdit edit) {
    const ObClip *clip = edit.clip;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (!conforms(clip, &clip->tracks.at[i])) {
            sample_on_grid(
                edit, clip->rate > 0 ? grid_at_rate(edit, clip->rate) : grid_of_keys(edit), true);
            return;
        }
    }
}
