#include "rigging/biped.h"

#include "base/text.h"

enum { LIMB_BONES = 3 };

typedef struct {
    const char *names[LIMB_BONES];
    float lengths[LIMB_BONES]; /* These are the usual shares of the figure's height. */
} LimbKind;

static const LimbKind leg_kind = {{"thigh", "shin", "foot"}, {0.23F, 0.23F, 0.12F}};
static const LimbKind arm_kind = {{"upper_arm", "forearm", "hand"}, {0.17F, 0.15F, 0.11F}};

/* What costs more is no such limb. */
static const float worst_limb = 2;

typedef struct {
    int32_t bones[LIMB_BONES]; /* The last may be OB_NONE, and all are if there is no such limb. */
    float cost;
} Limb;

typedef struct {
    ObArmature *armature;
    ObBone *bones;
    int32_t count;
    float floor, height;
    int32_t head, feet[2];
    float *misses; /* This has ob_miss_with for each two bones. */
} Figure;

static float level_of(const Figure *figure, int32_t bone) {
    return (figure->bones[bone].usual[2] - figure->floor) / figure->height;
}

static float miss_with(const Figure *figure, int32_t bone, int32_t other) {
    return figure->misses[bone * figure->count + other];
}

/* Returns the bone at which the ways from two bones to the root meet. */
static int32_t fork_of(const Figure *figure, int32_t a, int32_t b) {
    while (!ob_hangs_on(figure->armature, b, a)) {
        a = figure->bones[a].parent;
    }
    return a;
}

/* Returns the child of `base` on which a bone below it hangs. */
static int32_t branch_to(const Figure *figure, int32_t base, int32_t bone) {
    while (figure->bones[bone].parent != base) {
        bone = figure->bones[bone].parent;
    }
    return bone;
}

/* The head is high, and near the line through the middle of the body. */
static void find_head(Figure *figure) {
    vec3 middle = {0};
    float mass = 0;
    figure->floor = INFINITY;
    for (ObBone *bone = figure->bones; bone < figure->bones + figure->count; bone++) {
        mass += bone->mass;
        glm_vec3_lerp(middle, bone->usual, bone->mass / mass, middle);
        figure->floor = bone->scales ? figure->floor : fminf(figure->floor, bone->usual[2]);
    }
    float best = -INFINITY;
    for (int32_t i = 0; i < figure->count; i++) {
        float *usual = figure->bones[i].usual;
        float score =
            usual[2] - fabsf(usual[1] - middle[1]) - 0.3F * fmaxf(middle[0] - usual[0], 0);
        if (!figure->bones[i].scales && score > best) {
            best = score;
            figure->head = i;
        }
    }
    /* The centres of the head and the feet lie within the figure's ends. */
    figure->height = 1.1F * (figure->bones[figure->head].usual[2] - figure->floor);
}

/* Returns the lowest bone that is on none of the legs that are known, if it is low enough. */
static int32_t find_foot(const Figure *figure, const int32_t *known, size_t known_count) {
    int32_t lowest = OB_NONE;
    for (int32_t i = 0; i < figure->count; i++) {
        bool fits = level_of(figure, i) < 0.2F && !figure->bones[i].scales;
        for (size_t k = 0; k < known_count; k++) {
            int32_t fork = fork_of(figure, i, known[k]);
            fits = fits && fork != i && level_of(figure, fork) > 0.25F;
        }
        if (fits && (lowest == OB_NONE || level_of(figure, i) < level_of(figure, lowest))) {
            lowest = i;
        }
    }
    return lowest;
}

/* Finds the feet in a tree that hangs from the head, and returns the hips or OB_NONE. */
static int32_t find_hips(Figure *figure) {
    int32_t feet[4];
    size_t count = 0;
    for (; count < 4 && (feet[count] = find_foot(figure, feet, count)) != OB_NONE; count++) {
    }
    /* A third may be a tail or a sword. */
    if (count < 2 || count > 3) {
        return OB_NONE;
    }
    memcpy(figure->feet, feet, sizeof figure->feet);
    int32_t fork = fork_of(figure, feet[0], feet[1]);
    /* One thigh may have been hung on the other. The hips are between them, and not below. */
    int32_t hips = fork;
    int32_t above = figure->bones[fork].parent;
    if (above != OB_NONE && above != figure->head && level_of(figure, fork) < 0.42F &&
        level_of(figure, above) < 0.62F) {
        hips = above;
    }
    float *low = figure->bones[hips].usual;
    float *high = figure->bones[figure->head].usual;
    bool is_upright = high[2] - low[2] > 0.6F * glm_vec2_distance(low, high);
    bool is_midway = level_of(figure, hips) > 0.3F && level_of(figure, hips) < 0.75F;
    return is_upright && is_midway ? hips : OB_NONE;
}

/* A limb is good if its bones have the usual lengths, and alone move the branch as it moves. */
static float cost_of_limb(const Figure *figure, const LimbKind *kind, int32_t branch,
                          const int32_t *own) {
    int32_t base = figure->bones[branch].parent;
    size_t count = own[2] == OB_NONE ? 2 : 3;
    float miss = 0;
    float mass = 0;
    for (int32_t i = 0; i < figure->count; i++) {
        if (ob_hangs_on(figure->armature, i, branch) && !figure->bones[i].scales) {
            float least = miss_with(figure, i, base);
            for (size_t k = 0; k < count; k++) {
                least = fminf(least, miss_with(figure, i, own[k]));
            }
            /* A weapon has many points, which say little about the arm. */
            bool is_body = figure->bones[i].part == figure->bones[branch].part;
            float weight = fminf(figure->bones[i].mass, 12) * (is_body ? 1 : 0.1F);
            miss += weight * sqrtf(least);
            mass += weight;
        }
    }
    vec3 ends[LIMB_BONES + 1] = {0};
    for (size_t k = 0; k < count; k++) {
        int32_t parent = k > 0 ? own[k - 1] : figure->bones[own[0]].parent;
        glm_vec3_copy(ob_joint_between(figure->armature, parent, own[k]).place, ends[k]);
    }
    ob_find_tip(figure->armature, own[count - 1], ends[count - 1], ends[count]);
    float cost =
        fminf(20 * miss / fmaxf(mass, 1e-9F) / figure->height, 1.5F) + (count == 2 ? 0.15F : 0);
    for (size_t k = 0; k < count; k++) {
        float usual = kind->lengths[k] + (k == 1 && count == 2 ? kind->lengths[2] : 0);
        float off = glm_vec3_distance(ends[k], ends[k + 1]) / figure->height / usual - 1;
        cost += fminf(off * off, 2) * (k + 1 == count ? 0.25F : 1);
    }
    return cost;
}

static void try_limb(const Figure *figure, const LimbKind *kind, int32_t branch, Limb limb,
                     Limb *best) {
    limb.cost = cost_of_limb(figure, kind, branch, limb.bones);
    *best = limb.cost < best->cost ? limb : *best;
}

static Limb best_limb(const Figure *figure, const LimbKind *kind, int32_t branch) {
    const ObBone *bones = figure->bones;
    int32_t base = bones[branch].parent;
    Limb best = {{OB_NONE, OB_NONE, OB_NONE}, INFINITY};
    for (int32_t end = 0; end < figure->count; end++) {
        if (!ob_hangs_on(figure->armature, end, branch) || bones[end].scales) {
            continue;
        }
        for (int32_t b = bones[end].parent; b != base; b = bones[b].parent) {
            try_limb(figure, kind, branch, (Limb){{b, end, OB_NONE}, 0}, &best);
            for (int32_t a = bones[b].parent; a != base; a = bones[a].parent) {
                try_limb(figure, kind, branch, (Limb){{a, b, end}, 0}, &best);
            }
        }
    }
    return best;
}

/* Finds the best arm on each side of the spine, the left first. */
static void find_arms(const Figure *figure, Limb *arms) {
    ObBone *bones = figure->bones;
    arms[0] = arms[1] = (Limb){{OB_NONE, OB_NONE, OB_NONE}, worst_limb};
    for (int32_t i = 0; i < figure->count; i++) {
        int32_t base = bones[i].parent;
        if (ob_hangs_on(figure->armature, figure->head, i) ||
            !ob_hangs_on(figure->armature, figure->head, base) || level_of(figure, i) < 0.5F ||
            ob_hangs_on(figure->armature, figure->feet[0], i) ||
            ob_hangs_on(figure->armature, figure->feet[1], i)) {
            continue;
        }
        Limb arm = best_limb(figure, &arm_kind, i);
        if (arm.bones[0] != OB_NONE) {
            float *upper = bones[arm.bones[0]].usual;
            /* Wings are behind, and so are their ends. */
            arm.cost += 5 * fmaxf(bones[base].usual[0] - bones[arm.bones[1]].usual[0], 0);
            Limb *side = &arms[upper[1] < bones[base].usual[1]];
            *side = arm.cost < side->cost ? arm : *side;
        }
    }
}

static void adopt_limb(Figure *figure, const LimbKind *kind, Limb limb, int32_t base, char side) {
    for (size_t k = 0; k < LIMB_BONES && limb.bones[k] != OB_NONE; k++) {
        ObBone *bone = &figure->bones[limb.bones[k]];
        bone->name = ob_print(figure->armature->job, "%s.%c", kind->names[k], side);
        bone->parent = k > 0 ? limb.bones[k - 1] : base;
        bone->aim = k + 1 < LIMB_BONES ? limb.bones[k + 1] : OB_NONE;
    }
}

/* Returns the bone of the spine that holds the arms best. */
static int32_t find_chest(const Figure *figure, const Limb *arms) {
    int32_t chest = figure->armature->root;
    float least = INFINITY;
    for (int32_t i = figure->bones[figure->head].parent; i != OB_NONE;
         i = figure->bones[i].parent) {
        float slip = 0.01F * fabsf(level_of(figure, i) - 0.7F);
        for (size_t side = 0; side < 2; side++) {
            int32_t upper = arms[side].bones[0];
            slip += upper == OB_NONE ? 0 : ob_joint_between(figure->armature, i, upper).slip;
        }
        chest = slip < least ? i : chest;
        least = fminf(slip, least);
    }
    return chest;
}

/* Of the bones between two, makes the heaviest that is in order a link, and bypasses the rest. */
static void link_spine(Figure *figure, int32_t low, int32_t high, const char *name) {
    ObBone *bones = figure->bones;
    int32_t link = OB_NONE;
    for (int32_t i = bones[high].parent; i != low; i = bones[i].parent) {
        bool is_between =
            bones[i].usual[2] > bones[low].usual[2] && bones[i].usual[2] < bones[high].usual[2];
        link = is_between && (link == OB_NONE || bones[i].mass > bones[link].mass) ? i : link;
    }
    bones[high].parent = link == OB_NONE ? low : link;
    bones[low].aim = link == OB_NONE ? high : link;
    if (link != OB_NONE) {
        bones[link].parent = low;
        bones[link].aim = high;
        bones[link].name = name;
    }
}

static void adopt_spine(Figure *figure, int32_t chest) {
    ObBone *bones = figure->bones;
    int32_t hips = figure->armature->root;
    /* The highest bone may be only a hat or a crest. */
    int32_t head = figure->head;
    for (int32_t i = head; i != chest; i = bones[i].parent) {
        bool is_as_high = level_of(figure, i) > 0.85F;
        head = is_as_high || (bones[i].mass > bones[head].mass && level_of(figure, i) > 0.8F)
                   ? i
                   : head;
    }
    link_spine(figure, chest, head, "neck");
    bones[head].name = "head";
    if (chest != hips) {
        link_spine(figure, hips, chest, "spine");
        bones[chest].name = bones[chest].parent == hips ? "spine" : "chest";
    }
    bones[hips].name = "hips";
}

/* A further bone goes with the main one near it that moves most like it. */
static void hang_extras(Figure *figure) {
    ObBone *bones = figure->bones;
    for (int32_t i = 0; i < figure->count; i++) {
        for (int32_t main = 0; !bones[i].name && main < figure->count; main++) {
            if (bones[main].name && ob_border(figure->armature, i, main)->has_edges &&
                miss_with(figure, i, main) < miss_with(figure, i, bones[i].parent)) {
                bones[i].parent = main;
            }
        }
    }
}

static void adopt_arm(Figure *figure, Limb arm, int32_t chest, char side) {
    int32_t above = arm.bones[0] == OB_NONE ? chest : figure->bones[arm.bones[0]].parent;
    ObBone *shoulder = &figure->bones[above];
    if (!shoulder->name) {
        shoulder->name = ob_print(figure->armature->job, "shoulder.%c", side);
        shoulder->parent = chest;
        shoulder->aim = arm.bones[0];
        chest = above;
    }
    adopt_limb(figure, &arm_kind, arm, chest, side);
}

static bool find_legs(Figure *figure, int32_t hips, Limb *legs) {
    ObBone *bones = figure->bones;
    int32_t fork = fork_of(figure, figure->feet[0], figure->feet[1]);
    if (fork == figure->feet[0] || fork == figure->feet[1] ||
        !ob_hangs_on(figure->armature, fork, hips)) {
        return false;
    }
    if (fork != hips) {
        /* The leg that has less in common with the fork comes off it. */
        int32_t a = branch_to(figure, fork, figure->feet[0]);
        int32_t b = branch_to(figure, fork, figure->feet[1]);
        bones[level_of(figure, a) > level_of(figure, b) ? a : b].parent = hips;
    }
    for (size_t i = 0; i < 2; i++) {
        int32_t branch = branch_to(figure, hips, figure->feet[i]);
        legs[i] = best_limb(figure, &leg_kind, branch);
        if (legs[i].cost > worst_limb || ob_hangs_on(figure->armature, figure->head, branch)) {
            return false;
        }
    }
    return true;
}

bool ob_rig_biped(ObArmature *armature) {
    Figure figure = {armature, armature->bones, .count = (int32_t)armature->count};
    find_head(&figure);
    if (!(figure.height > 0.35F)) {
        return false;
    }
    ob_grow_tree(armature, figure.head);
    int32_t hips = find_hips(&figure);
    if (hips == OB_NONE) {
        return false;
    }
    ob_grow_tree(armature, hips);
    figure.misses = ob_scratch(armature->job, armature->count * armature->count, sizeof(float));
    for (int32_t i = 0; i < figure.count * figure.count; i++) {
        figure.misses[i] = ob_miss_with(armature, i / figure.count, i % figure.count);
    }
    Limb legs[2];
    Limb arms[2];
    if (!find_legs(&figure, hips, legs)) {
        return false;
    }
    find_arms(&figure, arms);
    int32_t chest = find_chest(&figure, arms);
    adopt_spine(&figure, chest);
    ObBone *bones = figure.bones;
    size_t left = bones[legs[0].bones[0]].usual[1] < bones[legs[1].bones[0]].usual[1];
    for (size_t side = 0; side < 2; side++) {
        adopt_limb(&figure, &leg_kind, legs[left ^ side], hips, "LR"[side]);
        adopt_arm(&figure, arms[side], chest, "LR"[side]);
    }
    hang_extras(&figure);
    glm_vec3_center(ob_joint_between(armature, hips, legs[0].bones[0]).place,
                    ob_joint_between(armature, hips, legs[1].bones[0]).place, bones[hips].head);
    return true;
}
