/* Defines the functions of _core that edit a clip, or convert it to and from F-curves. _core.pyi
 * documents them. */
#include "anim/edit.h"
#include "python/functions.h"

/* Starts an edit of the chosen clip, in a copy of the document that becomes the call's result. */
static ObClipEdit begin(ObJob *job, Data *data) {
    ob_work_on(job, OB_CULPRIT(CLIP, clip_of(job, data)->name));
    data->parts = *data->document;
    data->parts.encoding = data->parts.original = NULL;
    data->result = &data->parts;
    OB_UNSHARE(job, data->parts.models);
    ObModel *model = &data->parts.models.at[data->model];
    *model = ob_editable_model(job, model);
    return ob_begin_edit(job, model, (size_t)data->clip);
}

static void finish(ObClipEdit edit) {
    for (size_t i = 0; i < edit.clip->tracks.count; i++) {
        ob_validate_track(edit.job, &edit.clip->tracks.at[i], edit.clip->name);
    }
}

static void change_timing(ObJob *job, Data *data, ObTiming timing) {
    ObClipEdit edit = begin(job, data);
    const ObFormat *format = *data->parts.format ? ob_format_named(job, data->parts.format) : NULL;
    (format && format->change_timing ? format->change_timing : ob_change_timing)(edit, timing);
    finish(edit);
}

static void do_resample_to_rate(ObJob *job, Data *data) {
    change_timing(job, data, (ObTiming){OB_TO_RATE, .amount = data->fps, .smooth = data->smooth});
}

static void do_resample_to_frames(ObJob *job, Data *data) {
    change_timing(job, data,
                  (ObTiming){OB_TO_FRAMES, .amount = data->frames, .smooth = data->smooth});
}

static void do_retime(ObJob *job, Data *data) {
    change_timing(job, data, (ObTiming){OB_STRETCH, .amount = data->seconds});
}

static void do_trim(ObJob *job, Data *data) {
    change_timing(job, data, (ObTiming){OB_TRIM, .start = data->start, .end = data->end});
}

static void do_reverse(ObJob *job, Data *data) {
    change_timing(job, data, (ObTiming){.kind = OB_REVERSE});
}

static void do_close_loop(ObJob *job, Data *data) {
    change_timing(job, data, (ObTiming){.kind = OB_CLOSE_LOOP});
}

static void do_splice(ObJob *job, Data *data) {
    change_timing(job, data, (ObTiming){OB_SPLICE, .amount = data->seconds, .start = data->start});
}

static void do_reduce(ObJob *job, Data *data) {
    ObClipEdit edit = begin(job, data);
    ob_reduce(edit, data->tolerance);
    finish(edit);
}

static void do_reduce_quickly(ObJob *job, Data *data) {
    ObClipEdit edit = begin(job, data);
    ob_reduce_quickly(edit, data->tolerance);
    finish(edit);
}

static void do_conform_frames(ObJob *job, Data *data) {
    ObClipEdit edit = begin(job, data);
    ob_conform_frames(edit);
    finish(edit);
}

static void do_curves_of_clip(ObJob *job, Data *data) {
    const ObClip *clip = clip_of(job, data);
    ob_work_on(job, OB_CULPRIT(CLIP, clip->name));
    data->batch = ob_batch_of(
        job, ob_curves_of_clip(job, model_of(job, data), clip, &data->spaces, data->snap));
}

static void do_tracks_of_curves(ObJob *job, Data *data) {
    ObCurveSets sets = ob_sets_of(job, &data->batch);
    OB_NEW(job, data->tracks, sets.count);
    for (size_t i = 0; i < sets.count; i++) {
        data->tracks.at[i] = ob_track_of_curves(job, &sets.at[i], &data->spaces, data->start,
                                                data->end, data->tolerance);
    }
}

FUNCTION(resample_to_rate, true, HANDLE(result), CLIP, NUMBER(fps), FIELD(Data, smooth, FIELD_BOOL))
FUNCTION(resample_to_frames, true, HANDLE(result), CLIP, NUMBER(frames),
         FIELD(Data, smooth, FIELD_BOOL))
FUNCTION(retime, true, HANDLE(result), CLIP, NUMBER(seconds))
FUNCTION(reduce, true, HANDLE(result), CLIP, NUMBER(tolerance))
FUNCTION(reduce_quickly, true, HANDLE(result), CLIP, NUMBER(tolerance))
FUNCTION(trim, true, HANDLE(result), CLIP, NUMBER(start), NUMBER(end))
FUNCTION(reverse, true, HANDLE(result), CLIP)
FUNCTION(close_loop, true, HANDLE(result), CLIP)
FUNCTION(splice, true, HANDLE(result), CLIP, NUMBER(start), NUMBER(seconds))
FUNCTION(conform_frames, true, HANDLE(result), CLIP)
FUNCTION(curves_of_clip, false, RECORD(batch, curve_batch), CLIP, RECORD(spaces, bone_spaces),
         FIELD(Data, snap, FIELD_BOOL))
FUNCTION(tracks_of_curves, false, RECORDS(tracks, track), RECORD(batch, curve_batch),
         RECORD(spaces, bone_spaces), NUMBER(start), NUMBER(end), NUMBER(tolerance))

PyMethodDef clip_functions[] = {
    ENTRY(resample_to_rate),
    ENTRY(resample_to_frames),
    ENTRY(retime),
    ENTRY(reduce),
    ENTRY(reduce_quickly),
    ENTRY(trim),
    ENTRY(reverse),
    ENTRY(close_loop),
    ENTRY(splice),
    ENTRY(conform_frames),
    ENTRY(curves_of_clip),
    ENTRY(tracks_of_curves),
    {0},
};
