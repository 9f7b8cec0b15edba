/* Fits any jointed or skinned model to what the format needs: one tree in depth-first order, a
 * rigid mesh on each bone, and no rotation or scale at rest. */
#pragma once

#include "base/vectors.h"
#include "formats/tomb/records.h"

typedef struct {
    int32_t node; /* It is OB_NONE for a root that was added. */
    int32_t parent;
    vec3 offset;
    ObMesh mesh;
    bool hidden;     /* The skinned mesh stands for it. */
    bool has_sphere; /* The artist gave it this one. */
    vec3 centre;
    float radius;
} TombLimb;

/* This says what becomes of skinned meshes, besides being cut into rigid parts. */
typedef enum {
    TOMB_DROPS_SKIN, /* The format has none. */
    TOMB_KEEPS_SKIN, /* The game draws none, but one that a wad had stays in the file. */
    TOMB_MAKES_SKIN,
} TombSkinning;

typedef struct {
    const ObModel *model;
    OB_ARRAY(TombLimb) limbs;
    const ObMesh *skin; /* It may be NULL. Its layers "bones" and "weights" refer to the limbs. */
    float slack;        /* Nobody would see a bone move by so many units. */
    /* The remaining fields have an item for each node. */
    mat4 *rest;
    versor *orientations; /* This is its rotation at rest, in the model's space. */
    bool *carries;        /* All faces are at or below it, so it may move as the root does. */
} TombRig;

/* Returns the model's limbs. A static has one limb, whatever its nodes. */
TombRig tomb_fit_rig(ObJob *job, const ObModel *model, bool is_static, TombSkinning skinning);

/* Computes the root's offset and a quaternion for each limb, at each time. It warns of other
 * motion. */
void tomb_sample_rig(ObJob *job, const TombRig *rig, const ObClip *clip, ObDoubles times,
                     vec3 *offsets, versor *rotations);
