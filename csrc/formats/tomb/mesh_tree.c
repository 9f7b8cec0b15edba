#include "formats/tomb/mesh_tree.h"

#include "anim/decompose.h"
#include "anim/pose.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "mesh/moving.h"

/* The search takes time by the square of the nodes, and judges by so many poses. */
enum { MOST_NODES = 512, MOST_POSES = 160, LONGEST_CLIP = 65536 };

/* A pivot that slides by less of the model's size than this is taken to stay. */
static const float noticed = 0.004F;

typedef struct {
    int32_t parent;
    int32_t heir; /* This has its vertices now, and is itself while it stays. */
    bool slides;  /* No parent holds its pivot. */
    bool has_box;
    vec3 box[2]; /* This is round its vertices at rest. */
    mat4 rest;   /* It has no scale. */
    mat4 *moves; /* These take its vertices from rest to each pose. */
} Joint;

typedef struct {
    ObJob *job;
    const ObModel *model;
    Joint *joints;
    int32_t count;
    size_t poses;
    float size;
} Tree;

static void without_scale(mat4 matrix, mat4 rigid) {
    mat3 axes;
    glm_mat4_pick3(matrix, axes);
    glm_mat3_scale(axes, glm_mat3_det(axes) < 0 ? -1 : 1);
    /* A bone stretches along Y, so that axis is kept where it is sheared. */
    glm_vec3_normalize(axes[1]);
    glm_vec3_crossn(axes[0], axes[1], axes[2]);
    glm_vec3_cross(axes[1], axes[2], axes[0]);
    glm_mat4_identity(rigid);
    glm_mat4_ins3(glm_mat3_det(axes) > 0.5F ? axes : GLM_MAT3_IDENTITY, rigid);
    glm_vec3_copy(matrix[3], rigid[3]);
}

static mat4 *posed(const Tree *tree, const ObClip *clip, double seconds) {
    ObModel bare = {.nodes = tree->model->nodes, .wraps = tree->model->wraps};
    return (mat4 *)ob_pose(tree->job, &bare, clip, seconds).matrices.at;
}

static ObClip only_transforms(ObJob *job, const ObClip *clip) {
    ObClip bare = *clip;
    bare.tracks.count = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].channel <= OB_SCALE) {
            OB_PUSH(job, bare.tracks, clip->tracks.at[i]);
        }
    }
    return bare;
}

static void sample_poses(Tree *tree) {
    ObClips clips = tree->model->clips;
    size_t each = clips.count > 0 ? OB_MIN(OB_MAX(MOST_POSES / clips.count, 3), 24) : 0;
    tree->poses = OB_MIN(each * clips.count, (size_t)3 * MOST_POSES);
    mat4 *rest = posed(tree, NULL, 0);
    for (int32_t i = 0; i < tree->count; i++) {
        Joint *joint = &tree->joints[i];
        *joint = (Joint){.parent = tree->model->nodes.at[i].parent, .heir = i};
        joint->moves = ob_scratch(tree->job, tree->poses, sizeof(mat4));
        without_scale(rest[i], joint->rest);
    }
    for (size_t pose = 0; pose < tree->poses; pose++) {
        ObJobMark mark = ob_mark(tree->job);
        ObClip clip = only_transforms(tree->job, &clips.at[pose / each]);
        mat4 *matrices = posed(
            tree, &clip, OB_MAX(clip.seconds, 0) * (double)(pose % each) / (double)(each - 1));
        for (int32_t i = 0; i < tree->count; i++) {
            mat4 rigid;
            mat4 back;
            without_scale(matrices[i], rigid);
            glm_mat4_inv(tree->joints[i].rest, back);
            glm_mat4_mul(rigid, back, tree->joints[i].moves[pose]);
        }
        ob_rewind(tree->job, mark);
    }
}

static void take_in(Joint *joint, float *point) {
    glm_vec3_minv(joint->has_box ? joint->box[0] : point, point, joint->box[0]);
    glm_vec3_maxv(joint->has_box ? joint->box[1] : point, point, joint->box[1]);
    joint->has_box = true;
}

static void find_boxes(Tree *tree) {
    const ObModel *model = tree->model;
    ObPose rest = ob_pose(tree->job, model, NULL, 0);
    tree->size = glm_vec3_distance(rest.low, rest.high);
    float *point = rest.positions.at;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        const ObSkin *skin = &mesh->skin;
        for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++, point += 3) {
            int32_t node = OB_MAX(mesh->node, 0);
            float heaviest = 0;
            for (int32_t i = skin->nodes.count > 0 ? skin->starts.at[vertex] : 0;
                 skin->nodes.count > 0 && i < skin->starts.at[vertex + 1]; i++) {
                node = skin->weights.at[i] > heaviest ? skin->nodes.at[skin->slots.at[i]] : node;
                heaviest = fmaxf(heaviest, skin->weights.at[i]);
            }
            take_in(&tree->joints[node], point);
        }
    }
}

/* Returns the mean square of the distance between where two joints carry a point. */
static float gap(const Tree *tree, int32_t a, int32_t b, float *point) {
    float sum = 0;
    for (size_t pose = 0; pose < tree->poses; pose++) {
        vec3 places[2];
        glm_mat4_mulv3(tree->joints[a].moves[pose], point, 1, places[0]);
        glm_mat4_mulv3(tree->joints[b].moves[pose], point, 1, places[1]);
        sum += glm_vec3_distance2(places[0], places[1]);
    }
    return sum / (float)OB_MAX(tree->poses, 1);
}

/* Returns how far a joint's pivot slides on that parent, squared. */
static float slide(const Tree *tree, int32_t joint, int32_t parent) {
    return gap(tree, joint, parent, tree->joints[joint].rest[3]);
}

static bool is_below(const Tree *tree, int32_t joint, int32_t above) {
    while (joint != OB_NONE && joint != above) {
        joint = tree->joints[joint].parent;
    }
    return joint == above;
}

static bool carries_all(const Tree *tree, int32_t joint) {
    for (int32_t i = 0; i < tree->count; i++) {
        if (tree->joints[i].has_box && tree->joints[i].heir == i && !is_below(tree, i, joint)) {
            return false;
        }
    }
    return true;
}

/* Gives each joint that slides the parent that it slides least on. Returns whether any changed. */
static bool choose_parents(Tree *tree) {
    bool changed = false;
    for (int32_t i = tree->count; i-- > 1;) {
        Joint *joint = &tree->joints[i];
        float now = sqrtf(slide(tree, i, joint->parent));
        float least = HUGE_VALF;
        for (int32_t other = 0; now > noticed * tree->size && other < tree->count; other++) {
            float own = is_below(tree, other, i) ? HUGE_VALF : sqrtf(slide(tree, i, other));
            /* Of those that hold it alike, the nearest is the one that an animator expects. */
            float cost =
                own + 0.01F * glm_vec3_distance(joint->rest[3], tree->joints[other].rest[3]);
            if (own < 0.7F * now && cost < least) {
                least = cost;
                joint->parent = other;
                changed = true;
            }
        }
    }
    return changed;
}

static float area_of(const Joint *joint) {
    return joint->has_box ? glm_vec3_distance2((float *)joint->box[0], (float *)joint->box[1]) : 0;
}

/* Returns how much the model would be off without a joint, by the area that moves. `loads` has the
 * area at and below each. */
static float cost_of_dropping(const Tree *tree, int32_t index, const float *loads) {
    const Joint *joint = &tree->joints[index];
    float cost = 0;
    int32_t children = 0;
    for (int32_t i = 0; i < tree->count; i++) {
        if (tree->joints[i].heir == i && tree->joints[i].parent == index) {
            children++;
            cost +=
                joint->parent == OB_NONE
                    ? 0
                    : loads[i] * fmaxf(slide(tree, i, joint->parent) - slide(tree, i, index), 0);
        }
    }
    if (joint->parent == OB_NONE) {
        return children == 1 && !joint->has_box ? 0 : HUGE_VALF;
    }
    for (size_t corner = 0; joint->has_box && corner < 8; corner++) {
        vec3 point = {joint->box[corner & 1][0], joint->box[corner >> 1 & 1][1],
                      joint->box[corner >> 2][2]};
        /* Where nothing moves, the smallest parts still go first. */
        cost += area_of(joint) *
                (gap(tree, index, joint->parent, point) + 1e-8F * tree->size * tree->size) / 8;
    }
    return cost;
}

static void drop(Tree *tree, int32_t index) {
    Joint *joint = &tree->joints[index];
    int32_t heir = joint->parent;
    for (int32_t i = 0; i < tree->count; i++) {
        if (tree->joints[i].parent == index && tree->joints[i].heir == i) {
            tree->joints[i].parent = joint->parent;
            heir = joint->parent == OB_NONE ? i : heir;
        }
    }
    for (size_t i = 0; joint->has_box && i < 2; i++) {
        take_in(&tree->joints[heir], joint->box[i]);
    }
    for (int32_t i = 0; i < tree->count; i++) {
        tree->joints[i].heir = tree->joints[i].heir == index ? heir : tree->joints[i].heir;
    }
}

/* Drops the joints that have no vertices and no effect, and then the cheapest until few enough are
 * left. Returns how many of those had vertices. */
static int32_t drop_joints(Tree *tree) {
    float *loads = ob_scratch(tree->job, (size_t)tree->count, sizeof *loads);
    const float no_effect = 1e-7F * tree->size * tree->size;
    int32_t merged = 0;
    for (int32_t left = tree->count; left > 1; left--) {
        memset(loads, 0, (size_t)tree->count * sizeof *loads);
        for (int32_t i = 0; i < tree->count; i++) {
            for (int32_t above = i; tree->joints[i].heir == i && above != OB_NONE;
                 above = tree->joints[above].parent) {
                loads[above] += area_of(&tree->joints[i]);
            }
        }
        int32_t best = OB_NONE;
        float least = HUGE_VALF;
        for (int32_t i = tree->count; i-- > 0;) {
            bool must = left > TOMB_MOST_MESHES;
            if (tree->joints[i].heir == i && (must || !tree->joints[i].has_box)) {
                float cost = cost_of_dropping(tree, i, loads);
                bool is_better = cost < least && (must || cost <= no_effect * loads[i]);
                best = is_better ? i : best;
                least = is_better ? cost : least;
            }
        }
        if (best == OB_NONE) {
            break;
        }
        merged += tree->joints[best].has_box;
        drop(tree, best);
    }
    return merged;
}

/* Adds the nodes below a joint, and stores their numbers. */
static void add_nodes(const Tree *tree, int32_t parent, int32_t *numbers, ObModel *model) {
    for (int32_t i = 0; i < tree->count; i++) {
        Joint *joint = &tree->joints[i];
        if (joint->heir != i || joint->parent != parent) {
            continue;
        }
        mat4 local = GLM_MAT4_IDENTITY_INIT;
        if (parent != OB_NONE) {
            glm_mat4_inv(tree->joints[parent].rest, local);
        }
        glm_mat4_mul(local, joint->rest, local);
        ObNode node = ob_plain_node(tree->model->nodes.at[i].name,
                                    parent == OB_NONE ? OB_NONE : numbers[parent]);
        glm_vec3_copy(local[3], node.translation);
        glm_mat4_quat(local, node.rotation);
        numbers[i] = (int32_t)model->nodes.count;
        OB_PUSH(tree->job, model->nodes, node);
        add_nodes(tree, i, numbers, model);
    }
}

static void move_meshes(const Tree *tree, const int32_t *numbers, ObModel *model) {
    ObJob *job = tree->job;
    mat4 *into_heir = posed(tree, NULL, 0);
    for (int32_t i = 0; i < tree->count; i++) {
        mat4 back;
        glm_mat4_inv(tree->joints[tree->joints[i].heir].rest, back);
        glm_mat4_mul(back, into_heir[i], into_heir[i]);
    }
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        int32_t node = OB_MAX(mesh->node, 0);
        mat4 back;
        glm_mat4_inv(into_heir[node], back);
        *mesh = ob_moved_mesh(job, mesh, (float *)into_heir[node]);
        mesh->node = numbers[tree->joints[node].heir];
        OB_UNSHARE(job, mesh->skin.nodes);
        OB_UNSHARE(job, mesh->skin.inverse_binds);
        for (size_t slot = 0; slot < mesh->skin.nodes.count; slot++) {
            vec4 *bind = ((mat4 *)mesh->skin.inverse_binds.at)[slot];
            int32_t *bone = &mesh->skin.nodes.at[slot];
            glm_mat4_mul(into_heir[*bone], bind, bind);
            glm_mat4_mul(bind, back, bind);
            *bone = numbers[tree->joints[*bone].heir];
        }
    }
}

/* Keys the clip on every tick, so that each node turns as it did in the model's space. */
static void key_again(const Tree *tree, const int32_t *numbers, const ObModel *model,
                      ObClip *clip) {
    ObJob *job = tree->job;
    ObClip old = only_transforms(job, clip);
    ObDoubles times;
    OB_NEW(job, times,
           (size_t)tomb_round(ceil(clip->seconds * TOMB_TICKS - 1e-4), 0, LONGEST_CLIP) + 1);
    mat4(*pairs)[2] = ob_scratch(job, model->nodes.count * times.count, sizeof *pairs);
    mat4 *rest = posed(tree, NULL, 0);
    float *scaling = ob_scratch(job, (size_t)tree->count, sizeof *scaling);
    for (size_t tick = 0; tick < times.count; tick++) {
        times.at[tick] = fmin((double)tick / TOMB_TICKS, OB_MAX(clip->seconds, 0));
        ObJobMark mark = ob_mark(job);
        mat4 *matrices = posed(tree, &old, times.at[tick]);
        for (int32_t i = 0; i < tree->count; i++) {
            const Joint *joint = &tree->joints[i];
            if (joint->heir == i) {
                mat4 *pair = pairs[(size_t)numbers[i] * times.count + tick];
                without_scale(matrices[i], pair[0]);
                without_scale(joint->parent == OB_NONE ? GLM_MAT4_IDENTITY
                                                       : matrices[joint->parent],
                              pair[1]);
                float ratio =
                    glm_vec3_norm(matrices[i][1]) / fmaxf(glm_vec3_norm(rest[i][1]), 1e-20F);
                scaling[i] = fmaxf(scaling[i], fabsf(ratio - 1));
            }
        }
        ob_rewind(job, mark);
    }
    clip->tracks = (ObTracks){0};
    for (int32_t i = 0; i < tree->count; i++) {
        if (tree->joints[i].heir != i) {
            continue;
        }
        const ObNode *node = &model->nodes.at[numbers[i]];
        ObFloats own = {(float *)pairs[(size_t)numbers[i] * times.count], 32 * times.count};
        ObTracks tracks = ob_tracks_of_poses(job, node, numbers[i], times, own);
        for (const ObTrack *track = tracks.at; track < tracks.at + tracks.count; track++) {
            /* The writer warns of a bone that slides, which is no news if its parent was dropped.
             */
            if (track->channel != OB_TRANSLATION || tree->joints[i].slides ||
                carries_all(tree, i)) {
                OB_PUSH(job, clip->tracks, *track);
            }
        }
        if (scaling[i] > 0.05F) {
            ob_warn_on(job, "scale-lost", OB_CULPRIT(NODE, node->name),
                       "clips scale the bone \"%s\", but the format can't scale; delete those keys",
                       node->name);
        }
    }
}

/* Returns the model with a root above all, unless its first node is one and has every mesh. */
static ObModel with_one_root(ObJob *job, const ObModel *model) {
    bool needs_root = false;
    ObInts picks = {0};
    OB_PUSH(job, picks, OB_NONE);
    for (size_t i = 0; i < model->nodes.count; i++) {
        needs_root |= i > 0 && model->nodes.at[i].parent == OB_NONE;
        OB_PUSH(job, picks, (int32_t)i);
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        needs_root |= model->meshes.at[i].node == OB_NONE;
    }
    return needs_root ? ob_pick_nodes(job, model, picks) : *model;
}

ObModel tomb_as_mesh_tree(ObJob *job, const ObModel *given) {
    size_t roots = 0;
    for (size_t i = 0; i < given->nodes.count; i++) {
        roots += given->nodes.at[i].parent == OB_NONE;
    }
    if (given->nodes.count < 2 || given->nodes.count > MOST_NODES || given->meshes.count == 0) {
        return *given;
    }
    ObModel model = with_one_root(job, given);
    ObModel before = model;
    Tree tree = {
        job, &before, ob_scratch(job, model.nodes.count, sizeof(Joint)), (int32_t)model.nodes.count,
        0,   0};
    sample_poses(&tree);
    find_boxes(&tree);
    bool changed = false;
    for (int round = 0; round < 3 && choose_parents(&tree); round++) {
        changed = true;
    }
    if (!changed && given->nodes.count + (roots > 1) <= TOMB_MOST_MESHES) {
        return *given;
    }
    for (int32_t i = 1; i < tree.count; i++) {
        tree.joints[i].slides = sqrtf(slide(&tree, i, tree.joints[i].parent)) > noticed * tree.size;
    }
    int32_t merged = drop_joints(&tree);
    if (merged > 0) {
        ob_warn(job, "bones-merged",
                "the engines take 32 meshes, so the %d bones of %s that matter least move with "
                "their parents",
                merged, model.name);
    }
    int32_t *numbers = ob_scratch_indices(job, model.nodes.count);
    model.nodes.count = 0;
    add_nodes(&tree, OB_NONE, numbers, &model);
    move_meshes(&tree, numbers, &model);
    OB_UNSHARE(job, model.clips);
    for (size_t i = 0; i < model.clips.count; i++) {
        key_again(&tree, numbers, &model, &model.clips.at[i]);
    }
    return model;
}
