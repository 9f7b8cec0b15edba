#include <stdlib.h>

#include "anim/decompose.h"
#include "anim/pose.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/joints.h"
#include "formats/nwn/kinds.h"

enum { FPS = 30 };

bool nwn_is_bone(const ObNode *node) {
    return ob_get_int(node->attributes, NWN_ATTR_IS_BONE, 0);
}

void nwn_relative_matrix(ObFloats matrices, int32_t node, int32_t parent, mat4 local) {
    glm_mat4_inv((vec4 *)&matrices.at[16 * (size_t)parent], local);
    glm_mat4_mul(local, (vec4 *)&matrices.at[16 * (size_t)node], local);
}

void nwn_place_node(ObNode *node, ObFloats matrices, int32_t index, int32_t parent) {
    mat4 local;
    mat4 rotation;
    vec4 translation;
    nwn_relative_matrix(matrices, index, parent, local);
    glm_decompose(local, translation, rotation, node->scale);
    glm_vec3_copy(translation, node->translation);
    glm_mat4_quat(rotation, node->rotation);
}

/* Returns the namesake of the supermodel's node. One that is missing is added amid those of its
 * children that the model has, or else where `child` is. */
static int32_t joint_for(ObJob *job, ObModel *model, const ObModel *supermodel, int32_t theirs,
                         int32_t child) {
    const ObNode *wanted = &supermodel->nodes.at[theirs];
    int32_t own = wanted->parent == OB_NONE ? 0 : nwn_node_named(model, wanted->name);
    if (own != OB_NONE) {
        return own;
    }
    ObNode node =
        ob_plain_node(wanted->name, joint_for(job, model, supermodel, wanted->parent, child));
    ObInts around = {0};
    for (const ObNode *each = supermodel->nodes.at;
         each < supermodel->nodes.at + supermodel->nodes.count; each++) {
        int32_t found = each->parent == theirs ? nwn_node_named(model, each->name) : OB_NONE;
        if (found != OB_NONE) {
            OB_PUSH(job, around, found);
        }
    }
    around = around.count > 0 ? around : (ObInts){&child, 1};
    ObFloats rest = ob_rest_matrices(job, model);
    for (size_t i = 0; i < around.count; i++) {
        mat4 local;
        nwn_relative_matrix(rest, around.at[i], node.parent, local);
        glm_vec3_muladds(local[3], 1 / (float)around.count, node.translation);
    }
    ob_add_int(job, &node.attributes, NWN_ATTR_IS_BONE, 1);
    OB_APPEND(job, model->nodes, node);
    return (int32_t)model->nodes.count - 1;
}

static bool is_within(const int32_t *parents, int32_t node, int32_t above) {
    while (node != OB_NONE && node != above) {
        node = parents[node];
    }
    return node != OB_NONE;
}

/* Returns the parent that each node is to have. */
static int32_t *choose_parents(ObJob *job, ObModel *model, const ObModel *supermodel) {
    ObInts moves = {0};
    for (const ObNode *theirs = supermodel->nodes.at;
         theirs < supermodel->nodes.at + supermodel->nodes.count; theirs++) {
        int32_t own = nwn_node_named(model, theirs->name);
        if (own > 0 && theirs->parent != OB_NONE && nwn_is_bone(&model->nodes.at[own])) {
            int32_t parent = joint_for(job, model, supermodel, theirs->parent, own);
            OB_PUSH(job, moves, own);
            OB_PUSH(job, moves, parent);
        }
    }
    int32_t *parents = ob_scratch_indices(job, model->nodes.count);
    for (size_t i = 0; i < model->nodes.count; i++) {
        parents[i] = model->nodes.at[i].parent;
    }
    for (size_t i = 0; i < moves.count; i += 2) {
        if (!is_within(parents, moves.at[i + 1], moves.at[i])) {
            parents[moves.at[i]] = moves.at[i + 1];
        }
    }
    return parents;
}

static int compare_times(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

/* Returns the times of the keys that move the node against its new parent. If those of other nodes
 * do, the motions add up to a curve, and every frame is among the times too. */
static ObDoubles times_of(ObJob *job, const ObModel *model, const ObClip *clip, int32_t node,
                          int32_t parent) {
    bool *is_between = ob_scratch(job, model->nodes.count, sizeof *is_between);
    for (const int32_t *start = (int32_t[]){node, parent, OB_NONE}; *start != OB_NONE; start++) {
        for (int32_t above = *start; above != OB_NONE; above = model->nodes.at[above].parent) {
            is_between[above] = !is_between[above];
        }
    }
    ObDoubles times = {0};
    bool is_curved = false;
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->channel > OB_SCALE || !is_between[track->target]) {
            continue;
        }
        is_curved |=
            track->times.count > 1 && (track->target != node || track->interpolation == OB_BEZIER);
        for (size_t i = 0; i < track->times.count; i++) {
            OB_PUSH(job, times, track->times.at[i]);
        }
    }
    for (size_t frame = 0; is_curved && (double)frame <= clip->seconds * FPS; frame++) {
        OB_PUSH(job, times, (double)frame / FPS);
    }
    if (times.count > 0) {
        qsort(times.at, times.count, sizeof *times.at, compare_times);
    }
    size_t kept = 0;
    for (size_t i = 0; i < times.count; i++) {
        if (kept == 0 || times.at[i] > times.at[kept - 1] + 1e-4) {
            times.at[kept++] = times.at[i];
        }
    }
    return (ObDoubles){times.at, kept};
}

/* Returns the tracks that keep a node where the old tree has it, once it is as `moved`. */
static ObTracks tracks_under(ObJob *job, const ObModel *old, const ObClip *clip, int32_t node,
                             const ObNode *moved) {
    ObDoubles times = times_of(job, old, clip, node, moved->parent);
    ObFloats matrices;
    OB_NEW(job, matrices, 32 * times.count);
    for (size_t i = 0; i < times.count; i++) {
        ObJobMark mark = ob_mark(job);
        ObFloats pose = ob_pose(job, &(ObModel){.nodes = old->nodes}, clip, times.at[i]).matrices;
        glm_mat4_copy((vec4 *)&pose.at[16 * (size_t)node], (vec4 *)&matrices.at[32 * i]);
        glm_mat4_copy((vec4 *)&pose.at[16 * (size_t)moved->parent],
                      (vec4 *)&matrices.at[32 * i + 16]);
        ob_rewind(job, mark);
    }
    return times.count > 0 ? ob_tracks_of_poses(job, moved, node, times, matrices) : (ObTracks){0};
}

static void rekey(ObJob *job, const ObModel *old, const ObModel *model, ObClip *clip) {
    ObTracks tracks = {0};
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->channel > OB_SCALE ||
            model->nodes.at[track->target].parent == old->nodes.at[track->target].parent) {
            OB_PUSH(job, tracks, *track);
        }
    }
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        ObTracks own = node->parent == old->nodes.at[i].parent
                           ? (ObTracks){0}
                           : tracks_under(job, old, clip, i, node);
        for (size_t k = 0; k < own.count; k++) {
            OB_PUSH(job, tracks, own.at[k]);
        }
    }
    clip->tracks = tracks;
}

void nwn_match_parents(ObJob *job, ObModel *model, const ObModel *supermodel) {
    const int32_t *parents = choose_parents(job, model, supermodel);
    ObModel old = *model;
    ObFloats rest = ob_rest_matrices(job, model);
    OB_UNSHARE(job, model->nodes);
    bool is_changed = false;
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        ObNode *node = &model->nodes.at[i];
        if (node->parent != parents[i]) {
            nwn_place_node(node, rest, i, parents[i]);
            node->parent = parents[i];
            is_changed = true;
        }
    }
    if (!is_changed) {
        return;
    }
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!ob_is_inherited(&model->clips.at[i])) {
            rekey(job, &old, model, &model->clips.at[i]);
        }
    }
    *model = ob_with_parents_first(job, model);
}
