#include "retarget/match.h"

typedef struct {
    ObJob *job;
    const ObSkeleton *target, *source;
    int32_t *sources;
    bool *is_taken; /* Each of the source's nodes has whether one follows it already. */
} Matcher;

ObFigure ob_figure_of(ObJob *job, const ObModel *model, int32_t facing) {
    ObFigure figure = {.skeleton = ob_skeleton_of(job, model, facing)};
    figure.humanoid = ob_find_humanoid(&figure.skeleton);
    return figure;
}

static void pair(Matcher *matcher, int32_t target, int32_t source) {
    if (target != OB_NONE && source != OB_NONE && matcher->sources[target] == OB_NONE &&
        !matcher->is_taken[source]) {
        matcher->sources[target] = source;
        matcher->is_taken[source] = true;
    }
}

/* Shares the shorter chain out evenly along the longer, so that their last bones are a pair. */
static void pair_chains(Matcher *matcher, ObInts target, ObInts source) {
    size_t count = OB_MIN(target.count, source.count);
    for (size_t i = count; i > 0; i--) {
        pair(matcher, target.at[(i * target.count + count / 2) / count - 1],
             source.at[(i * source.count + count / 2) / count - 1]);
    }
}

/* Returns the bones between `first` and `last` that carry neither of a pair of limbs. The chain
 * ends in `last`. */
static ObInts chain_of(ObJob *job, const ObSkeleton *skeleton, int32_t first, int32_t last,
                       ObLimb limb) {
    ObInts chain = ob_branch_to(job, skeleton, last, first);
    while (chain.count > 1 && ob_is_within(skeleton->model, limb.upper, chain.at[0])) {
        chain = (ObInts){chain.at + 1, chain.count - 1};
    }
    return chain;
}

static ObInts neck_of(ObJob *job, const ObSkeleton *skeleton, const ObHumanoid *body) {
    ObInts neck = chain_of(job, skeleton, body->chest, body->head, body->limbs[OB_LEFT_ARM]);
    neck.count -= neck.count > 0;
    return neck;
}

static int32_t collarbone_of(const ObSkeleton *skeleton, const ObHumanoid *body, size_t arm) {
    int32_t above = ob_parent_of(skeleton, body->limbs[arm].upper);
    bool is_of_arm = above != OB_NONE && !skeleton->names[above].is_helper &&
                     !ob_is_within(skeleton->model, body->limbs[arm ^ 1].upper, above);
    return is_of_arm ? above : OB_NONE;
}

/* Pairs the bones of one finger or toe, from the top down. */
static void pair_digits(Matcher *matcher, int32_t target, int32_t source, ObBodyPart part) {
    while (target != OB_NONE && source != OB_NONE) {
        target = ob_part_below(matcher->target, target, part);
        source = ob_part_below(matcher->source, source, part);
        pair(matcher, target, source);
    }
}

static void pair_humanoids(Matcher *matcher, const ObHumanoid *ours, const ObHumanoid *theirs) {
    ObJob *job = matcher->job;
    const ObSkeleton *target = matcher->target;
    const ObSkeleton *source = matcher->source;
    pair(matcher, ours->hips, theirs->hips);
    pair(matcher, ours->head, theirs->head);
    pair_chains(matcher, chain_of(job, target, ours->hips, ours->chest, ours->limbs[OB_LEFT_LEG]),
                chain_of(job, source, theirs->hips, theirs->chest, theirs->limbs[OB_LEFT_LEG]));
    if (ours->head != OB_NONE && theirs->head != OB_NONE) {
        pair_chains(matcher, neck_of(job, target, ours), neck_of(job, source, theirs));
    }
    for (size_t i = 0; i < OB_LIMB_COUNT; i++) {
        ObLimb own = ours->limbs[i];
        ObLimb other = theirs->limbs[i];
        pair(matcher, own.upper, other.upper);
        pair(matcher, own.lower, other.lower);
        pair(matcher, own.end, other.end);
        if (i >= OB_LEFT_LEG) {
            pair_digits(matcher, own.end, other.end, OB_TOE);
            continue;
        }
        pair(matcher, collarbone_of(target, ours, i), collarbone_of(source, theirs, i));
        for (int32_t finger = OB_THUMB; finger <= OB_LITTLE_FINGER; finger++) {
            pair_digits(matcher, own.end, other.end, (ObBodyPart)finger);
        }
    }
}

static bool follows_parent(const Matcher *matcher, int32_t target, int32_t source) {
    int32_t ours = ob_parent_of(matcher->target, target);
    int32_t theirs = ob_parent_of(matcher->source, source);
    return ours != OB_NONE && theirs != OB_NONE && matcher->sources[ours] == theirs;
}

/* Pairs bones of one name, and returns how many. On humanoids these are further ones, such as a
 * tail, which must hang on a pair. A mere number says nothing, unless the trees are alike too. */
static int32_t pair_names(Matcher *matcher, bool are_humanoids, bool have_one_tree) {
    int32_t count = 0;
    for (int32_t i = 0; i < matcher->target->count; i++) {
        const ObBoneName *name = &matcher->target->names[i];
        for (int32_t k = 0; matcher->sources[i] == OB_NONE && k < matcher->source->count &&
                            (have_one_tree || !name->is_numbered);
             k++) {
            if (strcmp(name->plain, matcher->source->names[k].plain) == 0 &&
                (!are_humanoids || follows_parent(matcher, i, k))) {
                pair(matcher, i, k);
            }
        }
        count += matcher->sources[i] != OB_NONE;
    }
    return count;
}

static bool have_one_tree(const ObSkeleton *a, const ObSkeleton *b) {
    bool same = a->count == b->count;
    for (int32_t i = 0; same && i < a->count; i++) {
        same = ob_parent_of(a, i) == ob_parent_of(b, i);
    }
    return same;
}

static bool are_same(const ObSkeleton *a, const ObSkeleton *b) {
    const float slack = 1e-4F;
    bool same = have_one_tree(a, b);
    for (int32_t i = 0; same && i < a->count; i++) {
        /* A root may go by its model's name. */
        same =
            (ob_parent_of(a, i) == OB_NONE || strcmp(a->names[i].plain, b->names[i].plain) == 0) &&
            glms_vec3_distance(a->places[i], b->places[i]) <= slack * a->size &&
            ob_angle_between(a->rotations[i].raw, b->rotations[i].raw) <= 10 * slack;
    }
    return same;
}

ObBoneMatch ob_match_bones(ObJob *job, const ObFigure *target, const ObFigure *source) {
    const ObSkeleton *ours = &target->skeleton;
    const ObSkeleton *theirs = &source->skeleton;
    ObBoneMatch match = {.is_same = are_same(ours, theirs)};
    OB_NEW(job, match.sources, (size_t)ours->count);
    for (int32_t i = 0; i < ours->count; i++) {
        match.sources.at[i] = match.is_same ? i : OB_NONE;
    }
    Matcher matcher = {job, ours, theirs, match.sources.at,
                       ob_scratch(job, (size_t)theirs->count, sizeof(bool))};
    bool are_humanoids = target->humanoid.is_found && source->humanoid.is_found;
    if (are_humanoids && !match.is_same) {
        pair_humanoids(&matcher, &target->humanoid, &source->humanoid);
    }
    int32_t count = pair_names(&matcher, are_humanoids, have_one_tree(ours, theirs));
    match.is_sensible = are_humanoids || 3 * count > 2 * OB_MIN(ours->count, theirs->count);
    return match;
}
