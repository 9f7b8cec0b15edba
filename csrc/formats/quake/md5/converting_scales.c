/* Lets joints that only turn and move do what scale keys did, since Quake reads no .md5scale. */
#include "anim/edit.h"
#include "anim/pose.h"
#include "anim/sample.h"
#include "base/vectors.h"
#include "formats/quake/clips.h"
#include "formats/quake/md5/converting.h"

enum { MOST_JOINTS = 256 };

/* Four joints turn about the diagonals of a cube. Their mean does not turn, but shrinks. */
static const float diagonals[4][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};

typedef struct {
    float largest; /* The four can only shrink, so its vertices rest at this size. */
    bool scales, hides;
    int32_t first_joint; /* This is the first of its four, or OB_NONE. */
} Scaling;

/* A vertex that several bones share gets a joint of its own, which goes where it went. */
typedef struct {
    size_t mesh, vertex, number; /* The number counts through all meshes. */
    int32_t joint;
} Follower;

typedef struct {
    ObJob *job;
    ObModel old, *model;
    ObDoubles *times; /* Each clip has its frames at these. */
    vec3 **growths;   /* Each clip has one for each node in each frame. */
    Scaling *nodes;
    OB_ARRAY(Follower) followers;
    bool has_room; /* All shared vertices can have their joints. */
} Unscaling;

/* Returns by how much the mean of the four must have shrunk to give that growth. */
static float reach_of(const float *growth) {
    float reach = -(growth[0] + growth[1] + growth[2]);
    for (size_t axis = 0; axis < 3; axis++) {
        reach = fmaxf(reach, growth[(axis + 1) % 3] + growth[(axis + 2) % 3] - growth[axis]);
    }
    return reach;
}

static void measure_clip(Unscaling *work, size_t index) {
    const ObClip *clip = &work->old.clips.at[index];
    size_t count = work->old.nodes.count;
    double rate = clip->rate > 0 ? clip->rate : QUAKE_FPS;
    ObDoubles *times = &work->times[index];
    OB_NEW(work->job, *times, (size_t)fmax(round(clip->seconds * rate), 1));
    vec3 *growths = work->growths[index] =
        ob_scratch(work->job, times->count * count, sizeof(vec3));
    ObTracks scales = {0};
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].channel == OB_SCALE) {
            OB_PUSH(work->job, scales,
                    ob_played_track(work->job, &work->old, clip, &clip->tracks.at[i]));
        }
    }
    for (size_t key = 0; key < times->count; key++, growths += count) {
        times->at[key] = (double)key / rate;
        for (size_t i = 0; i < count; i++) {
            glm_vec3_copy(work->old.nodes.at[i].scale, growths[i]);
        }
        for (const ObTrack *track = scales.at; track < scales.at + scales.count; track++) {
            /* A step must not be missed for the rounding of its time. */
            double time = times->at[key] + (track->interpolation == OB_STEP ? 1e-6 : 0);
            ob_sample_track(track, (ObDoubles){&time, 1}, growths[track->target]);
        }
        for (size_t i = 0; i < count; i++) {
            const ObNode *node = &work->old.nodes.at[i];
            Scaling *own = &work->nodes[i];
            for (size_t axis = 0; axis < 3; axis++) {
                double growth =
                    node->scale[axis] != 0 ? (double)growths[i][axis] / node->scale[axis] : 1;
                growth *= node->parent == OB_NONE ? 1 : growths[node->parent][axis];
                growths[i][axis] = (float)fmax(fmin(growth, 1e6), -1e6);
                own->scales = own->scales || fabs(growth - 1) > 2e-3;
                own->hides = own->hides || fabs(growth) < 0.25;
            }
            own->largest = fmaxf(own->largest, reach_of(growths[i]));
        }
    }
}

static ObTrack new_track(const Unscaling *work, size_t clip, ObChannel channel, int32_t node) {
    ObTrack track = ob_empty_track(channel, node);
    track.times = work->times[clip];
    OB_NEW(work->job, track.values, track.times.count * (size_t)track.width);
    return track;
}

static bool has_scaled_parent(const Unscaling *work, int32_t node) {
    int32_t parent = work->old.nodes.at[node].parent;
    return parent != OB_NONE && work->nodes[parent].scales;
}

/* Takes the scale keys off a clip. The nodes below a scaled one keep their paths. */
static void drop_scales(const Unscaling *work, size_t index) {
    ObTracks old = work->old.clips.at[index].tracks;
    ObTracks *tracks = &work->model->clips.at[index].tracks;
    size_t count = work->old.nodes.count;
    int32_t *moving = ob_scratch_indices(work->job, count);
    *tracks = (ObTracks){0};
    for (size_t i = 0; i < old.count; i++) {
        if (old.at[i].channel == OB_TRANSLATION && has_scaled_parent(work, old.at[i].target)) {
            moving[old.at[i].target] = (int32_t)i;
        } else if (old.at[i].channel != OB_SCALE) {
            OB_PUSH(work->job, *tracks, old.at[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!has_scaled_parent(work, (int32_t)i)) {
            continue;
        }
        ObNode *node = &work->old.nodes.at[i];
        ObTrack track = new_track(work, index, OB_TRANSLATION, (int32_t)i);
        if (moving[i] != OB_NONE) {
            ObTrack played = ob_played_track(work->job, &work->old, &work->old.clips.at[index],
                                             &old.at[moving[i]]);
            ob_sample_track(&played, track.times, track.values.at);
        }
        for (size_t key = 0; key < track.times.count; key++) {
            float *value = &track.values.at[3 * key];
            glm_vec3_mul(moving[i] == OB_NONE ? node->translation : value,
                         work->growths[index][key * count + (size_t)node->parent], value);
        }
        OB_PUSH(work->job, *tracks, track);
    }
}

static int32_t add_joint(const Unscaling *work, int32_t parent) {
    ObModel *model = work->model;
    const char *name =
        ob_print(work->job, "%s_size%zu", model->nodes.at[parent].name, model->nodes.count);
    OB_APPEND(work->job, model->nodes, ob_plain_node(name, parent));
    return (int32_t)model->nodes.count - 1;
}

static void add_four(Unscaling *work, int32_t node) {
    Scaling *own = &work->nodes[node];
    own->first_joint = (int32_t)work->model->nodes.count;
    for (size_t k = 0; k < 4; k++) {
        int32_t joint = add_joint(work, node);
        for (size_t clip = 0; clip < work->old.clips.count; clip++) {
            ObTrack track = new_track(work, clip, OB_ROTATION, joint);
            for (size_t key = 0; key < track.times.count; key++) {
                float *turn = &track.values.at[4 * key];
                vec3 size;
                glm_vec3_divs(work->growths[clip][key * work->old.nodes.count + (size_t)node],
                              own->largest, size);
                float sum = size[0] + size[1] + size[2];
                for (size_t axis = 0; axis < 3; axis++) {
                    turn[axis] = diagonals[k][axis] * sqrtf(fmaxf(1 + 2 * size[axis] - sum, 0));
                }
                turn[3] = sqrtf(fmaxf(1 + sum, 0));
                glm_quat_normalize(turn);
            }
            OB_PUSH(work->job, work->model->clips.at[clip].tracks, track);
        }
    }
}

typedef struct {
    int32_t node, slot; /* This is its heaviest bone. A rigid part has no slot. */
    bool is_scaled, is_shared;
} Hold;

static Hold hold_of(const Unscaling *work, const ObMesh *mesh, size_t vertex) {
    const ObSkin *skin = &mesh->skin;
    Hold hold = {mesh->node, OB_NONE, false, false};
    float most = 0;
    for (int32_t i = skin->nodes.count > 0 ? skin->starts.at[vertex] : 0;
         skin->nodes.count > 0 && i < skin->starts.at[vertex + 1]; i++) {
        int32_t node = skin->nodes.at[skin->slots.at[i]];
        if (skin->weights.at[i] > 1e-3F) {
            hold.is_scaled = hold.is_scaled || work->nodes[node].scales;
            hold.is_shared = most > 0;
            hold.node = skin->weights.at[i] > most ? node : hold.node;
            hold.slot = skin->weights.at[i] > most ? skin->slots.at[i] : hold.slot;
            most = fmaxf(most, skin->weights.at[i]);
        }
    }
    hold.is_scaled = hold.is_scaled || (hold.node != OB_NONE && work->nodes[hold.node].scales);
    return hold;
}

static bool are_alike(const ObMesh *mesh, size_t a, size_t b) {
    const ObSkin *skin = &mesh->skin;
    const int32_t *starts = skin->starts.at;
    bool is_same = starts[a + 1] - starts[a] == starts[b + 1] - starts[b] &&
                   glm_vec3_eqv(&mesh->positions.at[3 * a], &mesh->positions.at[3 * b]);
    for (int32_t i = starts[a], k = starts[b]; is_same && i < starts[a + 1]; i++, k++) {
        is_same =
            skin->slots.at[i] == skin->slots.at[k] && skin->weights.at[i] == skin->weights.at[k];
    }
    return is_same;
}

static Follower *follower_of(const Unscaling *work, size_t mesh, size_t vertex) {
    for (size_t i = 0; i < work->followers.count; i++) {
        Follower *each = &work->followers.at[i];
        if (each->mesh == mesh && are_alike(&work->old.meshes.at[mesh], each->vertex, vertex)) {
            return each;
        }
    }
    return NULL;
}

static void plan_followers(Unscaling *work) {
    size_t joints = work->old.nodes.count;
    bool *has_four = ob_scratch(work->job, joints, sizeof *has_four);
    for (size_t i = 0, number = 0; i < work->old.meshes.count; i++) {
        const ObMesh *mesh = &work->old.meshes.at[i];
        for (size_t vertex = 0; joints <= MOST_JOINTS && vertex < ob_vertex_count(mesh);
             vertex++, number++) {
            Hold hold = hold_of(work, mesh, vertex);
            if (hold.is_scaled && !hold.is_shared && !has_four[hold.node]) {
                has_four[hold.node] = true;
                joints += 4;
            } else if (hold.is_scaled && hold.is_shared && !follower_of(work, i, vertex)) {
                OB_PUSH(work->job, work->followers, ((Follower){i, vertex, number, OB_NONE}));
                joints++;
            }
        }
    }
    work->has_room = joints <= MOST_JOINTS;
    work->followers.count *= work->has_room;
}

/* Gives the last vertex of a skin a weight of a joint, which is bound by that matrix. */
static void add_weight(ObJob *job, ObSkin *skin, int32_t *slot_of, int32_t joint, mat4 bind,
                       float weight) {
    if (slot_of[joint] == OB_NONE) {
        slot_of[joint] = (int32_t)skin->nodes.count;
        OB_APPEND(job, skin->nodes, joint);
        for (size_t i = 0; i < 16; i++) {
            OB_APPEND(job, skin->inverse_binds, bind[i / 4][i % 4]);
        }
    }
    OB_PUSH(job, skin->slots, slot_of[joint]);
    OB_PUSH(job, skin->weights, weight);
}

/* Returns whether the vertex has got new weights in the skin. */
static bool carry(Unscaling *work, size_t index, size_t vertex, ObSkin *skin, int32_t *slot_of) {
    const ObMesh *mesh = &work->old.meshes.at[index];
    Hold hold = hold_of(work, mesh, vertex);
    if (!hold.is_scaled) {
        return false;
    }
    mat4 bind = GLM_MAT4_IDENTITY_INIT;
    if (hold.slot != OB_NONE) {
        memcpy(bind, &mesh->skin.inverse_binds.at[16 * (size_t)hold.slot], sizeof bind);
    }
    Follower *follower = hold.is_shared ? follower_of(work, index, vertex) : NULL;
    if (follower) {
        follower->joint = follower->joint == OB_NONE ? add_joint(work, hold.node) : follower->joint;
        float *place = work->model->nodes.at[follower->joint].translation;
        glm_mat4_mulv3(bind, &mesh->positions.at[3 * vertex], 1, place);
        glm_vec3_sub(bind[3], place, bind[3]);
        add_weight(work->job, skin, slot_of, follower->joint, bind, 1);
        return true;
    }
    Scaling *own = &work->nodes[hold.node];
    bool fits = own->first_joint != OB_NONE || work->model->nodes.count + 4 <= MOST_JOINTS;
    if (!fits || !(work->has_room || own->hides)) {
        return false;
    }
    if (own->first_joint == OB_NONE) {
        add_four(work, hold.node);
    }
    if (own->largest > 1 && isnormal(glm_mat4_det(bind))) {
        mat4 bound;
        glm_mat4_inv(bind, bound);
        glm_vec3_mix(bound[3], &mesh->positions.at[3 * vertex], own->largest,
                     &work->model->meshes.at[index].positions.at[3 * vertex]);
    }
    for (int32_t k = 0; k < 4; k++) {
        add_weight(work->job, skin, slot_of, own->first_joint + k, bind, 0.25F);
    }
    return true;
}

static void reskin(Unscaling *work, size_t index) {
    const ObMesh *mesh = &work->old.meshes.at[index];
    const ObSkin *old = &mesh->skin;
    ObSkin skin = {.nodes = old->nodes, .inverse_binds = old->inverse_binds};
    int32_t *slot_of = ob_scratch_indices(work->job, MOST_JOINTS);
    OB_UNSHARE(work->job, work->model->meshes.at[index].positions);
    OB_NEW(work->job, skin.starts, ob_vertex_count(mesh) + 1);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        if (!carry(work, index, vertex, &skin, slot_of) && old->nodes.count > 0) {
            for (int32_t i = old->starts.at[vertex]; i < old->starts.at[vertex + 1]; i++) {
                OB_PUSH(work->job, skin.slots, old->slots.at[i]);
                OB_PUSH(work->job, skin.weights, old->weights.at[i]);
            }
        }
        skin.starts.at[vertex + 1] = (int32_t)skin.slots.count;
    }
    work->model->meshes.at[index].skin = skin.nodes.count > old->nodes.count ? skin : *old;
}

static void key_followers(const Unscaling *work, size_t index) {
    ObJob *job = work->job;
    ObClip *clip = &work->model->clips.at[index];
    ObModel bones = *work->model;
    bones.meshes.count = 0;
    ObTracks tracks = {0};
    for (size_t i = 0; i < work->followers.count; i++) {
        OB_PUSH(job, tracks, new_track(work, index, OB_TRANSLATION, work->followers.at[i].joint));
    }
    for (size_t key = 0; tracks.count > 0 && key < work->times[index].count; key++) {
        ObJobMark mark = ob_mark(job);
        double time = work->times[index].at[key];
        ObFloats points = ob_posed_positions(job, &work->old, &work->old.clips.at[index], time);
        mat4 *matrices = (mat4 *)ob_pose(job, &bones, clip, time).matrices.at;
        for (size_t i = 0; i < tracks.count; i++) {
            vec4 *parent = matrices[bones.nodes.at[tracks.at[i].target].parent];
            if (isnormal(glm_mat4_det(parent))) {
                mat4 back;
                glm_mat4_inv(parent, back);
                glm_mat4_mulv3(back, &points.at[3 * work->followers.at[i].number], 1,
                               &tracks.at[i].values.at[3 * key]);
            }
        }
        ob_rewind(job, mark);
    }
    for (size_t i = 0; i < tracks.count; i++) {
        OB_PUSH(job, clip->tracks, tracks.at[i]);
    }
}

bool md5_has_scale_keys(const ObModel *model) {
    bool is_scaled = false;
    for (size_t i = 0; i < model->clips.count; i++) {
        for (size_t k = 0; k < model->clips.at[i].tracks.count; k++) {
            is_scaled = is_scaled || model->clips.at[i].tracks.at[k].channel == OB_SCALE;
        }
    }
    return is_scaled;
}

bool md5_loses_scales(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    if (!md5_has_scale_keys(model) || !md5_is_for_quake(job, request)) {
        return false;
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    return !md5_is_in_quake2(&original);
}

void md5_carry_scales(ObJob *job, ObModel *model) {
    Unscaling work = {job,
                      *model,
                      model,
                      ob_scratch(job, model->clips.count, sizeof(ObDoubles)),
                      (vec3 **)ob_scratch(job, model->clips.count, sizeof(vec3 *)),
                      .nodes = ob_scratch(job, model->nodes.count, sizeof(Scaling))};
    for (size_t i = 0; i < model->nodes.count; i++) {
        work.nodes[i] = (Scaling){1, .first_joint = OB_NONE};
    }
    OB_UNSHARE(job, model->clips);
    OB_UNSHARE(job, model->meshes);
    for (size_t i = 0; i < model->clips.count; i++) {
        measure_clip(&work, i);
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        drop_scales(&work, i);
    }
    size_t scaled = 0;
    while (scaled < model->nodes.count && !work.nodes[scaled].scales) {
        scaled++;
    }
    if (scaled == model->nodes.count) {
        return;
    }
    plan_followers(&work);
    for (size_t i = 0; i < model->meshes.count; i++) {
        reskin(&work, i);
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        key_followers(&work, i);
    }
    if (!work.has_room) {
        const char *name = model->nodes.at[scaled].name;
        ob_warn_on(job, "scale-lost", OB_CULPRIT(NODE, name),
                   "Quake can't scale joints, and has too few to make up for that, so \"%s\" may "
                   "move otherwise",
                   name);
    }
}
