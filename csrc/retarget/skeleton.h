/* Describes a model's nodes at rest, for telling what they are. */
#pragma once

#include "model/document.h"
#include "retarget/bone_names.h"
#include "retarget/rotations.h"

/* Pairing bones compares each with all others, so a skeleton has at most this many. */
enum { OB_MOST_RETARGETED_NODES = 2048 };

typedef struct {
    const ObModel *model;
    int32_t count;
    ObBoneName *names;
    /* These three are in the model's space. */
    mat4 *matrices;
    vec3s *places;
    versors *rotations;
    float size; /* This is the diagonal of the box around the nodes. */
    /* This points to its left: by the names of its bones, or else by its shape and its game. */
    vec3s left;
    /* Each node has its counterpart on the other side. One in the middle has itself, and one that
     * hangs on a limb of one side only has OB_NONE. */
    int32_t *twins;
} ObSkeleton;

/* `facing` is in quarter turns from X, as a format has it. */
ObSkeleton ob_skeleton_of(ObJob *job, const ObModel *model, int32_t facing);

static inline int32_t ob_parent_of(const ObSkeleton *skeleton, int32_t node) {
    return skeleton->model->nodes.at[node].parent;
}

/* Returns whether a node hangs below that other one, at any depth. */
static inline bool ob_is_below(const ObSkeleton *skeleton, int32_t node, int32_t above) {
    return node != above && ob_is_within(skeleton->model, node, above);
}

/* Returns the lowest node that both are within, or OB_NONE. */
int32_t ob_common_ancestor(const ObSkeleton *skeleton, int32_t a, int32_t b);

/* Returns `last` and those of its ancestors that `other` is not within, the highest first. Helpers
 * are left out. */
ObInts ob_branch_to(ObJob *job, const ObSkeleton *skeleton, int32_t last, int32_t other);

static inline float ob_distance_of(const ObSkeleton *skeleton, int32_t a, int32_t b) {
    return glms_vec3_distance(skeleton->places[a], skeleton->places[b]);
}

/* Returns the rotation in a matrix that may also scale or mirror. */
versors ob_rotation_in(mat4 matrix);
