#include "retarget/feet.h"

/* A leg comes to a foothold, and leaves it, over so many seconds. */
static const float easing = 0.2F;

typedef struct {
    ObJob *job;
    const ObTransfer *transfer;
    const ObMotion *motion;
    ObStance *stances;
    float step_seconds;
    /* This counts the stances that differ. A loop's last is its first, and they go round. */
    int32_t count;
} Walk;

/* Each stance has these for one foot. */
typedef struct {
    vec3s *lags; /* This leads from the target's ankle to the source's, on the target's stage. */
    bool *is_planted;
    vec3s *moves;   /* The ankle is to move so far. */
    float *weights; /* This is 1 while it is planted, and falls to 0 around that. */
} Foot;

/* Returns the stance that lies so many after another, or OB_NONE past the ends of the clip. */
static int32_t step_from(const Walk *walk, int32_t step, int32_t by) {
    int32_t count = walk->count;
    if (walk->motion->loops) {
        return ((step + by) % count + count) % count;
    }
    return step + by >= 0 && step + by < count ? step + by : OB_NONE;
}

/* A foot is planted from one stance to the next if it hardly moves. In a run even a foot that is
 * down rolls quickly. */
static Foot observe(const Walk *walk, size_t leg) {
    const ObBody *source = walk->transfer->source;
    const ObMotion *motion = walk->motion;
    size_t count = (size_t)walk->count;
    Foot foot = {ob_scratch(walk->job, count, sizeof(vec3s)), ob_scratch(walk->job, count, 1),
                 ob_scratch(walk->job, count, sizeof(vec3s)),
                 ob_scratch(walk->job, count, sizeof(float))};
    float still = fmaxf(0.3F * source->size * walk->step_seconds,
                        0.35F * glms_vec3_norm(motion->way) / (float)motion->steps);
    for (int32_t step = 0; step < walk->count; step++) {
        vec3s ankle = ob_tip_in(source, motion->stances[step], leg);
        foot.lags[step] =
            glms_vec3_sub(ob_on_target(walk->transfer, ankle),
                          ob_tip_in(walk->transfer->target, walk->stances[step], leg));
        int32_t next = step_from(walk, step, 1);
        if (next != OB_NONE &&
            glms_vec3_distance(ankle, ob_tip_in(source, motion->stances[step + 1], leg)) < still) {
            foot.is_planted[step] = foot.is_planted[next] = true;
        }
    }
    return foot;
}

/* While a foot is planted it moves just as the source's does. It stands where the leg would put it
 * on average, so that a wide stance does not come with a clip of someone with wide hips. */
static void hold_foothold(const Walk *walk, Foot *foot, int32_t first, vec3s slip) {
    int32_t length = 0;
    vec3s sum = {0};
    for (int32_t step = first; step != OB_NONE && foot->is_planted[step] && length < walk->count;
         step = step_from(walk, step, 1)) {
        foot->moves[step] = ob_along(foot->lags[step], slip, (float)length++);
        sum = glms_vec3_add(sum, ob_level(foot->moves[step]));
    }
    for (int32_t i = 0; i < length; i++) {
        int32_t step = step_from(walk, first, i);
        foot->moves[step] = ob_along(foot->moves[step], sum, -1 / (float)length);
        foot->weights[step] = 1;
    }
}

/* Lets a foot in the air ease out of its last foothold and into its next. */
static void ease(const Walk *walk, Foot *foot, int32_t step) {
    int32_t reach = OB_MIN((int32_t)(easing / walk->step_seconds) + 1, walk->count);
    vec3s sum = {0};
    float total = 0;
    for (int32_t direction = -1; direction <= 1; direction += 2) {
        for (int32_t away = 1; away <= reach; away++) {
            int32_t other = step_from(walk, step, direction * away);
            if (other != OB_NONE && foot->is_planted[other]) {
                float weight = glm_smooth(1 - (float)away / (float)(reach + 1));
                sum = ob_along(sum, foot->moves[other], weight);
                total += weight;
                break;
            }
        }
    }
    foot->moves[step] = glms_vec3_divs(sum, fmaxf(total, 1));
    foot->weights[step] = fminf(total, 1);
}

static Foot plan_foot(const Walk *walk, size_t leg, vec3s slip) {
    Foot foot = observe(walk, leg);
    bool has_foothold = false;
    for (int32_t step = 0; step < walk->count; step++) {
        int32_t before = step_from(walk, step, -1);
        if (foot.is_planted[step] && (before == OB_NONE || !foot.is_planted[before])) {
            hold_foothold(walk, &foot, step, glms_vec3_divs(slip, (float)walk->motion->steps));
            has_foothold = true;
        }
    }
    if (!has_foothold && foot.is_planted[0]) {
        hold_foothold(walk, &foot, 0, GLMS_VEC3_ZERO);
    }
    for (int32_t step = 0; step < walk->count; step++) {
        if (!foot.is_planted[step]) {
            ease(walk, &foot, step);
        }
    }
    return foot;
}

static float length_of(const ObBody *body, ObLimb leg) {
    const vec3s *places = body->places;
    return glms_vec3_distance(places[leg.upper], places[leg.lower]) +
           glms_vec3_distance(places[leg.lower], ob_limb_tip(places, leg));
}

/* Returns how far the hips are to rise. They go with the planted feet, which then need hardly bend
 * their knees, and they stay low enough for each to be reached. */
static float lift_at(const Walk *walk, const Foot *feet, int32_t step) {
    const ObBody *body = walk->transfer->target;
    ObStance stance = walk->stances[step];
    float lift = (feet[0].moves[step].z * feet[0].weights[step] +
                  feet[1].moves[step].z * feet[1].weights[step]) /
                 fmaxf(feet[0].weights[step] + feet[1].weights[step], 1);
    for (size_t side = 0; side < 2; side++) {
        ObLimb leg = body->limbs[OB_LEFT_LEG + side];
        vec3s goal =
            glms_vec3_add(ob_tip_in(body, stance, OB_LEFT_LEG + side), feet[side].moves[step]);
        vec3s way = glms_vec3_sub(stance.places[leg.upper], goal);
        float length = length_of(body, leg);
        float room = sqrtf(fmaxf(length * length - glms_vec3_norm2(ob_level(way)), 0)) - way.z;
        if (way.z > length / 2 && room < lift) {
            lift += (fmaxf(room, -0.1F * length) - lift) * feet[side].weights[step];
        }
    }
    return lift;
}

/* Turns a thigh and a shin so that the ankle is at the goal. The knee keeps pointing as it does,
 * and a straight one bends forward. */
static void reach_for(const ObBody *body, ObStance stance, size_t limb, vec3s goal) {
    ObLimb leg = body->limbs[limb];
    vec3s hip = stance.places[leg.upper];
    vec3s thigh = glms_vec3_sub(stance.places[leg.lower], hip);
    vec3s shin = glms_vec3_sub(ob_tip_in(body, stance, limb), stance.places[leg.lower]);
    vec3s old_axis = glms_vec3_normalize(glms_vec3_add(thigh, shin));
    vec3s axis = glms_vec3_normalize(glms_vec3_sub(goal, hip));
    float upper = glms_vec3_norm(thigh);
    float lower = glms_vec3_norm(shin);
    float distance = fminf(glms_vec3_distance(goal, hip), upper + lower);
    float slight = 0.02F * (upper + lower);
    if (!(distance > fabsf(upper - lower) + slight)) {
        return;
    }
    vec3s knee = ob_along(thigh, old_axis, -glms_vec3_dot(thigh, old_axis));
    vec3s ahead = glms_quat_rotatev(stance.rotations[leg.upper], ob_vector(0, -1, 0));
    float along = (upper * upper - lower * lower + distance * distance) / (2 * distance);
    float out = sqrtf(fmaxf(upper * upper - along * along, 0));
    float bent = glms_vec3_norm(knee);
    knee = ob_along(knee, ahead, bent < slight ? fminf(fmaxf(out - bent, 0), slight - bent) : 0);
    knee = glms_quat_rotatev(ob_swing(old_axis, axis), knee);
    knee = glms_vec3_normalize(ob_along(knee, axis, -glms_vec3_dot(knee, axis)));
    vec3s new_thigh = ob_along(glms_vec3_scale(axis, along), knee, out);
    vec3s new_shin = glms_vec3_sub(glms_vec3_scale(axis, distance), new_thigh);
    versors *rotations = stance.rotations;
    rotations[leg.upper] = glms_quat_mul(ob_swing(thigh, new_thigh), rotations[leg.upper]);
    rotations[leg.lower] = glms_quat_mul(ob_swing(shin, new_shin), rotations[leg.lower]);
}

/* Returns where an ankle is to be. In the air it goes with the hips, but no lower than the source's
 * or the floor. */
static vec3s goal_of(const Walk *walk, const Foot *foot, size_t leg, int32_t step, float lift) {
    const ObBody *body = walk->transfer->target;
    vec3s ankle = ob_tip_in(body, walk->stances[step], leg);
    vec3s goal = glms_vec3_add(ankle, foot->moves[step]);
    goal.z += lift * (1 - foot->weights[step]);
    goal.z = fmaxf(goal.z, fminf(ankle.z + foot->lags[step].z, body->standing));
    return goal;
}

void ob_plant_feet(ObJob *job, const ObTransfer *transfer, const ObMotion *motion, double seconds,
                   vec3s slip, ObStance *stances) {
    const ObBody *body = transfer->target;
    Walk walk = {job,
                 transfer,
                 motion,
                 stances,
                 (float)fmax(seconds / (double)motion->steps, 1e-3),
                 (int32_t)motion->steps + !motion->loops};
    Foot feet[] = {plan_foot(&walk, OB_LEFT_LEG, slip), plan_foot(&walk, OB_RIGHT_LEG, slip)};
    for (size_t i = motion->steps + 1; i-- > 0;) {
        /* A loop's last stance is changed just as its first then is. */
        int32_t step = (int32_t)i % walk.count;
        ObStance stance = stances[i];
        vec3s centre = ob_centre_of(body, stance.places);
        vec3s on = glms_vec3_sub(centre, ob_centre_of(body, stances[step].places));
        float lift = lift_at(&walk, feet, step);
        for (size_t side = 0; side < 2; side++) {
            vec3s goal = goal_of(&walk, &feet[side], OB_LEFT_LEG + side, step, lift);
            reach_for(body, stance, OB_LEFT_LEG + side,
                      ob_along(glms_vec3_add(goal, on), GLMS_ZUP, -lift));
        }
        ob_settle_stance(transfer, stance, ob_along(centre, GLMS_ZUP, lift));
    }
}
