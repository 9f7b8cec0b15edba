/* Finds a humanoid's limbs and trunk among a skeleton's bones, by their names or their shape. */
#pragma once

#include "retarget/skeleton.h"

/* An odd limb is the twin of the one before it. */
enum { OB_LEFT_ARM, OB_RIGHT_ARM, OB_LEFT_LEG, OB_RIGHT_LEG, OB_LIMB_COUNT };

/* These are an upper arm, a forearm and a hand, or a thigh, a shin and a foot. `end` may be
 * OB_NONE, and so may all three. */
typedef struct {
    int32_t upper, lower, end;
} ObLimb;

static const ObLimb ob_no_limb = {OB_NONE, OB_NONE, OB_NONE};

typedef struct {
    bool is_found; /* It has all four limbs, and stands on two of them. */
    ObLimb limbs[OB_LIMB_COUNT];
    /* The legs go with the hips, and the arms with the chest. It may have no head. */
    int32_t hips, chest, head;
} ObHumanoid;

/* A model that has no named sides looks where its toes point, which may turn `left` round. */
ObHumanoid ob_find_humanoid(ObSkeleton *skeleton);

/* Returns where a limb ends at rest. Without a hand or foot it has two parts of one length. */
vec3s ob_limb_tip(const vec3s *places, ObLimb limb);

/* Returns the first bone of that part below a node, or OB_NONE. */
int32_t ob_part_below(const ObSkeleton *skeleton, int32_t above, ObBodyPart part);

/* Returns the point between the tops of a pair of limbs. `left` is the left one's number. */
static inline vec3s ob_between_limbs(const vec3s *places, const ObLimb *limbs, size_t left) {
    return glms_vec3_center(places[limbs[left].upper], places[limbs[left + 1].upper]);
}
