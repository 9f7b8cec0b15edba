#include "retarget/body.h"

#include "anim/frame_time.h"
#include "anim/pose.h"

/* The floor is looked for in about so many poses. */
enum { FLOOR_SAMPLES = 240 };

/* Returns the other skeleton's nodes for a limb. A hand or foot that is not matched still shows
 * where the limb ends. */
static ObLimb counterpart(ObLimb limb, const int32_t *others, const ObHumanoid *other) {
    if (limb.upper == OB_NONE || others[limb.upper] == OB_NONE || others[limb.lower] == OB_NONE ||
        others[limb.upper] == others[limb.lower]) {
        return ob_no_limb;
    }
    ObLimb found = {others[limb.upper], others[limb.lower],
                    limb.end == OB_NONE ? OB_NONE : others[limb.end]};
    for (size_t i = 0; found.end == OB_NONE && i < OB_LIMB_COUNT; i++) {
        found.end = other->limbs[i].lower == found.lower ? other->limbs[i].end : OB_NONE;
    }
    return found;
}

/* Gives both bodies the limbs of the one that is a humanoid. */
static void share_limbs(const ObHumanoid *known, const int32_t *others, const ObHumanoid *other,
                        ObBody *own, ObBody *theirs) {
    for (size_t i = 0; i < OB_LIMB_COUNT; i++) {
        theirs->limbs[i] =
            counterpart(known->is_found ? known->limbs[i] : ob_no_limb, others, other);
        own->limbs[i] = theirs->limbs[i].upper == OB_NONE ? ob_no_limb : known->limbs[i];
    }
    own->has_legs = theirs->has_legs =
        own->limbs[OB_LEFT_LEG].upper != OB_NONE && own->limbs[OB_RIGHT_LEG].upper != OB_NONE;
    if (known->is_found && others[known->hips] != OB_NONE) {
        own->hips = known->hips;
        theirs->hips = others[known->hips];
    }
}

static void set_frame(ObJob *job, ObBody *body, versors frame) {
    body->frame = frame;
    body->places = ob_scratch(job, (size_t)body->skeleton->count, sizeof(vec3s));
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        body->places[i] = glms_quat_rotatev(frame, body->skeleton->places[i]);
    }
}

static void stand_on_legs(ObJob *job, ObBody *body) {
    const vec3s *places = body->skeleton->places;
    vec3s up = {0};
    for (const ObLimb *leg = &body->limbs[OB_LEFT_LEG]; leg <= &body->limbs[OB_RIGHT_LEG]; leg++) {
        vec3s tip = ob_limb_tip(places, *leg);
        up = glms_vec3_add(up, glms_vec3_sub(places[leg->upper], tip));
        body->size += (glms_vec3_distance(places[leg->upper], places[leg->lower]) +
                       glms_vec3_distance(places[leg->lower], tip)) /
                      2;
    }
    versors upright = ob_swing(ob_nearest_axis(up), GLMS_ZUP);
    vec3s across = glms_vec3_sub(places[body->limbs[OB_LEFT_LEG].upper],
                                 places[body->limbs[OB_RIGHT_LEG].upper]);
    /* The whole skeleton tells its left more surely than the thighs do, unless it disagrees. */
    vec3s left =
        ob_within_degrees(body->skeleton->left, across, 30) ? body->skeleton->left : across;
    set_frame(job, body,
              glms_quat_mul(ob_yaw(glms_quat_rotatev(upright, left), GLMS_XUP), upright));
    /* Feet rest flat, but for those of a capture that has spread its legs. */
    for (size_t side = 0; side < 2; side++) {
        ObLimb leg = body->limbs[OB_LEFT_LEG + side];
        vec3s shin = glms_vec3_sub(ob_limb_tip(body->places, leg), body->places[leg.lower]);
        float splay = glms_vec3_normalize(shin).x;
        body->soles[side] = glms_quatv(fabsf(splay) > 0.26F ? -splay : 0, GLMS_YUP);
    }
}

/* Turns the source so that its matched nodes lie best on the target's, and compares their sizes. */
static void stand_alike(ObJob *job, ObInts sources, ObBody *ours, ObBody *theirs) {
    set_frame(job, ours, ob_yaw(ours->skeleton->left, GLMS_XUP));
    vec3s agreement = {0};
    for (size_t i = 0; i < sources.count; i++) {
        if (sources.at[i] != OB_NONE) {
            const vec3s *places = theirs->skeleton->places;
            vec3s own = glms_vec3_sub(ours->places[i], ours->places[ours->hips]);
            vec3s other = glms_vec3_sub(places[sources.at[i]], places[theirs->hips]);
            agreement.x += glms_vec3_dot(ob_level(other), own);
            agreement.y += glms_vec3_cross(other, own).z;
            ours->size = fmaxf(ours->size, glms_vec3_norm(own));
            theirs->size = fmaxf(theirs->size, glms_vec3_norm(other));
        }
    }
    /* Whatever the nodes say, it is turned by its own left or by a quarter from that. */
    versors usual = ob_yaw(theirs->skeleton->left, GLMS_XUP);
    vec3s rest = glms_quat_rotatev(glms_quat_conjugate(usual), agreement);
    set_frame(job, theirs, glms_quat_mul(ob_yaw(GLMS_XUP, ob_nearest_axis(rest)), usual));
}

void ob_bodies_of(ObJob *job, const ObFigure *target, const ObFigure *source, ObInts sources,
                  ObBody *ours, ObBody *theirs) {
    *ours = (ObBody){&target->skeleton, .hips = OB_NONE};
    *theirs = (ObBody){&source->skeleton, .hips = OB_NONE};
    int32_t *targets = ob_scratch_indices(job, (size_t)source->skeleton.count);
    for (int32_t i = (int32_t)sources.count; i-- > 0;) {
        if (sources.at[i] != OB_NONE) {
            targets[sources.at[i]] = ours->hips = i;
            theirs->hips = sources.at[i];
        }
    }
    if (ours->hips == OB_NONE) {
        ob_fail(job, OB_BAD_ARGUMENT, "no bone is matched");
    }
    if (target->humanoid.is_found) {
        share_limbs(&target->humanoid, sources.at, &source->humanoid, ours, theirs);
    } else {
        share_limbs(&source->humanoid, targets, &target->humanoid, theirs, ours);
    }
    if (ours->has_legs) {
        stand_on_legs(job, ours);
        stand_on_legs(job, theirs);
    } else {
        stand_alike(job, sources, ours, theirs);
    }
    if (!isnormal(ours->size) || !isnormal(theirs->size)) {
        bool have_sizes = isnormal(target->skeleton.size) && isnormal(source->skeleton.size);
        ours->size = have_sizes ? target->skeleton.size : 1;
        theirs->size = have_sizes ? source->skeleton.size : 1;
    }
}

ObStance *ob_new_stances(ObJob *job, const ObBody *body, size_t count) {
    size_t nodes = (size_t)body->skeleton->count;
    vec3s *places = ob_scratch(job, count, nodes * sizeof(vec3s));
    versors *rotations = ob_scratch(job, count, nodes * sizeof(versors));
    ObStance *stances = ob_scratch(job, count, sizeof *stances);
    for (size_t i = 0; i < count; i++) {
        stances[i] = (ObStance){&places[i * nodes], &rotations[i * nodes]};
    }
    return stances;
}

void ob_stance_at(ObJob *job, const ObBody *body, const ObClip *clip, double seconds,
                  ObStance stance) {
    const ObSkeleton *skeleton = body->skeleton;
    ObJobMark mark = ob_mark(job);
    ObModel bare = *skeleton->model;
    bare.meshes.count = 0;
    mat4 *matrices = (mat4 *)ob_pose(job, &bare, clip, seconds).matrices.at;
    for (int32_t i = 0; i < skeleton->count; i++) {
        versors now = glms_quat_mul(body->frame, ob_rotation_in(matrices[i]));
        stance.rotations[i] =
            ob_rotation_from(glms_quat_mul(body->frame, skeleton->rotations[i]), now);
        stance.places[i] = glms_quat_rotatev(body->frame, ob_vector_at(matrices[i][3]));
    }
    ob_rewind(job, mark);
}

vec3s ob_centre_of(const ObBody *body, const vec3s *places) {
    return body->has_legs ? ob_between_limbs(places, body->limbs, OB_LEFT_LEG) : places[body->hips];
}

vec3s ob_tip_in(const ObBody *body, ObStance stance, size_t limb) {
    ObLimb own = body->limbs[limb];
    if (own.end != OB_NONE) {
        return stance.places[own.end];
    }
    vec3s part = glms_vec3_sub(ob_limb_tip(body->places, own), body->places[own.lower]);
    return glms_vec3_add(stance.places[own.lower],
                         stance.rotations ? glms_quat_rotatev(stance.rotations[own.lower], part)
                                          : part);
}

float ob_lowest_in(const ObBody *body, ObStance stance) {
    if (body->has_legs) {
        return fminf(ob_tip_in(body, stance, OB_LEFT_LEG).z,
                     ob_tip_in(body, stance, OB_RIGHT_LEG).z);
    }
    float lowest = INFINITY;
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        lowest = fminf(lowest, stance.places[i].z);
    }
    return lowest;
}

float ob_lowest_at_rest(const ObBody *body) {
    return ob_lowest_in(body, (ObStance){body->places, NULL});
}

/* Returns how low the body reaches in poses from all over its clips, in rising order. Of a humanoid
 * only upright poses count, if it has any. */
static ObDoubles lowest_in_clips(ObJob *job, const ObBody *body) {
    ObClips clips = body->skeleton->model->clips;
    ObStance stance = *ob_new_stances(job, body, 1);
    ObDoubles all = {ob_scratch(job, FLOOR_SAMPLES, sizeof(double)), 0};
    ObDoubles upright = {ob_scratch(job, FLOOR_SAMPLES, sizeof(double)), 0};
    for (size_t i = 0; clips.count > 0 && i < FLOOR_SAMPLES; i++) {
        const ObClip *clip = &clips.at[i * clips.count / FLOOR_SAMPLES];
        double share = (double)(i * clips.count % FLOOR_SAMPLES) / FLOOR_SAMPLES;
        ob_stance_at(job, body, clip, share * fmax(clip->seconds, 0), stance);
        float lowest = ob_lowest_in(body, stance);
        if (isfinite(lowest)) {
            all.at[all.count++] = lowest;
            if (ob_centre_of(body, stance.places).z - lowest > 0.85F * body->size) {
                upright.at[upright.count++] = lowest;
            }
        }
    }
    ObDoubles found = body->has_legs && upright.count > 0 ? upright : all;
    ob_sort_times(found);
    return found;
}

/* Returns how many of the heights from the `first` on lie within a narrow band. */
static size_t band_from(ObDoubles heights, size_t first, double width) {
    size_t end = first + 1;
    while (end < heights.count && heights.at[end] - heights.at[first] <= width) {
        end++;
    }
    return end - first;
}

/* Returns whether an ankle of this height would stand on a floor at 0. */
static bool is_near_zero(const ObBody *body, double height) {
    return height > -0.05 * body->size && height < 0.6 * body->size;
}

/* A game's floor is at 0, but a model's origin is elsewhere while it swims or hangs. */
static ObDoubles those_near_zero(const ObBody *body, ObDoubles heights) {
    ObDoubles found = {0};
    for (size_t i = heights.count; i-- > 0;) {
        if (is_near_zero(body, heights.at[i])) {
            found = (ObDoubles){&heights.at[i], found.count + 1};
        }
    }
    return 5 * found.count >= heights.count ? found : heights;
}

void ob_find_floor(ObJob *job, ObBody *body, bool trusts_rest) {
    float at_rest = ob_lowest_at_rest(body);
    bool stands = is_near_zero(body, at_rest);
    /* A model whose ankles rest high may float there, and yet come down in its clips. */
    bool is_sure = stands && trusts_rest && at_rest < 0.2F * body->size;
    ObDoubles heights =
        is_sure ? (ObDoubles){0} : those_near_zero(body, lowest_in_clips(job, body));
    /* With nothing to go by, an ankle is a tenth of the leg above the floor. */
    body->standing = stands || at_rest > 0 ? at_rest : 0.1F * body->size;
    double width = 0.03 * body->size;
    size_t most = 0;
    for (size_t i = 0; i < heights.count; i++) {
        most = OB_MAX(most, band_from(heights, i, width));
    }
    /* A runner is longer in the air than on the floor, so the lowest of the usual heights counts.
     */
    for (size_t i = heights.count; i-- > 0;) {
        size_t count = band_from(heights, i, width);
        body->standing = 2 * count >= most ? (float)heights.at[i + count / 2] : body->standing;
    }
    body->standing = stands && trusts_rest ? fminf(body->standing, at_rest) : body->standing;
}
