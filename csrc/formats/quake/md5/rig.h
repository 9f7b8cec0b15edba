/* Makes MD5's joints of a model's nodes. Joints have no scale, so that is built into their offsets.
 */
#pragma once

#include "formats/quake/md5/md5.h"
#include "formats/quake/md5/poses.h"

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    const ObModel *model;
    /* These two are NULL if no bytes are reused. */
    const Md5Source *source;
    const ObModel *base;
    Md5Joints joints;
    Md5Pose *poses;   /* These are the joints at rest in the model's space, as they are written. */
    int32_t *origins; /* This has each joint's index in the base, or OB_NONE. */
    bool *is_unmoved; /* The joint rests just where it does in the base. */
    int32_t *nodes;   /* This has each joint's node. */
    int32_t *holders; /* This has the node whose scale is the joint's. */
    int32_t *joints_of; /* This has each node's joint. */
    int32_t *heirs;     /* This has what each of the base's joints has become, or OB_NONE. */
    vec3 *scales;       /* This has each node's scale at rest, with those of the nodes above it. */
    bool is_as_before;  /* Its joints have the base's order, names and parents. */
} Md5Rig;

Md5Rig md5_rig_of(ObJob *job, const ObWriteRequest *request);

/* Computes each joint's pose within its parent, and its scale, for each time in turn. */
void md5_sample_clip(const Md5Rig *rig, const ObClip *clip, ObDoubles times, Md5Pose *poses,
                     float *scales);

/* Fills in the file's meshes, and returns whether any vertex is other than in the base. */
bool md5_write_meshes(const Md5Rig *rig, ObTexts shaders, Md5MeshFile *file);

/* Returns the take of those clips. `old` is the base's take of the same file, or NULL. */
Md5Take md5_write_take(const Md5Rig *rig, const Md5MeshFile *mesh, bool is_reshaped, ObInts clips,
                       const Md5Take *old, double rate);
