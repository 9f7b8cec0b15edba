#include "formats/quake/timeline.h"

#include <math.h>

#include "anim/edit.h"
#include "anim/frames.h"
#include "base/text.h"
#include "convert/bake.h"
#include "formats/quake/attributes.h"
#include "formats/quake/prepare.h"

ObModel quake_to_kin(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    bool is_plain = model->meshes.count == 1 && model->nodes.count == 0;
    ObModel kin = is_plain ? quake_as_written(job, model) : *model;
    bool are_all_skins = true;
    for (size_t i = 0; i < model->meshes.count; i++) {
        are_all_skins = are_all_skins && model->meshes.at[i].face_materials.count == 0;
    }
    OB_UNSHARE(job, kin.materials);
    for (size_t i = 0; are_all_skins && i < kin.materials.count; i++) {
        ob_set_ints(job, &kin.materials.at[i].attributes, OB_ATTR_VARIANT,
                    (ObInts){ob_clone(job, &(int32_t){1}, 1, sizeof(int32_t)), 1});
    }
    return kin;
}

static bool is_group(const ObClip *clip) {
    return ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0);
}

/* Returns the mesh whose frames set the order, or OB_NONE. It is the one that was read, or else the
 * first if all have as many. */
static int32_t leading_mesh(const ObModel *model) {
    const ObMesh *meshes = model->meshes.at;
    bool are_alike = model->meshes.count > 0 && meshes[0].frames.count > 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (meshes[i].origin != OB_NONE && meshes[i].frames.count > 0) {
            return (int32_t)i;
        }
        are_alike = are_alike && meshes[i].frames.count == meshes[0].frames.count &&
                    meshes[i].skin.nodes.count == 0;
    }
    return are_alike ? 0 : OB_NONE;
}

/* Returns the track of a clip that shows one run of the mesh's frames, or NULL. */
static const ObTrack *run_in(const ObClip *clip, int32_t mesh) {
    const ObTrack *run = NULL;
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (ob_moves_vertices(track) && track->target == mesh) {
            if (track->channel != OB_FRAME) {
                return NULL;
            }
            run = track;
        }
    }
    for (size_t key = 0; run && key < run->values.count; key++) {
        if (run->values.at[key] != run->values.at[0] + (float)key) {
            return NULL;
        }
    }
    return clip->rate > 0 || is_group(clip) ? run : NULL;
}

QuakeMoment quake_loose_frame(ObJob *job, const ObModel *model, size_t mesh, size_t frame) {
    ObFrames frames = model->meshes.at[mesh].frames;
    ObClip clip = {"", OB_NONE, .inherited = ""};
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (model->meshes.at[i].frames.count == frames.count) {
            ObTrack track = ob_empty_track(OB_FRAME, (int32_t)i);
            ob_append_key(job, &track, 0, &(float){(float)frame});
            OB_PUSH(job, clip.tracks, track);
        }
    }
    return (QuakeMoment){ob_clone(job, &clip, 1, sizeof clip), 0, frames.at[frame].name, true};
}

/* Lists the meshes' own frames, or returns false unless each clip is a run of its own among them.
 */
static bool list_frames(ObJob *job, const ObModel *model, QuakeTimeline *timeline) {
    int32_t mesh = leading_mesh(model);
    size_t count = mesh == OB_NONE ? 0 : model->meshes.at[mesh].frames.count;
    int32_t *starting = ob_scratch_indices(job, count);
    bool *is_shown = ob_scratch(job, count, sizeof *is_shown);
    for (size_t i = 0; count > 0 && i < model->clips.count; i++) {
        const ObTrack *run = run_in(&model->clips.at[i], mesh);
        if (!run) {
            return false;
        }
        starting[(size_t)run->values.at[0]] = (int32_t)i;
        for (size_t key = 0; key < run->values.count; key++) {
            if (is_shown[(size_t)run->values.at[key]]) {
                return false;
            }
            is_shown[(size_t)run->values.at[key]] = true;
        }
    }
    for (size_t frame = 0; frame < count;) {
        const ObFrame *own = &model->meshes.at[mesh].frames.at[frame];
        if (starting[frame] == OB_NONE) {
            OB_PUSH(job, timeline->frames, quake_loose_frame(job, model, (size_t)mesh, frame));
            frame++;
            continue;
        }
        const ObClip *clip = &model->clips.at[starting[frame]];
        ObDoubles times = run_in(clip, mesh)->times;
        QuakeSpan span = {clip->name, timeline->frames.count, is_group(clip) ? 1 : times.count,
                          clip->loop, clip};
        OB_PUSH(job, timeline->spans, span);
        for (size_t key = 0; key < span.count; key++) {
            OB_PUSH(job, timeline->frames,
                    (QuakeMoment){clip, times.at[key], own[key].name, false});
        }
        frame += times.count;
    }
    return count > 0;
}

/* Adds a span that shows a clip at those times. */
static void add_span(ObJob *job, QuakeTimeline *timeline, QuakeSpan span, ObDoubles times) {
    span.first = timeline->frames.count;
    span.count = times.count;
    OB_PUSH(job, timeline->spans, span);
    ObTexts kept = span.clip && strcmp(span.clip->name, span.name) == 0
                       ? ob_noted_frame_names(job, span.clip)
                       : (ObTexts){0};
    for (size_t i = 0; i < times.count; i++) {
        bool is_kept = kept.count == times.count || (kept.count > 0 && is_group(span.clip));
        const char *name = is_kept && i < kept.count
                               ? kept.at[i]
                               : quake_frame_name(job, span.name, i, times.count);
        OB_PUSH(job, timeline->frames, (QuakeMoment){span.clip, times.at[i], name, false});
    }
}

QuakeTimeline quake_clips_in_turn(ObJob *job, const ObModel *model, double fps) {
    QuakeTimeline timeline = {0};
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        ObClip played = *clip;
        played.loop = clip->loop || (clip->rate == 0 && ob_is_cycle(job, model, clip));
        ObDoubles times = ob_frame_moments(job, &played, clip->rate > 0 ? clip->rate : fps);
        times.count = is_group(clip) ? 1 : times.count;
        add_span(job, &timeline, (QuakeSpan){clip->name, .loop = played.loop, .clip = clip}, times);
    }
    if (timeline.frames.count == 0) {
        OB_PUSH(job, timeline.frames, (QuakeMoment){.name = "frame1"});
    }
    return timeline;
}

/* Returns the first span of that name that is not taken yet, and takes it. */
static const QuakeSpan *take_span(QuakeSpans spans, bool *is_taken, const char *name) {
    for (size_t i = 0; i < spans.count; i++) {
        if (!is_taken[i] && ob_same_name(spans.at[i].name, name)) {
            is_taken[i] = true;
            return &spans.at[i];
        }
    }
    return NULL;
}

static void copy_span(ObJob *job, const QuakeTimeline *from, QuakeSpan span, QuakeTimeline *to) {
    size_t first = span.first;
    span.first = to->frames.count;
    OB_PUSH(job, to->spans, span);
    for (size_t i = 0; i < span.count; i++) {
        OB_PUSH(job, to->frames, from->frames.at[first + i]);
    }
}

/* A loop is spread over its whole length, and any other clip from its first frame to its last. */
static ObDoubles stretched(ObJob *job, const QuakeTimeline *own, QuakeSpan span, size_t count) {
    double last = own->frames.at[span.first + span.count - 1].seconds;
    double step = span.loop ? span.clip->seconds / (double)count
                            : last / (double)OB_MAX(count - 1, (size_t)1);
    ObDoubles times;
    OB_NEW(job, times, count);
    for (size_t i = 0; i < count; i++) {
        times.at[i] = step * (double)i;
    }
    return times;
}

static QuakeTimeline renumbered(ObJob *job, const QuakeTimeline *own, const QuakeOriginal *original,
                                const QuakeSpan *const *matches, const bool *is_taken) {
    QuakeTimeline timeline = {0};
    for (size_t i = 0; i < original->spans.count; i++) {
        QuakeSpan wanted = original->spans.at[i];
        const QuakeSpan *match = matches[i];
        if (match && match->count == wanted.count) {
            copy_span(job, own, *match, &timeline);
        } else if (match) {
            if (wanted.count > 1 || !is_group(wanted.clip)) {
                ob_warn_on(job, "clip-fitted", OB_CULPRIT(CLIP, match->name),
                           "\"%s\" has %zu frames, but %zu in %s, so it is fitted to those",
                           match->name, match->count, wanted.count, original->file_name);
            }
            add_span(job, &timeline, *match, stretched(job, own, *match, wanted.count));
        } else {
            ob_warn(job, "clip-stand-in",
                    "%s has the clip \"%s\", but its replacement has none, so the first frame "
                    "stands in",
                    original->file_name, wanted.name);
            ObDoubles times;
            OB_NEW(job, times, wanted.count);
            wanted.clip = own->frames.at[0].clip;
            add_span(job, &timeline, wanted, times);
            timeline.spans.at[timeline.spans.count - 1].clip = NULL;
        }
    }
    for (size_t i = 0; i < own->spans.count; i++) {
        if (!is_taken[i]) {
            copy_span(job, own, own->spans.at[i], &timeline);
        }
    }
    return timeline;
}

/* Returns the frames in the original's order, if any clip has the name of one of its own. */
static QuakeTimeline as_original(ObJob *job, QuakeTimeline own, const QuakeOriginal *original) {
    bool *is_taken = ob_scratch(job, own.spans.count, sizeof *is_taken);
    const QuakeSpan **matches =
        (const QuakeSpan **)ob_scratch(job, original->spans.count, sizeof *matches);
    bool is_in_place = own.frames.count >= original->frame_count;
    bool has_match = false;
    for (size_t i = 0; i < original->spans.count; i++) {
        const QuakeSpan *wanted = &original->spans.at[i];
        matches[i] = take_span(own.spans, is_taken, wanted->name);
        has_match = has_match || matches[i];
        is_in_place = is_in_place && (matches[i] ? matches[i]->first == wanted->first &&
                                                       matches[i]->count == wanted->count
                                                 : own.frames.count == original->frame_count);
    }
    return has_match && !is_in_place ? renumbered(job, &own, original, matches, is_taken) : own;
}

static void report_span(ObJob *job, QuakeSpan span, const QuakeOriginal *original) {
    bool replaces_group = false;
    for (size_t i = 0; span.count == 1 && i < original->spans.count; i++) {
        const QuakeSpan *old = &original->spans.at[i];
        replaces_group = replaces_group || (old->first == span.first && is_group(old->clip));
    }
    if ((replaces_group || is_group(span.clip)) && span.clip->seconds * QUAKE_FPS > 1.5) {
        ob_warn_on(job, "frame-group-lost", OB_CULPRIT(CLIP, span.name),
                   "a replacement has one frame for a frame group, so \"%s\" keeps only its first "
                   "pose",
                   span.name);
    }
    if (span.clip->events.count > 0) {
        ob_warn_on(job, "events-lost", OB_CULPRIT(CLIP, span.name),
                   "Quake's formats hold no events, so those of \"%s\" are left out", span.name);
    }
}

QuakeTimeline quake_timeline(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    QuakeTimeline timeline = {0};
    bool is_quakes = !request->is_converted || request->is_from_kin;
    bool are_shapes = model->clips.count == 0 && model->nodes.count == 0;
    if (!((is_quakes || are_shapes) && list_frames(job, model, &timeline))) {
        timeline = quake_clips_in_turn(job, model, QUAKE_FPS);
    }
    QuakeOriginal original = {0};
    if (request->is_converted) {
        original = quake_original_of(job, request->name, request->companions);
        timeline = as_original(job, timeline, &original);
    }
    for (size_t i = 0; i < timeline.spans.count; i++) {
        if (timeline.spans.at[i].clip) {
            report_span(job, timeline.spans.at[i], &original);
        }
    }
    return timeline;
}
