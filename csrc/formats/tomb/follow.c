#include "formats/tomb/follow.h"

#include "anim/sample.h"
#include "base/vectors.h"
#include "formats/tomb/angles.h"

/* A rotation counts as the distance that it moves a point this far from the pivot. */
static const double arm_length = 256;

typedef struct {
    vec3 offset;
    versor *rotations;
} Stance;

static void stand(const TombAnimation *animation, int32_t frame, size_t bones, Stance *stance) {
    int32_t rate = OB_MAX(animation->rate, 1);
    size_t last = animation->keys.count - 1;
    size_t index = (size_t)(OB_MAX(frame, 0) / rate);
    TombKey *keys[] = {&animation->keys.at[OB_MIN(index, last)],
                       &animation->keys.at[OB_MIN(index + 1, last)]};
    float factor = (float)(OB_MAX(frame, 0) % rate) / (float)rate;
    glm_vec3_lerp(keys[0]->offset, keys[1]->offset, factor, stance->offset);
    for (size_t bone = 0; bone < bones; bone++) {
        versor ends[2];
        for (size_t i = 0; i < 2; i++) {
            tomb_rotation_of(bone < keys[i]->angles.count ? &keys[i]->angles.at[bone]
                                                          : &(TombAngle){0},
                             ends[i]);
        }
        ob_slerp(ends[0], ends[1], factor, stance->rotations[bone]);
    }
}

static double distance(Stance *a, Stance *b, size_t bones) {
    double sum = glm_vec3_distance(a->offset, b->offset);
    for (size_t bone = 0; bone < bones; bone++) {
        sum += arm_length * ob_angle_between(a->rotations[bone], b->rotations[bone]);
    }
    return sum;
}

int32_t tomb_follow_pose(ObJob *job, const TombAnimation *before, const TombAnimation *now,
                         int32_t frame) {
    const double alike = 0.5;
    if (frame <= 0 || frame > before->last_frame || now->last_frame == before->last_frame ||
        before->keys.count == 0 || now->keys.count == 0) {
        return frame;
    }
    size_t bones = OB_MIN(before->keys.at[0].angles.count, now->keys.at[0].angles.count);
    Stance wanted = {.rotations = ob_scratch(job, bones, sizeof(versor))};
    Stance tried = {.rotations = ob_scratch(job, bones, sizeof(versor))};
    stand(before, frame, bones, &wanted);
    /* The new frames may lie between the old ones, but no further off than a step. */
    double reach = 0;
    for (int32_t side = -1; side <= 1; side += 2) {
        stand(before, frame + side, bones, &tried);
        reach = fmax(reach, distance(&wanted, &tried, bones));
    }
    double least = alike + reach * fmax(1, (double)before->last_frame / OB_MAX(now->last_frame, 1));
    int32_t best = frame;
    /* The search goes outwards from the old frame, so that of like poses the nearest wins. */
    for (int32_t step = 0; step <= 2 * OB_MAX(frame, now->last_frame); step++) {
        int32_t candidate = frame + (step % 2 == 1 ? (step + 1) / 2 : -step / 2);
        if (candidate < 0 || candidate > now->last_frame) {
            continue;
        }
        stand(now, candidate, bones, &tried);
        double gap = distance(&wanted, &tried, bones);
        if (gap < least) {
            least = gap - alike;
            best = candidate;
        }
    }
    return best;
}

int32_t *tomb_find_poses(ObJob *job, const TombAnimation *before, const TombAnimation *now) {
    const double alike = 4;
    const double most_comparisons = 1e7;
    int32_t *found = ob_scratch_indices(job, now->keys.count);
    if (before->keys.count == 0 || now->keys.count == 0) {
        return found;
    }
    size_t bones = OB_MIN(before->keys.at[0].angles.count, now->keys.at[0].angles.count);
    size_t frames = (before->keys.count - 1) * (size_t)OB_MAX(before->rate, 1) + 1;
    if ((double)frames * (double)now->keys.count * ((double)bones + 1) > most_comparisons) {
        return found;
    }
    Stance *stances = ob_scratch(job, frames + 1, sizeof *stances);
    for (size_t i = 0; i <= frames; i++) {
        stances[i].rotations = ob_scratch(job, bones, sizeof(versor));
        stand(before, (int32_t)i, bones, &stances[i]);
    }
    Stance *wanted = &stances[frames];
    for (size_t key = 0; key < now->keys.count; key++) {
        stand(now, tomb_round((double)key * OB_MAX(now->rate, 1), 0, TOMB_FARTHEST), bones, wanted);
        /* Of like poses, the one wins that is as far through its animation. */
        double expected = (double)key * (double)(frames - 1) / fmax((double)now->keys.count - 1, 1);
        double least = HUGE_VAL;
        size_t best = 0;
        for (size_t i = 0; i < frames; i++) {
            double gap =
                distance(wanted, &stances[i], bones) + fabs((double)i - expected) / (double)frames;
            best = gap < least ? i : best;
            least = fmin(gap, least);
        }
        double step =
            fmax(distance(&stances[best], &stances[best + 1 < frames ? best + 1 : 0], bones),
                 distance(&stances[best], &stances[best - (best > 0)], bones));
        found[key] = least <= alike + step ? (int32_t)best : OB_NONE;
    }
    return found;
}

static bool is_same_stance(Stance *a, Stance *b, size_t bones) {
    const double a_tenth_degree = GLM_PI / 1800;
    bool same = glm_vec3_distance(a->offset, b->offset) < 0.25F;
    for (size_t bone = 0; same && bone < bones; bone++) {
        same = ob_angle_between(a->rotations[bone], b->rotations[bone]) < a_tenth_degree;
    }
    return same;
}

int32_t *tomb_find_kept_poses(ObJob *job, const TombAnimation *before, const TombAnimation *now) {
    int32_t *found = ob_scratch_indices(job, now->keys.count);
    if (before->keys.count == 0 || now->keys.count == 0) {
        return found;
    }
    size_t bones = OB_MIN(before->keys.at[0].angles.count, now->keys.at[0].angles.count);
    Stance wanted = {.rotations = ob_scratch(job, bones, sizeof(versor))};
    Stance tried = {.rotations = ob_scratch(job, bones, sizeof(versor))};
    int64_t old_rate = OB_MAX(before->rate, 1);
    int64_t rate = OB_MAX(now->rate, 1);
    int64_t old_end = OB_MIN((int64_t)(before->keys.count - 1) * old_rate, TOMB_FARTHEST);
    int64_t shift = (int64_t)before->last_frame - now->last_frame;
    for (size_t key = 0; key < now->keys.count && (int64_t)key * rate <= TOMB_FARTHEST; key++) {
        int64_t frame = (int64_t)key * rate;
        int64_t frames[] = {frame, (frame + shift) % old_rate == 0 ? frame + shift : OB_NONE};
        stand(now, (int32_t)frame, bones, &wanted);
        for (size_t i = 0; found[key] == OB_NONE && i < OB_COUNT(frames); i++) {
            if (frames[i] >= 0 && frames[i] <= old_end) {
                stand(before, (int32_t)frames[i], bones, &tried);
                found[key] = is_same_stance(&wanted, &tried, bones) ? (int32_t)frames[i] : OB_NONE;
            }
        }
    }
    return found;
}
