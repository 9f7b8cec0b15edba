/* Finds where the bones of a skin turn on each other, and hangs them into a tree. */
#pragma once

#include "rigging/skinning.h"

typedef struct {
    float mass, centre[3];
    float square[4][4]; /* This is the mean of (x, y, z, 1) times itself over its points. */
    /* Its centre is here in most frames, as how far ahead, to the left and up. */
    float usual[3];
    int32_t part; /* Most of its weight is in this part of the cloud. */
    bool scales;
    bool hides; /* It is at times a small fraction of its largest size. */
    bool grows; /* It gets far larger than it is at rest. */
    int32_t parent;
    float head[3], tail[3];
    const char *name;
    int32_t aim; /* It points at the head of this child, or else through its own points. */
} ObBone;

/* This describes the border between two bones' points. */
typedef struct {
    float strength, centre[3];
    bool has_edges; /* The bones are more than loose parts that lie close. */
} ObBorder;

typedef struct {
    ObJob *job;
    const ObSkinning *skinning;
    size_t count;
    ObBone *bones;
    ObBorder *borders; /* Each two bones have one. */
    int32_t root;
} ObArmature;

typedef struct {
    float place[3];
    float slip; /* The bones part by so much there, as the root of the mean square. */
} ObJoint;

/* Returns the bones with no tree yet, in scratch memory. */
ObArmature ob_loose_bones(ObJob *job, const ObSkinning *skinning, int32_t facing);

static inline ObBorder *ob_border(const ObArmature *armature, int32_t a, int32_t b) {
    return &armature->borders[(size_t)a * armature->count + (size_t)b];
}

/* Returns the point at rest that two bones most nearly move alike. */
ObJoint ob_joint_between(const ObArmature *armature, int32_t a, int32_t b);

/* Returns the mean squared error of a bone's points if they moved with another. */
float ob_miss_with(const ObArmature *armature, int32_t bone, int32_t other);

/* Gives each bone the parent that makes the best joints, on short ways to that root. */
void ob_grow_tree(ObArmature *armature, int32_t root);

/* Returns whether a bone is that other one, or hangs below it. */
bool ob_hangs_on(const ObArmature *armature, int32_t bone, int32_t above);

/* Computes the far end of a bone's points, as seen from its head. */
void ob_find_tip(const ObArmature *armature, int32_t bone, const float *head, float *tip);

/* Sets the heads and tails, once the tree is final. */
void ob_place_bones(ObArmature *armature);
