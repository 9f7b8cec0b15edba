/* Poses the target as the source is posed, whatever their rest poses and numbers of bones. */
#pragma once

#include "retarget/body.h"

/* This says how one of the target's nodes moves. */
typedef struct {
    int32_t source; /* Without one it goes with its parent, or blends towards `next`. */
    /* This takes the node from its rest into the pose that the source has at rest. */
    versors alignment;
    /* A bone of the spine may stand for several. Then this is the first of them, and `reach` leads
     * from the last of them to the next joint. */
    int32_t first_source;
    vec3s reach;
    /* An unmatched bone of the spine or neck takes so much of the next matched one's rotation. */
    int32_t next;
    float share;
    bool moves;    /* It carries the body, and so gets keys for its place. */
    bool is_keyed; /* It gets keys for its rotation. */
} ObFollower;

typedef struct {
    const ObBody *target, *source;
    ObFollower *followers;
    float scale;
} ObTransfer;

/* With `moves_root` only a node without a parent may get keys for its place. Both bodies must know
 * their floors. */
ObTransfer ob_plan_transfer(ObJob *job, const ObBody *target, const ObBody *source,
                            const ObHumanoid *humanoid, ObInts sources, bool moves_root);

/* Returns where a point of the source's stage is on the target's. */
vec3s ob_on_target(const ObTransfer *transfer, vec3s point);

/* Computes the target's stance for one of the source's. */
void ob_transfer_stance(const ObTransfer *transfer, ObStance source, ObStance target);

/* Lets the unmatched nodes follow a stance's other rotations, and places all nodes so that the
 * body's centre is at that point. */
void ob_settle_stance(const ObTransfer *transfer, ObStance stance, vec3s centre);
