#include "retarget/motion.h"

#include "base/numbers.h"
#include "retarget/pace.h"

typedef struct {
    ObJob *job;
    ObBody *body;
    ObMotion motion;
    float seconds;
} Study;

static vec3s centre_at(const Study *study, size_t step) {
    return ob_centre_of(study->body, study->motion.stances[step].places);
}

static vec3s way_between(const Study *study, size_t from, size_t to) {
    return ob_level(glms_vec3_sub(centre_at(study, to), centre_at(study, from)));
}

/* Rotates all stances about the origin, and then moves them. */
static void place_all(Study *study, versors rotation, vec3s shift) {
    for (size_t step = 0; step <= study->motion.steps; step++) {
        ObStance stance = study->motion.stances[step];
        for (int32_t i = 0; i < study->body->skeleton->count; i++) {
            stance.places[i] = glms_vec3_add(glms_quat_rotatev(rotation, stance.places[i]), shift);
            stance.rotations[i] = glms_quat_mul(rotation, stance.rotations[i]);
        }
    }
}

/* Moves the stances as a game moves a model. The speed and its gain are for a second. */
static void add_travel(Study *study, vec3s speed, vec3s gain) {
    for (size_t step = 1; step <= study->motion.steps; step++) {
        float time = study->seconds * (float)step / (float)study->motion.steps;
        vec3s way = glms_vec3_scale(ob_along(speed, gain, time / 2), time);
        vec3s *places = study->motion.stances[step].places;
        for (int32_t i = 0; i < study->body->skeleton->count; i++) {
            places[i] = glms_vec3_add(places[i], way);
        }
    }
}

/* Returns where the hips and shoulders look, on average up to a step. It is shorter than 1 by how
 * much they turn meanwhile. */
static vec3s heading_until(const Study *study, size_t last) {
    const ObLimb *limbs = study->body->limbs;
    vec3s sum = {0};
    for (size_t step = 0; step <= last; step++) {
        const vec3s *places = study->motion.stances[step].places;
        vec3s left = {0};
        for (size_t i = 0; i < OB_LIMB_COUNT; i += 2) {
            if (limbs[i].upper != OB_NONE && limbs[i + 1].upper != OB_NONE) {
                vec3s across = glms_vec3_sub(places[limbs[i].upper], places[limbs[i + 1].upper]);
                left = glms_vec3_add(left, glms_vec3_normalize(across));
            }
        }
        sum = glms_vec3_add(sum, glms_vec3_normalize(glms_vec3_cross(left, GLMS_ZUP)));
    }
    return glms_vec3_divs(sum, (float)last + 1);
}

/* A rig may rest lying, and yet be animated upright. Returns whether this one does. */
static bool stand_up(Study *study) {
    ObBody *body = study->body;
    vec3s rest_up = glms_quat_rotatev(glms_quat_conjugate(body->frame), GLMS_ZUP);
    vec3s up = glms_quat_rotatev(study->motion.stances[0].rotations[body->hips], GLMS_ZUP);
    vec3s models_up = glms_quat_rotatev(body->frame, GLMS_ZUP);
    if (rest_up.z > 0.5F || !ob_within_degrees(up, models_up, 45)) {
        return false;
    }
    place_all(study, glms_quat_conjugate(body->frame), GLMS_VEC3_ZERO);
    return true;
}

/* An actor starts anywhere on the stage and walks any way, while a game wants both to be its own.
 * Returns whether the clip started elsewhere than the rig rests. */
static bool face_forward(Study *study, bool has_stood_up) {
    const vec3s forward = ob_vector(0, -1, 0);
    ObBody *body = study->body;
    vec3s home = ob_level(ob_centre_of(body, body->places));
    bool is_astray = has_stood_up ||
                     glms_vec3_distance(ob_level(centre_at(study, 0)), home) > 0.75F * body->size;
    vec3s way = way_between(study, 0, study->motion.steps);
    vec3s heading = heading_until(study, study->motion.steps);
    vec3s ahead = glms_vec3_dot(way, heading) < 0 ? glms_vec3_negate(way) : way;
    bool goes_straight = glms_vec3_norm(way) > body->size && glms_vec3_norm(heading) > 0.9F &&
                         ob_within_degrees(ahead, heading, 15);
    vec3s start = heading_until(study, 0);
    bool looks_away =
        !ob_within_degrees(start, forward, 75) && !ob_within_degrees(heading, forward, 75);
    versors turn = goes_straight             ? ob_yaw(ahead, forward)
                   : is_astray || looks_away ? ob_yaw(start, forward)
                                             : ob_unrotated;
    vec3s pivot = is_astray ? ob_level(centre_at(study, 0)) : home;
    place_all(study, turn, glms_vec3_sub(home, glms_quat_rotatev(turn, pivot)));
    return is_astray;
}

/* Returns how far apart two stances are: the mean gap of their nodes, without the way travelled,
 * or that of their rotations if it is more. It is in sizes of the body, or in radians. */
static float gap_between(const Study *study, size_t from, size_t to) {
    ObStance first = study->motion.stances[from];
    ObStance second = study->motion.stances[to];
    vec3s way = way_between(study, from, to);
    int32_t count = study->body->skeleton->count;
    float moved = 0;
    float turned = 0;
    for (int32_t i = 0; i < count; i++) {
        bool is_carried = ob_is_within(study->body->skeleton->model, i, study->body->hips);
        moved += is_carried
                     ? glms_vec3_distance(glms_vec3_add(first.places[i], way), second.places[i])
                     : 0;
        turned += (float)ob_angle_between(first.rotations[i].raw, second.rotations[i].raw);
    }
    return fmaxf(moved / study->body->size, turned) / (float)count;
}

/* A loop ends as it starts, or one frame short of that. So the seam is no larger than a step, and
 * small beside all that happens in between. */
static bool seems_to_loop(const Study *study) {
    size_t steps = study->motion.steps;
    if (steps < 4) {
        return false;
    }
    float furthest = 0;
    for (size_t step = 1; step < steps; step++) {
        furthest = fmaxf(furthest, gap_between(study, 0, step));
    }
    float step = fmaxf(gap_between(study, 0, 1), gap_between(study, steps - 1, steps));
    float seam = gap_between(study, 0, steps);
    return seam < 1e-3F || (seam < 0.3F * furthest && seam < fmaxf(1.5F * step, 0.01F));
}

/* Spreads the seam over the whole clip. */
static void close_loop(Study *study) {
    size_t steps = study->motion.steps;
    ObStance *stances = study->motion.stances;
    vec3s way = way_between(study, 0, steps);
    /* What drifts by less than a step is no travel, but part of the seam. */
    way = glms_vec3_norm(way) > 0.25F * study->body->size ? way : GLMS_VEC3_ZERO;
    for (int32_t i = 0; i < study->body->skeleton->count; i++) {
        vec3s shift =
            glms_vec3_sub(glms_vec3_add(stances[0].places[i], way), stances[steps].places[i]);
        versors turn = ob_rotation_from(stances[steps].rotations[i], stances[0].rotations[i]);
        for (size_t step = 1; step <= steps; step++) {
            float share = (float)step / (float)steps;
            stances[step].places[i] = ob_along(stances[step].places[i], shift, share);
            stances[step].rotations[i] =
                glms_quat_mul(ob_blended(ob_unrotated, turn, share), stances[step].rotations[i]);
        }
    }
}

/* A capture's rest pose need not have flat feet, so they count as flat where they are planted. */
static void level_sole(const Study *study, size_t side) {
    ObBody *body = study->body;
    const ObStance *stances = study->motion.stances;
    size_t leg = OB_LEFT_LEG + side;
    float still = 0.3F * body->size * study->seconds / (float)study->motion.steps;
    vec3s up = {0};
    for (size_t step = 0; body->limbs[leg].end != OB_NONE && step < study->motion.steps; step++) {
        vec3s ankle = ob_tip_in(body, stances[step], leg);
        if (ankle.z < body->standing + 0.03F * body->size &&
            glms_vec3_distance(ankle, ob_tip_in(body, stances[step + 1], leg)) < still) {
            versors back = glms_quat_conjugate(stances[step].rotations[body->limbs[leg].end]);
            up = glms_vec3_add(up, glms_quat_rotatev(back, GLMS_ZUP));
        }
    }
    if (glms_vec3_norm(up) > 2 && ob_within_degrees(up, GLMS_ZUP, 50)) {
        body->soles[side] = ob_swing(GLMS_ZUP, up);
    }
}

static void tell_travel(Study *study) {
    ObMotion *motion = &study->motion;
    size_t steps = motion->steps;
    vec3s way = way_between(study, 0, steps);
    float length = glms_vec3_norm(way);
    bool travels = length > 0.25F * study->body->size || motion->is_in_place;
    motion->way = travels ? way : GLMS_VEC3_ZERO;
    vec3s up = glms_quat_rotatev(motion->stances[steps].rotations[study->body->hips], GLMS_ZUP);
    motion->ends_upright = up.z > 0.5F;
    size_t part = (steps + 4) / 5;
    float slower = fminf(glms_vec3_norm(way_between(study, 0, part)),
                         glms_vec3_norm(way_between(study, steps - part, steps)));
    bool is_steady = slower / (float)part > 0.4F * length / (float)steps;
    motion->is_gait = travels && (motion->loops || (is_steady && motion->ends_upright));
}

static void sample(Study *study, const ObClip *given) {
    ObClip clip = *given;
    OB_UNSHARE(study->job, clip.tracks);
    for (size_t i = 0; clip.loop && i < clip.tracks.count; i++) {
        clip.tracks.at[i] = ob_closed_track(study->job, &clip.tracks.at[i], clip.seconds);
    }
    for (size_t step = 0; step <= study->motion.steps; step++) {
        double share = (double)step / (double)study->motion.steps;
        ob_stance_at(study->job, study->body, &clip, share * fmax(clip.seconds, 0),
                     study->motion.stances[step]);
    }
}

static vec3s in_shared_space(const ObBody *body, const double *way) {
    return glms_quat_rotatev(body->frame, ob_vector(ob_to_float(way[0]), ob_to_float(way[1]), 0));
}

ObMotion ob_motion_of(ObJob *job, ObBody *body, const ObSourceClip *source, size_t steps) {
    Study study = {job,
                   body,
                   {ob_new_stances(job, body, steps + 1), .steps = steps},
                   (float)fmax(source->clip->seconds, 1e-3)};
    ObMotion *motion = &study.motion;
    sample(&study, source->clip);
    bool has_stood_up = body->has_legs && stand_up(&study);
    bool is_astray = body->has_legs && (!source->is_of_game || has_stood_up) &&
                     face_forward(&study, has_stood_up);
    ob_find_floor(job, body, !is_astray);
    for (size_t step = 0; has_stood_up && step <= steps; step++) {
        float lowest = ob_lowest_in(body, motion->stances[step]);
        body->standing = step > 0 ? fminf(body->standing, lowest) : lowest;
    }
    bool is_closed = seems_to_loop(&study);
    motion->loops = source->clip->loop || (is_closed && !source->tells_loops);
    if (motion->loops && is_closed) {
        close_loop(&study);
    }
    vec3s speed = in_shared_space(body, source->speed);
    vec3s gain = in_shared_space(body, source->gain);
    bool stays = glms_vec3_norm(way_between(&study, 0, steps)) < 0.25F * body->size;
    if (!source->tells_loops && motion->loops && stays) {
        speed = ob_speed_by_feet(job, body, motion->stances, steps, study.seconds);
    }
    motion->is_in_place = glms_vec3_norm(speed) > 0 || glms_vec3_norm(gain) > 0;
    add_travel(&study, speed, gain);
    tell_travel(&study);
    bool rests_on_floor = fabsf(ob_lowest_at_rest(body) - body->standing) < 0.1F * body->size &&
                          !body->skeleton->is_posed;
    for (size_t side = 0; body->has_legs && !source->is_of_game && !rests_on_floor && side < 2;
         side++) {
        level_sole(&study, side);
    }
    return *motion;
}
