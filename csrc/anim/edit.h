/* Changes the timing of one clip. Events move with the keys. */
#pragma once

#include "model/document.h"

typedef struct {
    ObJob *job;
    ObModel *model; /* It owns its lists of meshes and clips. */
    size_t index;
    ObClip *clip;
} ObClipEdit;

/* Returns a copy of the model whose clips may be edited. */
ObModel ob_editable_model(ObJob *job, const ObModel *model);
ObClipEdit ob_begin_edit(ObJob *job, ObModel *model, size_t clip_index);

/* Stores a track that was edited by picking and moving keys. */
void ob_store_track(ObClipEdit edit, size_t track_index, ObTrack track);

/* Adds one key to a track that began without any. */
void ob_append_key(ObJob *job, ObTrack *track, double time, const float *value);

/* Returns the moments of a clip that its frames show, in a game that stores `fps` a second. They
 * are evenly spaced, and reach its last pose unless it loops. Without a rate of its own, a clip
 * gets one more for that. With `fps` 0 they are the times of its keys. */
ObDoubles ob_frame_moments(ObJob *job, const ObClip *clip, double fps);

/* With `smooth`, the new keys lie on curves through the old ones. */
void ob_resample_to_rate(ObClipEdit edit, double fps, bool smooth);
void ob_resample_to_frames(ObClipEdit edit, double frames, bool smooth);

/* Leaves the clip's vertex animation as a file of whole frames holds it: a run of the mesh's
 * frames, one a key, at the clip's rate if it has one. A clip that is so already stays as it is. */
void ob_conform_frames(ObClipEdit edit);

/* Fails unless the clip has a part between these times. */
void ob_require_part(ObClipEdit edit, double start, double end);

void ob_retime(ObClipEdit edit, double seconds);
void ob_reverse(ObClipEdit edit);
void ob_trim(ObClipEdit edit, double start, double end);
void ob_close_loop(ObClipEdit edit);

typedef enum {
    OB_TO_RATE,   /* `amount` is in frames a second. */
    OB_TO_FRAMES, /* `amount` is a number of frames. */
    OB_STRETCH,   /* `amount` is the new length. */
    OB_REVERSE,
    OB_TRIM, /* The part from `start` to `end` stays. */
    OB_CLOSE_LOOP,
    /* The caller puts in `amount` seconds of keys after `start`, or takes them out if that is below
     * 0. This only moves the rest of the clip along. */
    OB_SPLICE,
} ObTimingKind;

/* This describes one change of timing, for a game that has more to move than keys and events. */
typedef struct {
    ObTimingKind kind;
    bool smooth; /* Resampling follows curves through the keys. */
    double amount, start, end;
} ObTiming;

void ob_change_timing(ObClipEdit edit, ObTiming timing);

/* Drops keys while no node or vertex strays further than `tolerance`, in the model's units. The
 * keys of nodes that are left may move, to stand for those that went. */
void ob_reduce(ObClipEdit edit, double tolerance);

/* Does so by a cautious bound, without posing the model. It keeps more keys, changes none, and
 * leaves vertex animation alone. */
void ob_reduce_quickly(ObClipEdit edit, double tolerance);
