#include "retarget/pace.h"

#include "anim/frame_time.h"

typedef struct {
    ObJob *job;
    const ObBody *body;
    const ObStance *stances;
    size_t steps;
    float seconds;
} Walk;

static float median_of(ObDoubles numbers) {
    ob_sort_times(numbers);
    return numbers.count > 0 ? (float)numbers.at[numbers.count / 2] : 0;
}

/* An animal stands on those of its limbs' last nodes that rest about lowest. */
static ObInts feet_of(const Walk *walk) {
    const ObBody *body = walk->body;
    const ObSkeleton *skeleton = body->skeleton;
    ObInts feet = {0};
    if (body->has_legs) {
        OB_PUSH(walk->job, feet, OB_LEFT_LEG);
        OB_PUSH(walk->job, feet, OB_RIGHT_LEG);
        return feet;
    }
    bool *has_child = ob_scratch(walk->job, (size_t)skeleton->count + 1, 1);
    float low = ob_lowest_at_rest(body) + 0.2F * body->size;
    for (int32_t i = skeleton->count; i-- > 0;) {
        has_child[ob_parent_of(skeleton, i) + 1] = true;
        bool has_side = skeleton->twins[i] != OB_NONE && skeleton->twins[i] != i;
        if (!has_child[i + 1] && has_side && !skeleton->names[i].is_helper &&
            body->places[i].z < low) {
            OB_PUSH(walk->job, feet, i);
        }
    }
    return feet;
}

/* A foot is a humanoid's limb, or an animal's node. */
static vec3s foot_at(const Walk *walk, int32_t foot, size_t step) {
    ObStance stance = walk->stances[step];
    return walk->body->has_legs ? ob_tip_in(walk->body, stance, (size_t)foot) : stance.places[foot];
}

/* Returns the usual way that a foot goes in a step while it is down. */
static vec3s way_of_planted_foot(const Walk *walk, int32_t foot) {
    const ObBody *body = walk->body;
    size_t steps = walk->steps;
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t step = 0; step < steps; step++) {
        low = fminf(low, foot_at(walk, foot, step).z);
        high = fmaxf(high, foot_at(walk, foot, step).z);
    }
    bool steps_on_floor =
        low < body->standing + 0.15F * body->size && high - low > 0.03F * body->size;
    ObDoubles xs = {ob_scratch(walk->job, steps, sizeof(double)), 0};
    ObDoubles ys = {ob_scratch(walk->job, steps, sizeof(double)), 0};
    for (size_t step = 0; steps_on_floor && step < steps; step++) {
        vec3s from = foot_at(walk, foot, step);
        vec3s to = foot_at(walk, foot, step + 1);
        if ((from.z + to.z) / 2 < low + 0.15F * (high - low)) {
            xs.at[xs.count++] = to.x - from.x;
            ys.at[ys.count++] = to.y - from.y;
        }
    }
    return ob_vector(median_of(xs), median_of(ys), 0);
}

/* One who lunges and comes back has a foot that hardly moves for much of the time. */
static bool keeps_a_foot_still(const Walk *walk, ObInts feet) {
    size_t steps = walk->steps;
    float slow = 0.1F * walk->body->size * walk->seconds / (float)steps;
    size_t still = 0;
    for (size_t step = 0; step < steps; step++) {
        bool is_still = false;
        for (size_t i = 0; i < feet.count; i++) {
            is_still |= glms_vec3_distance(foot_at(walk, feet.at[i], step),
                                           foot_at(walk, feet.at[i], step + 1)) < slow;
        }
        still += is_still;
    }
    return 4 * still > steps;
}

vec3s ob_speed_by_feet(ObJob *job, const ObBody *body, const ObStance *stances, size_t steps,
                       float seconds) {
    const Walk *walk = &(Walk){job, body, stances, steps, seconds};
    ObInts feet = feet_of(walk);
    vec3s sum = {0};
    float lengths = 0;
    float count = 0;
    for (size_t i = 0; i < feet.count; i++) {
        vec3s way = way_of_planted_foot(walk, feet.at[i]);
        sum = glms_vec3_add(sum, way);
        lengths += glms_vec3_norm(way);
        count += glms_vec3_norm(way) > 0 ? 1 : 0;
    }
    vec3s speed = glms_vec3_scale(sum, -(float)walk->steps / walk->seconds / fmaxf(count, 1));
    bool feet_agree =
        count >= 2 && count == (float)feet.count && glms_vec3_norm(sum) > 0.92F * lengths;
    if (!feet_agree || keeps_a_foot_still(walk, feet) ||
        glms_vec3_norm(speed) < 0.25F * walk->body->size) {
        return GLMS_VEC3_ZERO;
    }
    vec3s axis = ob_nearest_axis(speed);
    return ob_within_degrees(axis, speed, 15) ? glms_vec3_scale(axis, glms_vec3_dot(axis, speed))
                                              : speed;
}
