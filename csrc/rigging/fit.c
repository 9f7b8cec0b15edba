#include "rigging/fit.h"

#include "anim/edit.h"
#include "anim/frame_time.h"
#include "anim/frames.h"
#include "anim/pose.h"
#include "anim/sample.h"
#include "base/map.h"
#include "mesh/triangles.h"
#include "rigging/anatomy.h"
#include "rigging/skins.h"

typedef struct {
    ObJob *job;
    ObFitOptions options;
    ObModel old;
    ObFit fit;
    ObDoubles *times;    /* Each clip has its keys at these. */
    ObShapes shapes;     /* The keys of all clips follow each other. */
    int32_t *first_like; /* Each shape is the same as this one. */
    ObCloud cloud;
    ObSkinning skinning;
    ObArmature armature;
    int32_t *node_of; /* Each bone becomes this node. */
    versor *axes;     /* Each bone has this rotation at rest, in the model's space. */
    int32_t top;      /* This is a still node above a root that hides, or OB_NONE. */
} Fitter;

static void require_frames(ObJob *job, const ObModel *model, int32_t bones) {
    if (bones < 1 || bones > OB_MOST_FITTED_BONES) {
        ob_fail(job, OB_BAD_ARGUMENT, "the number of bones must be from 1 to %d, not %d",
                OB_MOST_FITTED_BONES, bones);
    }
    bool has_frames = false;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        if (mesh->skin.nodes.count > 0) {
            ob_fail_on(job, OB_BAD_ARGUMENT, OB_CULPRIT(MESH, mesh->name),
                       "\"%s\" has a skeleton already", mesh->name);
        }
        has_frames = has_frames || (mesh->frames.count > 0 && mesh->positions.count > 0);
    }
    if (!has_frames) {
        ob_fail(job, OB_BAD_ARGUMENT, "there are no vertex frames to fit a skeleton to");
    }
}

static ObClip clip_of_all_frames(ObJob *job, const ObModel *model) {
    const double rate = 10;
    ObClip clip = {.name = "frames", .origin = OB_NONE, .rate = rate, .inherited = ""};
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObTrack track = ob_empty_track(OB_FRAME, (int32_t)i);
        size_t count = model->meshes.at[i].frames.count;
        for (size_t frame = 0; frame < count; frame++) {
            ob_append_key(job, &track, (double)frame / rate, &(float){(float)frame});
        }
        if (count > 0) {
            OB_PUSH(job, clip.tracks, track);
            clip.seconds = fmax(clip.seconds, (double)(count - !model->wraps) / rate);
        }
    }
    return clip;
}

/* Returns each time at which the clip has a key, once. */
static ObDoubles times_of_keys(ObJob *job, const ObClip *clip) {
    ObDoubles times = {0};
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        for (size_t i = 0; i < track->times.count; i++) {
            OB_PUSH(job, times, track->times.at[i]);
        }
    }
    if (times.count == 0) {
        OB_PUSH(job, times, 0);
    }
    ob_sort_times(times);
    size_t kept = 1;
    for (size_t i = 1; i < times.count; i++) {
        if (times.at[i] > times.at[kept - 1]) {
            times.at[kept++] = times.at[i];
        }
    }
    times.count = kept;
    return times;
}

/* Returns all vertices at that time. A lone mesh's frame needs no copy. */
static ObFloats shape_at(ObJob *job, const ObModel *model, const ObClip *clip, double time) {
    if (model->meshes.count == 1 && model->meshes.at->node == OB_NONE) {
        return ob_sample_frames_exactly(job, model->meshes.at, 0, clip->tracks,
                                        (ObDoubles){&time, 1})
            .at->positions;
    }
    return ob_posed_positions(job, model, clip, time);
}

/* The rest comes first, and is that of the model's meshes. */
static void gather_shapes(Fitter *fitter) {
    ObJob *job = fitter->job;
    const ObModel *old = &fitter->old;
    OB_PUSH(job, fitter->shapes, ob_posed_positions(job, old, NULL, 0));
    fitter->times = ob_scratch(job, old->clips.count, sizeof(ObDoubles));
    for (size_t i = 0; i < old->clips.count; i++) {
        ObDoubles times = fitter->times[i] = times_of_keys(job, &old->clips.at[i]);
        for (size_t key = 0; key < times.count; key++) {
            OB_PUSH(job, fitter->shapes, shape_at(job, old, &old->clips.at[i], times.at[key]));
        }
    }
}

/* Shapes that are alike get the same keys, so that a hold stays still and a loop closes. */
static void find_repeats(Fitter *fitter) {
    ObMap map = ob_map_new(fitter->job, fitter->shapes.count);
    fitter->first_like = ob_scratch(fitter->job, fitter->shapes.count, sizeof(int32_t));
    for (size_t i = 0; i < fitter->shapes.count; i++) {
        ObFloats shape = fitter->shapes.at[i];
        uint32_t hash = 0;
        for (size_t at = 0; at < shape.count; at++) {
            uint32_t bits = 0;
            memcpy(&bits, &shape.at[at], sizeof bits);
            hash = (hash ^ hash >> 15 ^ bits) * 0x9E3779B1U;
        }
        int32_t *slot = ob_map_slot(&map, (ObKey){{(int32_t)(hash >> 1)}});
        *slot = *slot != OB_NONE && OB_SAME(shape, fitter->shapes.at[*slot]) ? *slot : (int32_t)i;
        fitter->first_like[i] = *slot;
    }
}

static void solve(ObJob *job, ObTeam *team, void *data) {
    Fitter *fitter = data;
    fitter->cloud = ob_cloud_of(job, fitter->shapes, ob_triangles_of_model(job, &fitter->old),
                                fitter->options.may_scale);
    /* If all of it scales, it may need one node more. */
    bool spares_one =
        fitter->options.bones > 1 && !memchr(fitter->cloud.scales, 0, fitter->cloud.count);
    fitter->skinning =
        ob_fit_skin(job, team, &fitter->cloud, (size_t)fitter->options.bones - spares_one);
}

static void to_model_space(const Fitter *fitter, const float *point, float *place) {
    for (size_t axis = 0; axis < 3; axis++) {
        place[axis] = point[axis] * fitter->cloud.size + fitter->cloud.middle[axis];
    }
}

/* A node's Y axis runs along its bone, as in Blender. Its X axis lies across the model. */
static void find_axes(const Fitter *fitter, ObBone *bone, float *rotation) {
    mat3 axes;
    glm_vec3_sub(bone->tail, bone->head, axes[1]);
    glm_vec3_normalize(axes[1]);
    size_t across = fitter->options.facing % 2 == 0;
    glm_vec3_zero(axes[0]);
    axes[0][fabsf(axes[1][across]) < 0.95F ? across : 1 - across] = 1;
    glm_vec3_crossn(axes[0], axes[1], axes[2]);
    glm_vec3_cross(axes[1], axes[2], axes[0]);
    glm_mat3_quat(axes, rotation);
    glm_quat_normalize(rotation);
}

typedef struct {
    vec3 translation;
    versor rotation;
    float scale;
} Placing;

/* Returns where a bone is in the model's space, in one of the shapes or else at rest. */
static Placing placing_of(const Fitter *fitter, int32_t index, int32_t shape) {
    ObBone *bone = &fitter->armature.bones[index];
    Placing placing = {.scale = 1};
    vec3 head = {bone->head[0], bone->head[1], bone->head[2]};
    versor turn = GLM_QUAT_IDENTITY_INIT;
    if (shape != OB_NONE) {
        int32_t at = fitter->cloud.place_of[fitter->first_like[shape]];
        const ObMove *move = &ob_moves_of(&fitter->skinning, (size_t)index)[at / 4];
        for (size_t i = 0; i < 4; i++) {
            turn[i] = move->turn[i][at % 4];
        }
        for (size_t axis = 0; axis < 3; axis++) {
            head[axis] = ob_moved_along(move, axis, bone->head)[at % 4];
        }
        placing.scale = move->scale[at % 4];
    }
    to_model_space(fitter, head, placing.translation);
    glm_quat_mul(turn, fitter->axes[index], placing.rotation);
    return placing;
}

/* A bone that hides can't carry another, whose keys would have to be huge to make up for it. */
static int32_t carrier_of(const Fitter *fitter, int32_t index) {
    const ObBone *bones = fitter->armature.bones;
    int32_t parent = bones[index].parent;
    while (parent != OB_NONE && bones[parent].hides &&
           (bones[parent].parent != OB_NONE || fitter->top != OB_NONE)) {
        parent = bones[parent].parent;
    }
    return parent;
}

static Placing placing_on_parent(const Fitter *fitter, int32_t index, int32_t shape) {
    Placing own = placing_of(fitter, index, shape);
    if (carrier_of(fitter, index) != OB_NONE) {
        Placing parent = placing_of(fitter, carrier_of(fitter, index), shape);
        versor back;
        versor turn;
        glm_quat_conjugate(parent.rotation, back);
        glm_vec3_sub(own.translation, parent.translation, own.translation);
        glm_quat_rotatev(back, own.translation, own.translation);
        glm_vec3_divs(own.translation, parent.scale, own.translation);
        glm_quat_mul(back, own.rotation, turn);
        glm_quat_normalize_to(turn, own.rotation);
        own.scale /= parent.scale;
    }
    return own;
}

static void add_nodes(Fitter *fitter, int32_t index) {
    ObModel *model = &fitter->fit.model;
    ObBone *bone = &fitter->armature.bones[index];
    find_axes(fitter, bone, fitter->axes[index]);
    int32_t carrier = carrier_of(fitter, index);
    ObNode node =
        ob_plain_node(bone->name, carrier == OB_NONE ? fitter->top : fitter->node_of[carrier]);
    Placing rest = placing_on_parent(fitter, index, OB_NONE);
    glm_vec3_copy(rest.translation, node.translation);
    glm_vec4_copy(rest.rotation, node.rotation);
    double length = glm_vec3_distance(bone->head, bone->tail) * fitter->cloud.size;
    ob_add_floats(fitter->job, &node.attributes, OB_ATTR_BONE_LENGTH, &length, 1);
    fitter->node_of[index] = (int32_t)model->nodes.count;
    OB_APPEND(fitter->job, model->nodes, node);
    for (int32_t child = 0; child < (int32_t)fitter->armature.count; child++) {
        if (fitter->armature.bones[child].parent == index) {
            add_nodes(fitter, child);
        }
    }
}

static void add_top(Fitter *fitter) {
    const ObArmature *armature = &fitter->armature;
    fitter->top = OB_NONE;
    if (armature->bones[armature->root].hides && armature->count > 1 &&
        armature->count < (size_t)fitter->options.bones) {
        ObNode node = ob_plain_node("root", OB_NONE);
        ob_add_floats(fitter->job, &node.attributes, OB_ATTR_BONE_LENGTH,
                      &(double){fitter->cloud.size / 10}, 1);
        fitter->top = (int32_t)fitter->fit.model.nodes.count;
        OB_APPEND(fitter->job, fitter->fit.model.nodes, node);
    }
}

static void add_skins(Fitter *fitter) {
    ObJob *job = fitter->job;
    ObModel *model = &fitter->fit.model;
    const int32_t *point_of = fitter->cloud.point_of;
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        size_t count = ob_vertex_count(mesh);
        ObWeights *weights = ob_scratch(job, count, sizeof *weights);
        OB_NEW(job, mesh->positions, 3 * count);
        for (size_t vertex = 0; vertex < count; vertex++, point_of++) {
            to_model_space(fitter, fitter->skinning.rest[*point_of],
                           &mesh->positions.at[3 * vertex]);
            weights[vertex] = fitter->skinning.weights[*point_of];
            for (size_t k = 0; k < OB_MOST_WEIGHTS; k++) {
                weights[vertex].bones[k] = fitter->node_of[weights[vertex].bones[k]];
            }
        }
        mesh->node = OB_NONE;
        mesh->frames = (ObFrames){0};
        mesh->skin = ob_skin_of(job, model, weights, count);
    }
}

static void add_tracks(const Fitter *fitter, ObClip *clip, int32_t bone, ObDoubles times,
                       size_t first_shape) {
    ObTrack tracks[OB_SCALE + 1];
    for (int32_t channel = 0; channel <= OB_SCALE; channel++) {
        tracks[channel] = ob_empty_track((ObChannel)channel, fitter->node_of[bone]);
        tracks[channel].times = times;
        OB_NEW(fitter->job, tracks[channel].values, (size_t)tracks[channel].width * times.count);
    }
    bool scales = false;
    for (size_t key = 0; key < times.count; key++) {
        Placing own = placing_on_parent(fitter, bone, (int32_t)(first_shape + key));
        glm_vec3_copy(own.translation, &tracks[OB_TRANSLATION].values.at[3 * key]);
        glm_vec4_copy(own.rotation, &tracks[OB_ROTATION].values.at[4 * key]);
        glm_vec3_fill(&tracks[OB_SCALE].values.at[3 * key], own.scale);
        scales = scales || own.scale != 1;
    }
    ob_align_signs(tracks[OB_ROTATION].values.at, times.count);
    for (size_t channel = 0; channel < (size_t)OB_SCALE + scales; channel++) {
        OB_PUSH(fitter->job, clip->tracks, tracks[channel]);
    }
}

static void key_clips(Fitter *fitter) {
    ObJob *job = fitter->job;
    ObModel *model = &fitter->fit.model;
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0, shape = 1; i < model->clips.count; shape += fitter->times[i++].count) {
        const ObClip *old = &fitter->old.clips.at[i];
        ObClip *clip = &model->clips.at[i];
        clip->tracks = (ObTracks){0};
        for (size_t k = 0; k < old->tracks.count; k++) {
            if (!ob_moves_vertices(&old->tracks.at[k])) {
                OB_PUSH(job, clip->tracks, old->tracks.at[k]);
            }
        }
        ob_note_frame_names(job, &fitter->old, old, &clip->attributes);
        for (int32_t bone = 0; bone < (int32_t)fitter->armature.count; bone++) {
            add_tracks(fitter, clip, bone, fitter->times[i], shape);
        }
    }
}

static void measure_error(Fitter *fitter) {
    const ObCloud *cloud = &fitter->cloud;
    size_t used = fitter->shapes.count;
    double sum = 0;
    float worst = 0;
    for (size_t point = 0; point < cloud->count; point++) {
        const ObWeights *own = &fitter->skinning.weights[point];
        for (size_t block = 0; block < cloud->blocks; block++) {
            ObFour square = {0};
            for (size_t axis = 0; axis < 3; axis++) {
                ObFour gap = ob_path_of(cloud, point)[block].at[axis];
                for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
                    const ObMove *moves = ob_moves_of(&fitter->skinning, (size_t)own->bones[k]);
                    gap -= ob_moved_along(&moves[block], axis, fitter->skinning.rest[point]) *
                           own->weights[k];
                }
                square += gap * gap;
            }
            for (size_t i = 0; i < 4 && 4 * block + i < used; i++) {
                float counted = 4 * block + i == (size_t)cloud->place_of[0] ? 0 : square[i];
                sum += counted * cloud->masses[point];
                worst = OB_MAX(worst, counted);
            }
        }
    }
    double samples = (double)(used - 1) * (double)fitter->shapes.at->count / 3;
    fitter->fit.error = sqrt(sum / samples) * cloud->size;
    fitter->fit.worst = sqrt((double)worst) * cloud->size;
    fitter->fit.size = cloud->size;
}

ObFit ob_fit_skeleton(ObJob *job, const ObModel *model, ObFitOptions options) {
    require_frames(job, model, options.bones);
    Fitter fitter = {.job = job, .options = options, .old = *model};
    if (model->clips.count == 0) {
        OB_APPEND(job, fitter.old.clips, clip_of_all_frames(job, model));
    }
    gather_shapes(&fitter);
    find_repeats(&fitter);
    ob_with_team(job, options.threads, solve, &fitter);
    fitter.options.facing = ob_facing_of(&fitter.cloud, options.facing);
    fitter.armature = ob_armature_of(job, &fitter.skinning, fitter.options.facing);
    fitter.node_of = ob_scratch(job, fitter.armature.count, sizeof(int32_t));
    fitter.axes = ob_scratch(job, fitter.armature.count, sizeof(versor));
    fitter.fit.model = fitter.old;
    add_top(&fitter);
    add_nodes(&fitter, fitter.armature.root);
    add_skins(&fitter);
    key_clips(&fitter);
    measure_error(&fitter);
    return fitter.fit;
}
