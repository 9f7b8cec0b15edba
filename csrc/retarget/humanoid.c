#include "retarget/humanoid.h"

vec3s ob_limb_tip(const vec3s *places, ObLimb limb) {
    vec3s upper = glms_vec3_sub(places[limb.lower], places[limb.upper]);
    return limb.end != OB_NONE ? places[limb.end] : glms_vec3_add(places[limb.lower], upper);
}

static bool is_part(const ObSkeleton *skeleton, int32_t node, ObBodyPart part) {
    return node != OB_NONE && skeleton->names[node].part == part &&
           !skeleton->names[node].is_helper;
}

int32_t ob_part_below(const ObSkeleton *skeleton, int32_t above, ObBodyPart part) {
    for (int32_t i = above + 1; above != OB_NONE && i < skeleton->count; i++) {
        if (is_part(skeleton, i, part) && ob_is_below(skeleton, i, above)) {
            return i;
        }
    }
    return OB_NONE;
}

/* Returns the nearest ancestor that is no helper, or OB_NONE. */
static int32_t bone_above(const ObSkeleton *skeleton, int32_t node) {
    do {
        node = ob_parent_of(skeleton, node);
    } while (node != OB_NONE && skeleton->names[node].is_helper);
    return node;
}

/* Returns the child that lies furthest from a node, or OB_NONE. */
static int32_t furthest_child(const ObSkeleton *skeleton, int32_t node, bool needs_twin) {
    int32_t found = OB_NONE;
    float most = 0;
    for (int32_t i = node + 1; i < skeleton->count; i++) {
        float distance = ob_distance_of(skeleton, i, node);
        if (bone_above(skeleton, i) == node && !skeleton->names[i].is_helper && distance > most &&
            (!needs_twin || skeleton->twins[i] != OB_NONE)) {
            found = i;
            most = distance;
        }
    }
    return found;
}

/* Rigs agree on what they call a forearm or a shin, while a "shoulder" or a "leg" may be any of two
 * bones. So the limb is found from its middle. */
static ObLimb limb_by_names(const ObSkeleton *skeleton, ObSide side, bool is_leg) {
    ObBodyPart top = is_leg ? OB_THIGH : OB_UPPER_ARM;
    for (int32_t lower = 0; lower < skeleton->count; lower++) {
        int32_t upper = skeleton->names[lower].side == side ? bone_above(skeleton, lower) : OB_NONE;
        bool is_middle =
            is_part(skeleton, lower, is_leg ? OB_SHIN : OB_FOREARM) ||
            (is_leg && is_part(skeleton, lower, OB_LEG) && is_part(skeleton, upper, top));
        if (upper == OB_NONE || !is_middle || skeleton->names[upper].side != side) {
            continue;
        }
        while (is_part(skeleton, upper, top) &&
               is_part(skeleton, bone_above(skeleton, upper), top)) {
            upper = bone_above(skeleton, upper);
        }
        int32_t end = ob_part_below(skeleton, lower, is_leg ? OB_FOOT : OB_HAND);
        int32_t child = end == OB_NONE ? furthest_child(skeleton, lower, true) : OB_NONE;
        bool is_further =
            child != OB_NONE && skeleton->names[child].part != skeleton->names[lower].part;
        return (ObLimb){upper, lower, is_further ? child : end};
    }
    return ob_no_limb;
}

/* Returns the length of a limb's shorter part. A limb's two parts are its longest bones. */
static float shorter_part(const ObSkeleton *skeleton, ObLimb limb) {
    float upper = ob_distance_of(skeleton, limb.upper, limb.lower);
    /* Where a limb has an end, it is likelier than the same bones one joint further down. */
    return limb.end == OB_NONE ? upper / 3
                               : fminf(upper, ob_distance_of(skeleton, limb.lower, limb.end));
}

/* Returns the limb that a node would be the top of, if that is on the left. */
static ObLimb limb_from(const ObSkeleton *skeleton, int32_t upper) {
    int32_t twin = skeleton->twins[upper];
    if (twin == OB_NONE || twin == upper || skeleton->names[upper].is_helper) {
        return ob_no_limb;
    }
    int32_t lower = furthest_child(skeleton, upper, true);
    vec3s across = lower == OB_NONE ? GLMS_VEC3_ZERO
                                    : glms_vec3_sub(skeleton->places[lower],
                                                    skeleton->places[skeleton->twins[lower]]);
    return glms_vec3_dot(across, skeleton->left) > 0
               ? (ObLimb){upper, lower, furthest_child(skeleton, lower, true)}
               : ob_no_limb;
}

/* Returns the left one of the longest limbs on the branch that reaches lowest, or on another. */
static ObLimb limb_by_shape(const ObSkeleton *skeleton, const ObLimb *leg) {
    int32_t lowest = OB_NONE;
    for (int32_t i = 0; !leg && i < skeleton->count; i++) {
        bool is_lower = lowest == OB_NONE || skeleton->places[i].z < skeleton->places[lowest].z;
        lowest = is_lower && limb_from(skeleton, i).upper != OB_NONE ? i : lowest;
    }
    ObLimb found = ob_no_limb;
    float longest = 0;
    for (int32_t i = 0; i < skeleton->count; i++) {
        ObLimb limb = limb_from(skeleton, i);
        bool fits = leg ? skeleton->places[i].z > skeleton->places[leg->upper].z &&
                              !ob_is_within(skeleton->model, leg->upper, i)
                        : ob_is_within(skeleton->model, lowest, i);
        if (limb.upper != OB_NONE && fits && shorter_part(skeleton, limb) > longest) {
            found = limb;
            longest = shorter_part(skeleton, limb);
        }
    }
    return found;
}

static ObLimb twin_of(const ObSkeleton *skeleton, ObLimb limb) {
    const int32_t *twins = skeleton->twins;
    return limb.upper == OB_NONE ? limb
                                 : (ObLimb){twins[limb.upper], twins[limb.lower],
                                            limb.end == OB_NONE ? OB_NONE : twins[limb.end]};
}

/* Returns whether the toes point backwards, which means that left and right were guessed wrong. */
static bool stands_backwards(const ObSkeleton *skeleton, ObLimb leg) {
    int32_t toe = leg.end == OB_NONE ? OB_NONE : furthest_child(skeleton, leg.end, true);
    if (toe == OB_NONE || skeleton->names[leg.upper].side != OB_NO_SIDE) {
        return false;
    }
    vec3s foot = glms_vec3_sub(skeleton->places[toe], skeleton->places[leg.end]);
    return ob_within_degrees(foot, glms_vec3_cross(GLMS_ZUP, skeleton->left), 60);
}

/* Finds the pair of limbs whose left one has that number, and returns whether there is one. */
static bool find_pair(ObSkeleton *skeleton, ObLimb *limbs, size_t left) {
    bool is_leg = left == OB_LEFT_LEG;
    limbs[left] = limb_by_names(skeleton, OB_LEFT, is_leg);
    limbs[left + 1] = limb_by_names(skeleton, OB_RIGHT, is_leg);
    if (limbs[left].upper == OB_NONE || limbs[left + 1].upper == OB_NONE) {
        limbs[left] = limb_by_shape(skeleton, is_leg ? NULL : &limbs[OB_LEFT_LEG]);
        if (is_leg && stands_backwards(skeleton, limbs[left])) {
            skeleton->left = glms_vec3_negate(skeleton->left);
            limbs[left] = twin_of(skeleton, limbs[left]);
        }
        limbs[left + 1] = twin_of(skeleton, limbs[left]);
    }
    return limbs[left].upper != OB_NONE;
}

static bool is_of_trunk(const ObSkeleton *skeleton, int32_t node) {
    return node != OB_NONE && !skeleton->names[node].is_helper &&
           skeleton->names[node].side == OB_NO_SIDE && skeleton->twins[node] == node;
}

/* Returns the bone of the trunk that a pair of limbs goes with. That is where their branches meet,
 * unless a rig has hung them elsewhere. Then it is the nearest that does not lie above them. */
static int32_t carrier_of(const ObSkeleton *skeleton, const ObLimb *limbs, size_t left,
                          float reach) {
    vec3s middle = ob_between_limbs(skeleton->places, limbs, left);
    int32_t found = ob_common_ancestor(skeleton, limbs[left].upper, limbs[left + 1].upper);
    if (found != OB_NONE && !skeleton->names[found].is_helper &&
        glms_vec3_distance(skeleton->places[found], middle) < reach) {
        return found;
    }
    float nearest = INFINITY;
    for (int32_t i = 0; i < skeleton->count; i++) {
        float distance = glms_vec3_distance(skeleton->places[i], middle);
        bool is_above = left == OB_LEFT_ARM && skeleton->places[i].z > middle.z;
        if (is_of_trunk(skeleton, i) && !is_above && distance < nearest) {
            found = i;
            nearest = distance;
        }
    }
    return found;
}

/* Without a name it is the last bone of the neck, or else the second that rises from the chest. */
static int32_t head_above(const ObSkeleton *skeleton, int32_t chest, vec3s up) {
    int32_t head = ob_part_below(skeleton, chest, OB_HEAD);
    if (head != OB_NONE) {
        return head;
    }
    int32_t last = chest;
    int32_t steps = 0;
    for (int32_t i = chest + 1; i < skeleton->count; i++) {
        ObBodyPart part = skeleton->names[i].part;
        vec3s way = glms_vec3_sub(skeleton->places[i], skeleton->places[last]);
        if (bone_above(skeleton, i) == last && is_of_trunk(skeleton, i) &&
            ob_within_degrees(way, up, 60) && (steps < 2 || part == OB_SPINE || part == OB_NECK)) {
            last = head = i;
            steps++;
        }
    }
    return head;
}

/* A Biped of 3ds Max hangs its thighs on the spine, and its arms on the neck. */
static void find_trunk(const ObSkeleton *skeleton, ObHumanoid *found, vec3s trunk) {
    float reach = 1.2F * glms_vec3_norm(trunk);
    found->hips = carrier_of(skeleton, found->limbs, OB_LEFT_LEG, reach / 2);
    found->chest = carrier_of(skeleton, found->limbs, OB_LEFT_ARM, reach);
    if (found->hips == OB_NONE || found->chest == OB_NONE) {
        found->is_found = false;
        return;
    }
    int32_t above = bone_above(skeleton, found->hips);
    if (is_part(skeleton, found->hips, OB_SPINE) && is_part(skeleton, above, OB_HIPS)) {
        found->hips = above;
    }
    above = bone_above(skeleton, found->chest);
    if (is_part(skeleton, found->chest, OB_NECK) && above != OB_NONE) {
        found->chest = above;
    }
    found->head = head_above(skeleton, found->chest, trunk);
}

ObHumanoid ob_find_humanoid(ObSkeleton *skeleton) {
    ObHumanoid found = {
        false, {ob_no_limb, ob_no_limb, ob_no_limb, ob_no_limb}, OB_NONE, OB_NONE, OB_NONE};
    if (!find_pair(skeleton, found.limbs, OB_LEFT_LEG) ||
        !find_pair(skeleton, found.limbs, OB_LEFT_ARM)) {
        return found;
    }
    const vec3s *places = skeleton->places;
    vec3s hips = ob_between_limbs(places, found.limbs, OB_LEFT_LEG);
    vec3s trunk = glms_vec3_sub(ob_between_limbs(places, found.limbs, OB_LEFT_ARM), hips);
    vec3s feet = glms_vec3_center(ob_limb_tip(places, found.limbs[OB_LEFT_LEG]),
                                  ob_limb_tip(places, found.limbs[OB_RIGHT_LEG]));
    vec3s legs = glms_vec3_sub(hips, feet);
    /* The forelegs of an animal reach down as far as its hind legs do. */
    vec3s hand = glms_vec3_sub(ob_limb_tip(places, found.limbs[OB_LEFT_ARM]), feet);
    found.is_found = ob_within_degrees(trunk, legs, 55) &&
                     glms_vec3_dot(hand, ob_nearest_axis(legs)) > 0.2F * glms_vec3_norm(legs);
    if (found.is_found) {
        find_trunk(skeleton, &found, trunk);
    }
    return found;
}
