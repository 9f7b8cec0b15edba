#include "formats/tomb/travel.h"

#include "anim/pose.h"
#include "anim/sample.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/even_keys.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/to_document.h"

/* A root that ends nearer than so many units to its start stays where it is. */
static const double least_way = 8;

/* This is a clip's motion on each of its ticks, and at its very end. */
typedef struct {
    size_t length, limbs;
    vec3 *offsets;
    versor *rotations;
} Motion;

static Motion motion_of(const TombDraft *draft, const ObClip *clip, size_t length) {
    ObJob *job = draft->job;
    size_t limbs = draft->rig.limbs.count;
    Motion motion = {length, limbs, ob_scratch(job, length + 1, sizeof(vec3)),
                     ob_scratch(job, length + 1, limbs * sizeof(versor))};
    ObDoubles times = {ob_scratch(job, length + 1, sizeof(double)), length + 1};
    for (size_t i = 0; i <= length; i++) {
        times.at[i] = (double)i / TOMB_TICKS;
    }
    tomb_sample_rig(job, &draft->rig, clip, times, motion.offsets, motion.rotations);
    return motion;
}

static double way_along(const Motion *motion, size_t axis, size_t frame) {
    return (double)motion->offsets[frame][axis] - motion->offsets[0][axis];
}

/* A file of one clip has no slot, so there the model's own counts. */
static const char *slot_name_of(const TombDraft *draft) {
    if (draft->exporter->wad.format->is_only_clip) {
        const char *chosen = ob_get_text(draft->model->attributes, TOMB_ATTR_SLOT_NAME, "");
        return *chosen ? chosen : draft->model->name;
    }
    TombSlots slots = tomb_slots_of(draft->job, draft->exporter->wad.game);
    return tomb_slot_name(&slots, false, draft->object.slot);
}

/* The game leaves these where the builder put them, and nothing would stop one that had a speed. */
static bool is_scenery(const TombDraft *draft) {
    static const char *const words[] = {"ANIMATING", "DOOR",  "SWITCH", "PLATFORM",
                                        "ELEVATOR",  "LIFT",  "BLOCK",  "BRIDGE",
                                        "_ITEM",     "_HOLE", "_DONE",  "HORIZON"};
    const char *name = slot_name_of(draft);
    bool found = false;
    for (const char *rest = name; *rest; rest++) {
        for (size_t i = 0; i < OB_COUNT(words); i++) {
            found = found || ob_starts_ignoring_case(rest, words[i]);
        }
    }
    return found;
}

/* Speeds, TombEngine's root motion and these commands each say how the object is to move. */
static bool says_how_it_moves(const ObClip *clip) {
    bool says = ob_get_int(clip->attributes, TOMB_ATTR_ROOT_FLAGS, 0) != 0;
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        says = says || OB_FIND_ATTRIBUTE(clip->attributes, *tomb_motion_names[i]);
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        int32_t operation = ob_get_int(clip->events.at[i].attributes, TOMB_ATTR_COMMAND, 0);
        says = says || operation == TOMB_SET_POSITION || operation == TOMB_JUMP ||
               operation == TOMB_KILL;
    }
    return says;
}

static bool stops_at_its_end(const ObClip *clip) {
    return !clip->loop && tomb_links_to(clip->attributes, clip) &&
           ob_get_int(clip->attributes, TOMB_ATTR_NEXT_FRAME, 0) >= tomb_last_tick(clip);
}

static bool swings_limbs(const Motion *motion) {
    const double ten_degrees = GLM_PI / 18;
    for (size_t i = motion->limbs; i < (motion->length + 1) * motion->limbs; i++) {
        size_t limb = i % motion->limbs;
        if (limb > 0 &&
            ob_angle_between(motion->rotations[limb], motion->rotations[i]) > ten_degrees) {
            return true;
        }
    }
    return false;
}

static double way_between(const Motion *motion, size_t from, size_t to) {
    return hypot(way_along(motion, 0, to) - way_along(motion, 0, from),
                 way_along(motion, 1, to) - way_along(motion, 1, from));
}

/* It goes some way, and is under way both as it starts and as it ends, unlike a dodge. */
static bool could_repeat(const Motion *motion, double height) {
    size_t length = motion->length;
    size_t part = (length + 4) / 5;
    double way = way_between(motion, 0, length);
    double slower = fmin(way_between(motion, 0, part), way_between(motion, length - part, length));
    return way > height / 4 && slower / (double)part > 0.4 * way / (double)length;
}

/* A walk swings limbs and ends as upright as it began, unlike a sliding door or a fall. */
static bool is_walk(const TombDraft *draft, const ObModel *shown, const ObClip *clip,
                    const Motion *motion) {
    ObPose first = ob_pose(draft->job, shown, clip, 0);
    ObPose last = ob_pose(draft->job, shown, clip, clip->seconds);
    double height = first.high[2] - first.low[2];
    vec3 ups[2];
    for (size_t i = 0; i < 2; i++) {
        glm_quat_rotatev(motion->rotations[i * motion->length * motion->limbs], GLM_ZUP, ups[i]);
    }
    bool can_go_on = OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_NEXT_ANIMATION) ||
                     could_repeat(motion, height);
    return can_go_on && swings_limbs(motion) && glm_vec3_dot(ups[0], ups[1]) > 0.8F &&
           fabs((double)last.high[2] - first.high[2]) <= height / 5;
}

/* Finds the gain with which the way, from the same start to the same end, is nearest to the root's.
 * It is 0 unless it halves what the keys are left with. */
static double best_gain(const Motion *motion, size_t axis) {
    double length = (double)motion->length;
    double pace = way_along(motion, axis, motion->length) / length;
    double along = 0;
    double bent = 0;
    double left = 0;
    for (size_t i = 1; i < motion->length; i++) {
        double bend = (double)i * ((double)i - length) / 2;
        double rest = way_along(motion, axis, i) - pace * (double)i;
        along += rest * bend;
        bent += bend * bend;
        left += rest * rest;
    }
    bool helps = left > least_way * length && along * along > 0.75 * bent * left;
    return helps ? along / bent : 0;
}

/* The classic engines round a speed down on each frame. */
static void store_speed(const TombDraft *draft, double pace, double gain, double *motion) {
    bool classic = draft->exporter->wad.game != TOMB_ENGINE;
    double whole = gain == 0 ? round(pace) : pace + 0.5;
    motion[0] = classic ? whole : pace;
    motion[1] = gain;
}

static TombTravel fitted(const TombDraft *draft, const ObClip *clip, const Motion *motion) {
    bool is_lara = ob_same_name(slot_name_of(draft), "LARA");
    int32_t turns =
        is_lara ? tomb_lara_heading(ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0)) : 0;
    TombTravel travel = {.makes_loop = !clip->loop && !OB_FIND_ATTRIBUTE(clip->attributes,
                                                                         TOMB_ATTR_NEXT_ANIMATION)};
    double length = travel.length = (double)motion->length;
    /* Her classic routine has no side speed. */
    size_t directions = is_lara && draft->exporter->wad.game != TOMB_ENGINE ? 1 : 2;
    for (size_t side = 0; side < directions; side++) {
        /* The model faces -Y, and its right is -X. */
        size_t heading = ((size_t)turns + side) % 4;
        size_t axis = 1 - heading % 2;
        double sign = heading < 2 ? -1 : 1;
        double way = way_along(motion, axis, motion->length);
        if (fabs(way) >= least_way) {
            travel.gain[axis] = clip->loop || travel.makes_loop ? 0 : best_gain(motion, axis);
            travel.pace[axis] = way / length - travel.gain[axis] * (length + 1) / 2;
            store_speed(draft, sign * travel.pace[axis], sign * travel.gain[axis],
                        &travel.motion[2 * side]);
        }
    }
    return travel;
}

void tomb_report_made_loop(ObJob *job, const ObClip *clip) {
    ob_warn_on(job, "made-loop", OB_CULPRIT(CLIP, clip->name),
               "clip \"%s\" travels and has no Next Animation, so it becomes a loop", clip->name);
}

static TombTravel travel_of(const TombDraft *draft, const ObModel *shown, const ObClip *clip) {
    int32_t choice = ob_get_int(clip->attributes, TOMB_ATTR_TRAVEL, TOMB_TRAVEL_AUTOMATIC);
    int32_t length = tomb_tick_of(clip->seconds);
    bool is_automatic = choice != TOMB_TRAVEL_AS_SPEED;
    if (choice == TOMB_TRAVEL_IN_KEYS || length < 1 || length > TOMB_LONGEST_CLIP ||
        clip->tracks.count == 0 || draft->rig.limbs.count == 0 ||
        (is_automatic &&
         (says_how_it_moves(clip) || stops_at_its_end(clip) || is_scenery(draft)))) {
        return (TombTravel){0};
    }
    Motion motion = motion_of(draft, clip, (size_t)length);
    TombTravel travel = fitted(draft, clip, &motion);
    bool travels =
        travel.pace[0] != 0 || travel.pace[1] != 0 || travel.gain[0] != 0 || travel.gain[1] != 0;
    if (!travels || (is_automatic && !clip->loop && !is_walk(draft, shown, clip, &motion))) {
        return (TombTravel){0};
    }
    if (travel.makes_loop) {
        tomb_report_made_loop(draft->job, clip);
    }
    return travel;
}

/* Returns whether a new clip leads to its own start, and ends in the pose that it began with. */
static bool ends_as_it_began(const TombDraft *draft, const ObClip *clip, bool *is_in_place) {
    const double half_a_degree = GLM_PI / 360;
    int32_t length = tomb_tick_of(clip->seconds);
    if (clip->loop || OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_STORED_KEYS) || length < 2 ||
        clip->tracks.count == 0 || !tomb_links_to(clip->attributes, clip) ||
        tomb_old_animation(draft, clip) ||
        ob_get_int(clip->attributes, TOMB_ATTR_NEXT_FRAME, 0) != 0) {
        return false;
    }
    size_t limbs = draft->rig.limbs.count;
    vec3 offsets[2] = {{0}};
    Motion ends = {1, limbs, offsets, ob_scratch(draft->job, 2, limbs * sizeof(versor))};
    bool was_quiet = draft->job->quiet;
    draft->job->quiet = true;
    tomb_sample_rig(draft->job, &draft->rig, clip, (ObDoubles){(double[]){0, clip->seconds}, 2},
                    ends.offsets, ends.rotations);
    draft->job->quiet = was_quiet;
    bool same = fabs(way_along(&ends, 2, 1)) < 1;
    for (size_t i = 0; i < limbs; i++) {
        same =
            same && ob_angle_between(ends.rotations[i], ends.rotations[limbs + i]) < half_a_degree;
    }
    *is_in_place = way_between(&ends, 0, 1) < 1;
    return same;
}

TombTravel tomb_travel_of(const TombDraft *draft, const ObModel *shown, const ObClip *clip) {
    bool is_in_place = false;
    if (!ends_as_it_began(draft, clip, &is_in_place)) {
        return travel_of(draft, shown, clip);
    }
    ObClip looped = *clip;
    looped.loop = true;
    TombTravel travel = travel_of(draft, shown, &looped);
    travel.makes_loop = is_in_place || travel.length > 0;
    return travel;
}

void tomb_travel_at(const TombTravel *travel, double frame, float *offset) {
    frame = fmin(frame, travel->length);
    for (size_t axis = 0; axis < 2; axis++) {
        offset[axis] = (float)(frame * (travel->pace[axis] + travel->gain[axis] * (frame + 1) / 2));
    }
    offset[2] = 0;
}
