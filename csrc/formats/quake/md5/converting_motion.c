#include "anim/decompose.h"
#include "anim/frames.h"
#include "anim/pose.h"
#include "anim/sample.h"
#include "base/vectors.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/md5/converting.h"
#include "formats/quake/timeline.h"
#include "rigging/fit.h"

static bool has_skin(const ObModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (model->meshes.at[i].skin.nodes.count > 0) {
            return true;
        }
    }
    return false;
}

static ObTracks played_tracks(ObJob *job, const ObModel *model, const ObClip *clip) {
    ObTracks tracks = {0};
    for (size_t i = 0; clip && i < clip->tracks.count; i++) {
        OB_PUSH(job, tracks, ob_played_track(job, model, clip, &clip->tracks.at[i]));
    }
    return tracks;
}

static void key_nodes(ObJob *job, ObTracks given, ObDoubles sources, ObDoubles times,
                      ObClip *clip) {
    for (size_t i = 0; i < given.count; i++) {
        const ObTrack *old = &given.at[i];
        if (old->channel <= OB_SCALE) {
            ObTrack track = ob_empty_track((ObChannel)old->channel, old->target);
            track.times = (ObDoubles){times.at, old->times.count > 1 ? times.count : 1};
            OB_NEW(job, track.values, track.times.count * (size_t)track.width);
            ob_sample_track(old, (ObDoubles){sources.at, track.times.count}, track.values.at);
            OB_PUSH(job, clip->tracks, track);
        }
    }
}

/* Adds a frame of the mesh for each moment. Frames that no clip shows each come with their own. */
static void key_shapes(ObJob *job, const ObModel *given, size_t index, const QuakeMoment *moments,
                       ObDoubles times, ObModel *model, ObClip *clip) {
    ObFrames *frames = &model->meshes.at[index].frames;
    ObTrack track = ob_empty_track(OB_FRAME, (int32_t)index);
    track.times = times;
    OB_NEW(job, track.values, times.count);
    ObTracks tracks = {0};
    for (size_t key = 0; key < times.count; key++) {
        if (key == 0 || moments[key].clip != moments[key - 1].clip) {
            tracks = played_tracks(job, given, moments[key].clip);
        }
        ObFrame frame = {moments[key].name, .origin = OB_NONE};
        OB_NEW(job, frame.positions, given->meshes.at[index].positions.count);
        ob_shape_at(&given->meshes.at[index], (int32_t)index, tracks, moments[key].seconds,
                    frame.positions.at);
        track.values.at[key] = (float)frames->count;
        OB_PUSH(job, *frames, frame);
    }
    OB_PUSH(job, clip->tracks, track);
}

static void add_clip(ObJob *job, const ObModel *given, const QuakeTimeline *timeline,
                     QuakeSpan span, double rate, ObModel *model) {
    const QuakeMoment *moments = &timeline->frames.at[span.first];
    ObClip clip = {span.name,
                   OB_NONE,
                   (double)span.count / rate,
                   rate,
                   span.clip ? span.clip->loop : span.loop,
                   .inherited = ""};
    ObDoubles times;
    ObDoubles sources;
    OB_NEW(job, times, span.count);
    OB_NEW(job, sources, span.count);
    for (size_t key = 0; key < span.count; key++) {
        times.at[key] = (double)key / rate;
        sources.at[key] = moments[key].seconds;
    }
    key_nodes(job, played_tracks(job, given, moments->clip), sources, times, &clip);
    for (size_t i = 0; !has_skin(given) && i < given->meshes.count; i++) {
        if (given->meshes.at[i].frames.count > 0) {
            key_shapes(job, given, i, moments, times, model, &clip);
        }
    }
    OB_PUSH(job, model->clips, clip);
}

/* A clip has lost its rate on the way from another game, but its frames are best kept. */
static void give_rates(ObJob *job, const ObWriteRequest *request, ObModel *model) {
    ObClips before = request->whole && request->whole->models.count == 1
                         ? request->whole->models.at->clips
                         : (ObClips){0};
    ObNameMap known = {0};
    for (size_t i = 0; i < before.count; i++) {
        ob_add_name(job, &known, before.at[i].name, (int32_t)i);
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        ObClip *clip = &model->clips.at[i];
        int32_t place = ob_value_named(&known, clip->name);
        if (model->wraps && ob_in_range(place, before.count)) {
            clip->rate = before.at[place].rate;
        }
        if (clip->events.count > 0) {
            ob_warn_on(job, "events-lost", OB_CULPRIT(CLIP, clip->name),
                       "Quake's formats hold no events, so those of \"%s\" are left out",
                       clip->name);
        }
    }
}

void md5_settle_frames(ObJob *job, const ObWriteRequest *request, ObModel *model) {
    bool is_for_quake = md5_is_for_quake(job, request);
    double usual = OB_MAX(ob_get_int(request->options, QUAKE_OPT_RATE, MD5_USUAL_RATE), 1);
    if (!is_for_quake) {
        give_rates(job, request, model);
    }
    if (has_skin(model)) {
        md5_warn_of_frames(job, model);
    }
    ObModel given = *model;
    QuakeTimeline timeline = is_for_quake ? quake_timeline(job, request, &given)
                                          : quake_clips_in_turn(job, &given, usual);
    OB_UNSHARE(job, model->meshes);
    for (size_t i = 0; i < model->meshes.count; i++) {
        model->meshes.at[i].frames = (ObFrames){0};
    }
    model->clips = (ObClips){0};
    model->wraps = true;
    for (size_t i = 0, next = 0; timeline.frames.at[0].clip && i <= timeline.spans.count; i++) {
        bool is_past = i == timeline.spans.count;
        QuakeSpan span =
            is_past ? (QuakeSpan){.first = timeline.frames.count} : timeline.spans.at[i];
        if (span.first > next) {
            add_clip(job, &given, &timeline,
                     (QuakeSpan){timeline.frames.at[next].name, next, .count = span.first - next},
                     QUAKE_FPS, model);
        }
        if (!is_past) {
            double own = span.clip && span.clip->rate > 0 ? span.clip->rate : usual;
            add_clip(job, &given, &timeline, span, is_for_quake ? QUAKE_FPS : own, model);
        }
        next = span.first + span.count;
    }
}

/* Takes the frames off each mesh that has the same shape in all, and returns whether any is left.
 */
static bool drop_still_frames(ObJob *job, ObModel *model) {
    bool has_frames = false;
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObMesh *mesh = &model->meshes.at[i];
        bool is_still = mesh->frames.count > 0;
        for (size_t k = 1; is_still && k < mesh->frames.count; k++) {
            is_still = OB_SAME(mesh->frames.at[k].positions, mesh->frames.at[0].positions);
        }
        if (is_still) {
            mesh->positions = mesh->frames.at[0].positions;
            mesh->frames = (ObFrames){0};
        }
        has_frames = has_frames || mesh->frames.count > 0;
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        ObTracks old = model->clips.at[i].tracks;
        model->clips.at[i].tracks = (ObTracks){0};
        for (size_t k = 0; k < old.count; k++) {
            if (!ob_moves_vertices(&old.at[k]) ||
                model->meshes.at[old.at[k].target].frames.count > 0) {
                OB_PUSH(job, model->clips.at[i].tracks, old.at[k]);
            }
        }
    }
    return has_frames;
}

void md5_give_skeleton(ObJob *job, const ObWriteRequest *request, ObModel *model) {
    if (has_skin(model) || !drop_still_frames(job, model)) {
        return;
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    ObFitOptions options = {ob_get_int(request->options, QUAKE_OPT_BONES, OB_USUAL_BONES),
                            OB_FACING_X, .may_scale = md5_is_in_quake2(&original)};
    ObFit fit = ob_fit_skeleton(job, model, options);
    ob_note(job, "skeleton-fitted", OB_NO_CULPRIT,
            "an MD5 has no vertex frames, so %zu bones are fitted to them; the vertices are off by "
            "%.2g units on average (%.2g%% of its size), and by %.2g at most",
            fit.model.nodes.count - model->nodes.count, fit.error,
            fit.size > 0 ? 100 * fit.error / fit.size : 0, fit.worst);
    *model = fit.model;
    OB_UNSHARE(job, model->nodes);
    OB_UNSHARE(job, model->meshes);
    OB_UNSHARE(job, model->clips);
}

static void find_mover(const ObSkin *skin, size_t slot, mat4 *matrices, mat4 mover) {
    glm_mat4_mul(matrices[skin->nodes.at[slot]], (vec4 *)&skin->inverse_binds.at[16 * slot], mover);
}

/* Returns whether the rest pose bends a skin, so that its bones disagree on where it is. */
static bool bends(const ObSkin *skin, mat4 *matrices) {
    mat4 first;
    mat4 other;
    bool differs = false;
    for (size_t slot = 0; slot < skin->nodes.count; slot++) {
        find_mover(skin, slot, matrices, slot == 0 ? first : other);
        for (size_t column = 0; slot > 0 && column < 4; column++) {
            float slack = column < 3 ? 1e-3F * glm_vec3_norm(first[column]) : 0.02F;
            differs = differs || glm_vec3_distance(first[column], other[column]) > slack;
        }
    }
    return differs;
}

/* Puts the skin's bones where they were bound, around one that has been put there already. */
static void place_bones(const ObSkin *skin, mat4 *matrices, bool *is_placed) {
    size_t anchor = 0;
    for (size_t slot = 0; slot < skin->nodes.count; slot++) {
        anchor = is_placed[skin->nodes.at[slot]] ? slot : anchor;
    }
    mat4 mover;
    find_mover(skin, anchor, matrices, mover);
    for (size_t slot = 0; slot < skin->nodes.count; slot++) {
        vec4 *bind = (vec4 *)&skin->inverse_binds.at[16 * slot];
        if (!is_placed[skin->nodes.at[slot]] && isnormal(glm_mat4_det(bind))) {
            mat4 bound;
            glm_mat4_inv(bind, bound);
            glm_mat4_mul(mover, bound, matrices[skin->nodes.at[slot]]);
            is_placed[skin->nodes.at[slot]] = true;
        }
    }
}

/* Gives a node another value at rest. The clips that did not key it get the old one. */
static void change_rest(ObJob *job, ObModel *model, const ObTrack *change) {
    ObNode *node = &model->nodes.at[change->target];
    float *values[] = {node->translation, node->rotation, node->scale};
    ObTrack old = *change;
    old.values.at = ob_clone(job, values[change->channel], old.values.count, sizeof(float));
    memcpy(values[change->channel], change->values.at, old.values.count * sizeof(float));
    for (size_t i = 0; i < model->clips.count; i++) {
        ObTracks *tracks = &model->clips.at[i].tracks;
        bool is_keyed = false;
        for (size_t k = 0; k < tracks->count; k++) {
            is_keyed |= tracks->at[k].channel == old.channel && tracks->at[k].target == old.target;
        }
        if (!is_keyed) {
            OB_APPEND(job, *tracks, old);
        }
    }
}

void md5_rest_as_bound(ObJob *job, ObModel *model) {
    mat4 *matrices = (mat4 *)ob_rest_matrices(job, model).at;
    bool is_bent = false;
    for (size_t i = 0; model->clips.count > 0 && i < model->meshes.count; i++) {
        is_bent = is_bent || bends(&model->meshes.at[i].skin, matrices);
    }
    bool *is_placed = ob_scratch(job, model->nodes.count, sizeof *is_placed);
    for (size_t i = 0; is_bent && i < model->meshes.count; i++) {
        if (model->meshes.at[i].skin.nodes.count > 0) {
            place_bones(&model->meshes.at[i].skin, matrices, is_placed);
        }
    }
    ObDoubles start = {ob_alloc(job, 1, sizeof(double)), 1};
    for (size_t i = 0; is_bent && i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        mat4 pair[2];
        glm_mat4_copy(matrices[i], pair[0]);
        glm_mat4_copy(node->parent == OB_NONE ? GLM_MAT4_IDENTITY : matrices[node->parent],
                      pair[1]);
        ObTracks changes =
            ob_tracks_of_poses(job, node, (int32_t)i, start, (ObFloats){pair[0][0], 32});
        for (size_t k = 0; k < changes.count; k++) {
            change_rest(job, model, &changes.at[k]);
        }
    }
}
