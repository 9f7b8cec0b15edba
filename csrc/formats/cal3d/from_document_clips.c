/* A file's key holds both a translation and a rotation, and the game blends straight between. */

#include "anim/frame_time.h"
#include "anim/sample.h"
#include "base/numbers.h"
#include "formats/cal3d/from_document.h"

enum { CURVE_RATE = 60 };
/* A jump takes this many seconds, and so does a clip that has no length. */
static const double instant = 1e-4;
static const float shortest = 1.0F / 30;

static bool is_straight(const ObTrack *track) {
    return track->interpolation == OB_LINEAR || track->interpolation == OB_SLERP;
}

static void add_times(ObJob *job, const ObTrack *track, ObDoubles *times) {
    for (size_t i = 0; track && i < track->times.count; i++) {
        double time = track->times.at[i];
        double gap = i > 0 ? time - track->times.at[i - 1] : 0;
        if (i > 0 && (gap == 0 || track->interpolation == OB_STEP) && time > instant) {
            OB_PUSH(job, *times, time - instant);
        }
        size_t steps =
            track->interpolation == OB_BEZIER ? ob_key_count(job, ceil(gap * CURVE_RATE) + 1) : 0;
        for (size_t step = 1; step < steps; step++) {
            OB_PUSH(job, *times, time - gap * (double)step / (double)steps);
        }
        OB_PUSH(job, *times, time);
    }
}

/* Returns times at which straight keys play like both tracks. `b` may be NULL. */
static ObDoubles shared_times(ObJob *job, const ObTrack *a, const ObTrack *b) {
    if (is_straight(a) && (!b || (is_straight(b) && OB_SAME(a->times, b->times)))) {
        return a->times;
    }
    ObDoubles times = {0};
    add_times(job, a, &times);
    add_times(job, b, &times);
    ob_sort_times(times);
    size_t count = 0;
    for (size_t i = 0; i < times.count; i++) {
        if (count == 0 || times.at[i] - times.at[count - 1] > instant / 4) {
            times.at[count++] = times.at[i];
        }
    }
    return (ObDoubles){times.at, count};
}

static float *values_at(ObJob *job, const ObTrack *track, ObDoubles times) {
    if (is_straight(track) && OB_SAME(track->times, times)) {
        return track->values.at;
    }
    float *values = ob_scratch(job, times.count, (size_t)track->width * sizeof *values);
    ob_sample_track(track, times, values);
    return values;
}

/* The library does not hold a track's outer keys, but carries their motion on. This repeats them at
 * `start` and `end`, where those lie outside. */
static CalKeys held(ObJob *job, CalKeys keys, float start, float end) {
    bool starts_late = keys.at[0].time > start + instant;
    bool ends_early = keys.at[keys.count - 1].time < end - instant;
    CalKeys all;
    OB_NEW(job, all, keys.count + starts_late + ends_early);
    all.at[0] = keys.at[0];
    all.at[0].time = start;
    all.at[all.count - 1] = keys.at[keys.count - 1];
    all.at[all.count - 1].time = end;
    memcpy(&all.at[starts_late], keys.at, keys.count * sizeof *keys.at);
    return all;
}

static CalPiece motion_of(const CalExporter *exporter, size_t index, const ObTrack *moves,
                          const ObTrack *rotates) {
    ObJob *job = exporter->job;
    const ObNode *node = &exporter->model->nodes.at[index];
    ObDoubles times = shared_times(job, moves ? moves : rotates, moves ? rotates : NULL);
    float *translations = moves ? values_at(job, moves, times) : NULL;
    float *rotations = rotates ? values_at(job, rotates, times) : NULL;
    CalPiece piece = {exporter->ids[index], .name = ""};
    OB_NEW(job, piece.keys, times.count);
    for (size_t i = 0; i < times.count; i++) {
        CalTransform transform = cal_transform_of(node);
        if (translations) {
            glm_vec3_copy(&translations[3 * i], transform.translation);
        }
        if (rotations) {
            glm_vec4_ucopy(&rotations[4 * i], transform.rotation);
        }
        if (node->parent != OB_NONE) {
            glm_vec3_mul(transform.translation, exporter->sizes[node->parent],
                         transform.translation);
        }
        cal_require_in_reach(job, transform, node);
        piece.keys.at[i] = (CalKey){ob_to_float(times.at[i]), cal_conjugated(transform), 0};
    }
    return piece;
}

static void report_scaling(const CalExporter *exporter, const ObTrack *track) {
    ObNode *node = &exporter->model->nodes.at[track->target];
    for (size_t i = 0; i < track->values.count; i += ob_key_size(track)) {
        if (glm_vec3_distance(&track->values.at[i], node->scale) > 1e-3F) {
            ob_warn_on(exporter->job, "scale-lost", OB_CULPRIT(NODE, node->name),
                       "bones have no scale, so \"%s\" keeps its size; use a shape key instead",
                       node->name);
            return;
        }
    }
}

static CalPart animation_of(const CalExporter *exporter, const ObClip *clip) {
    ObJob *job = exporter->job;
    size_t count = exporter->model->nodes.count;
    CalPart part =
        cal_new_part(exporter, CAL_ANIMATION, clip->attributes, CAL_OWN_FILE, clip->name);
    part.culprit = OB_CULPRIT(CLIP, clip->name);
    part.duration = clip->seconds > 0 ? ob_to_float(clip->seconds) : shortest;
    const ObTrack **tracks = ob_scratch(job, 2 * count, sizeof(void *));
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (track->channel == OB_TRANSLATION || track->channel == OB_ROTATION) {
            tracks[2 * (size_t)track->target + (size_t)track->channel] = track;
        } else if (track->channel == OB_SCALE) {
            report_scaling(exporter, track);
        }
    }
    for (size_t i = 0; i < count; i++) {
        /* With no track the game would show the file's rest, which is not the node's. */
        CalTransform rest = cal_usual(exporter->rests[i]);
        const ObNode *node = &exporter->model->nodes.at[i];
        CalStored stored;
        bool rebound = cal_stored_in(node, &stored) &&
                       !(glm_vec3_eqv(rest.translation, (float *)node->translation) &&
                         ob_angle_between(rest.rotation, node->rotation) < 1e-4);
        if (tracks[2 * i] || tracks[2 * i + 1]) {
            CalPiece piece = motion_of(exporter, i, tracks[2 * i], tracks[2 * i + 1]);
            if (piece.keys.count > 1) {
                piece.keys = held(job, piece.keys, 0, part.duration);
            }
            OB_PUSH(job, part.pieces, piece);
        } else if (rebound) {
            CalKey key = {.transform = cal_conjugated(cal_transform_of(node))};
            CalKeys keys = {ob_clone(job, &key, 1, sizeof key), 1};
            OB_PUSH(job, part.pieces, (CalPiece){exporter->ids[i], "", .keys = keys});
        }
    }
    return part;
}

/* The current library gives a morph no weight outside its keys, so a 0 there needs no holding. */
static CalKeys weight_keys(ObJob *job, const ObTrack *track, const CalPart *part) {
    ObDoubles times = shared_times(job, track, NULL);
    const float *weights = values_at(job, track, times);
    CalKeys keys;
    OB_NEW(job, keys, times.count);
    for (size_t i = 0; i < times.count; i++) {
        keys.at[i] = (CalKey){ob_to_float(times.at[i]), .weight = weights[i]};
    }
    bool by_id = part->layout.offsets;
    return held(job, keys, by_id && weights[0] == 0 ? keys.at[0].time : 0,
                by_id && weights[times.count - 1] == 0 ? 0 : part->duration);
}

static void add_morph_track(const CalExporter *exporter, const ObTrack *track, CalPart *part) {
    ObJob *job = exporter->job;
    const char *name = exporter->model->meshes.at[track->target].frames.at[track->frame].name;
    CalPiece piece = {OB_NONE, name, .keys = weight_keys(job, track, part), .mesh = OB_NONE};
    ObInts submeshes = {0};
    if (part->layout.offsets) {
        piece.id = exporter->morph_ids[track->target].at[track->frame];
        piece.name = "";
        piece.mesh = exporter->mesh_files[track->target];
        submeshes = exporter->submeshes[track->target];
    }
    size_t position = 0;
    for (; position < part->pieces.count; position++) {
        const CalPiece *other = &part->pieces.at[position];
        if (other->id == piece.id && other->mesh == piece.mesh &&
            strcmp(other->name, piece.name) == 0 &&
            (!part->layout.offsets || OB_SAME(other->keys, piece.keys) ||
             cal_share_a_submesh(other->submeshes, submeshes))) {
            break;
        }
    }
    if (position == part->pieces.count) {
        OB_PUSH(job, part->pieces, piece);
    }
    CalPiece *kept = &part->pieces.at[position];
    if (cal_share_a_submesh(kept->submeshes, submeshes)) {
        /* Of two tracks for one morph, the library plays the later. */
        kept->keys = piece.keys;
        return;
    }
    if (!OB_SAME(kept->keys, piece.keys)) {
        ob_warn(job, "morph-namesakes",
                "%s: all morphs named \"%s\" move as the first does; rename the others", part->file,
                name);
    }
    for (size_t i = 0; i < submeshes.count; i++) {
        OB_PUSH(job, kept->submeshes, submeshes.at[i]);
    }
}

static void add_clip(CalExporter *exporter, const ObClip *clip) {
    ObJob *job = exporter->job;
    CalPart bones = animation_of(exporter, clip);
    CalPart morphs =
        cal_new_part(exporter, CAL_MORPH_ANIMATION, clip->attributes, CAL_MORPH_FILE, clip->name);
    morphs.duration = bones.duration;
    bool has_morphs = morphs.origin != OB_NONE;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        has_morphs = has_morphs || clip->tracks.at[i].channel == OB_WEIGHT;
        if (clip->tracks.at[i].channel == OB_WEIGHT && cal_wants(exporter, CAL_MORPH_ANIMATION)) {
            add_morph_track(exporter, &clip->tracks.at[i], &morphs);
        }
    }
    bool has_bones = bones.pieces.count > 0 || bones.origin != OB_NONE || !has_morphs;
    /* The library refuses an animation with no tracks. */
    if (bones.pieces.count == 0 && exporter->model->nodes.count > 0) {
        CalKeys keys = {
            ob_clone(job, &(CalKey){.transform = exporter->rests[0]}, 1, sizeof(CalKey)), 1};
        OB_PUSH(job, bones.pieces, (CalPiece){exporter->ids[0], "", .keys = keys});
    }
    if (has_bones && cal_wants(exporter, CAL_ANIMATION)) {
        OB_PUSH(job, exporter->parts, bones);
    }
    if (has_morphs && cal_wants(exporter, CAL_MORPH_ANIMATION)) {
        if (morphs.layout.offsets && !morphs.layout.xml && exporter->options.version) {
            ob_warn(job, "morph-keys-unplayed",
                    "the library plays morph keys of version %d only from an .xpf",
                    morphs.layout.version);
        }
        OB_PUSH(job, exporter->parts, morphs);
    } else if (has_morphs) {
        ob_warn_on(job, "morph-keys-lost", OB_CULPRIT(CLIP, clip->name),
                   "the morph keys of \"%s\" are left out; they go in an .xpf", clip->name);
    }
    if (clip->events.count > 0) {
        ob_warn_on(job, "events-lost", OB_CULPRIT(CLIP, clip->name),
                   "Cal3D has no events, so those of \"%s\" are left out", clip->name);
    }
}

void cal_clips_from_document(CalExporter *exporter) {
    bool wanted = cal_wants(exporter, CAL_ANIMATION) || cal_wants(exporter, CAL_MORPH_ANIMATION);
    for (size_t i = 0; wanted && i < exporter->model->clips.count; i++) {
        add_clip(exporter, &exporter->model->clips.at[i]);
    }
}
