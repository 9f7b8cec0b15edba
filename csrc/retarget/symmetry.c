#include "retarget/symmetry.h"

typedef struct {
    const ObSkeleton *skeleton;
    vec3s left;
    vec3s *offsets; /* Each node has the way from its parent, or from the middle of all roots. */
    vec3s *spreads; /* Each node has the mean way from it to those below it. */
    int32_t *twins;
} Pairing;

static bool are_named_as_twins(const ObSkeleton *skeleton, int32_t a, int32_t b) {
    const ObBoneName *first = &skeleton->names[a];
    const ObBoneName *second = &skeleton->names[b];
    return first->side != OB_NO_SIDE && second->side != OB_NO_SIDE && first->side != second->side &&
           strcmp(first->sideless, second->sideless) == 0;
}

static void measure(ObJob *job, Pairing *pairing) {
    const ObSkeleton *skeleton = pairing->skeleton;
    size_t count = (size_t)skeleton->count;
    pairing->offsets = ob_scratch(job, count, sizeof(vec3s));
    pairing->spreads = ob_scratch(job, count, sizeof(vec3s));
    float *below = ob_scratch(job, count, sizeof(float));
    vec3s middle = {0};
    float roots = 0;
    for (int32_t i = skeleton->count; i-- > 0;) {
        int32_t parent = ob_parent_of(skeleton, i);
        vec3s sum = glms_vec3_add(pairing->spreads[i], skeleton->places[i]);
        if (parent == OB_NONE) {
            middle = glms_vec3_add(middle, skeleton->places[i]);
            roots++;
        } else {
            pairing->spreads[parent] = glms_vec3_add(pairing->spreads[parent], sum);
            below[parent] += below[i] + 1;
        }
        pairing->spreads[i] = glms_vec3_sub(glms_vec3_divs(sum, below[i] + 1), skeleton->places[i]);
    }
    for (int32_t i = 0; i < skeleton->count; i++) {
        int32_t parent = ob_parent_of(skeleton, i);
        vec3s from = parent == OB_NONE ? glms_vec3_divs(middle, roots) : skeleton->places[parent];
        pairing->offsets[i] = glms_vec3_sub(skeleton->places[i], from);
    }
}

/* Returns how unlike mirror images two nodes are, whose parents are twins. From 1 on they are no
 * pair. Where a node lies on its parent, the nodes below it tell its side. */
static float unlikeness(const Pairing *pairing, int32_t a, int32_t b) {
    const ObSkeleton *skeleton = pairing->skeleton;
    if (are_named_as_twins(skeleton, a, b)) {
        return -1;
    }
    float least = 0.01F * skeleton->size;
    vec3s first = pairing->offsets[a];
    vec3s second = pairing->offsets[b];
    float room = 0.6F * fmaxf(glms_vec3_norm(first), glms_vec3_norm(second)) + least;
    float gap = glms_vec3_distance(ob_mirrored(first, pairing->left), second) / room;
    bool are_on_limbs = ob_parent_of(skeleton, a) != ob_parent_of(skeleton, b);
    if (are_on_limbs || gap >= 1) {
        /* A limb may rest in another pose than its twin, but its bones are as long. */
        float longer = fabsf(glms_vec3_norm(first) - glms_vec3_norm(second)) / room;
        return are_on_limbs && longer < 0.2F ? gap / (gap + 1) : gap;
    }
    if (fabsf(glms_vec3_dot(first, pairing->left)) < least) {
        first = glms_vec3_add(first, pairing->spreads[a]);
        second = glms_vec3_add(second, pairing->spreads[b]);
    }
    float apart = fabsf(glms_vec3_dot(glms_vec3_sub(first, second), pairing->left));
    return apart > 2 * least
               ? glms_vec3_distance(ob_mirrored(first, pairing->left), second) / (0.5F * apart)
               : 1;
}

/* Returns the likeliest twin of a node among those that have none yet, or OB_NONE. */
static int32_t likeliest(const Pairing *pairing, int32_t node) {
    const ObSkeleton *skeleton = pairing->skeleton;
    int32_t parent = ob_parent_of(skeleton, node);
    int32_t other_parent = parent == OB_NONE ? OB_NONE : pairing->twins[parent];
    if (parent != OB_NONE && other_parent == OB_NONE) {
        return OB_NONE;
    }
    int32_t found = OB_NONE;
    float best = 1;
    for (int32_t other = 0; other < skeleton->count; other++) {
        if (other != node && pairing->twins[other] == OB_NONE &&
            ob_parent_of(skeleton, other) == other_parent) {
            float gap = unlikeness(pairing, node, other);
            found = gap < best ? other : found;
            best = fminf(gap, best);
        }
    }
    return found;
}

/* Returns how many nodes have a twin on the other side. */
static int32_t pair_all(ObJob *job, Pairing *pairing, vec3s left) {
    const ObSkeleton *skeleton = pairing->skeleton;
    int32_t *twins = pairing->twins = ob_scratch_indices(job, (size_t)skeleton->count);
    int32_t paired = 0;
    pairing->left = left;
    for (int32_t i = 0; i < skeleton->count; i++) {
        int32_t parent = ob_parent_of(skeleton, i);
        int32_t other = twins[i] == OB_NONE ? likeliest(pairing, i) : OB_NONE;
        if (other != OB_NONE && likeliest(pairing, other) == i) {
            twins[i] = other;
            twins[other] = i;
            paired += 2;
        } else if (twins[i] == OB_NONE && (parent == OB_NONE || twins[parent] == parent)) {
            twins[i] = i;
        }
    }
    return paired;
}

/* Returns the level way from the bones that are named right to their left twins, if any. */
static vec3s named_left(const ObSkeleton *skeleton) {
    vec3s sum = {0};
    for (int32_t a = 0; a < skeleton->count; a++) {
        for (int32_t b = 0; skeleton->names[a].side == OB_LEFT && b < skeleton->count; b++) {
            if (are_named_as_twins(skeleton, a, b)) {
                sum = glms_vec3_add(sum, glms_vec3_sub(skeleton->places[a], skeleton->places[b]));
                break;
            }
        }
    }
    return ob_level(sum);
}

void ob_find_symmetry(ObJob *job, ObSkeleton *skeleton, int32_t facing) {
    const vec3s lefts[] = {GLMS_YUP, ob_vector(-1, 0, 0), ob_vector(0, -1, 0), GLMS_XUP};
    Pairing pairing = {.skeleton = skeleton};
    measure(job, &pairing);
    vec3s named = named_left(skeleton);
    vec3s left = lefts[(uint32_t)facing % 4];
    if (glms_vec3_norm(named) > 0.05F * skeleton->size) {
        /* A rig that was turned on purpose is further off an axis than an uneven one. */
        left = ob_nearest_axis(named);
        left = ob_within_degrees(left, named, 4) ? left : glms_vec3_normalize(named);
    } else {
        vec3s across = glms_vec3_cross(GLMS_ZUP, left);
        left = pair_all(job, &pairing, across) > pair_all(job, &pairing, left) ? across : left;
    }
    pair_all(job, &pairing, left);
    skeleton->left = left;
    skeleton->twins = pairing.twins;
}
