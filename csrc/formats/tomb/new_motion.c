#include "formats/tomb/new_motion.h"

#include <math.h>

#include "base/numbers.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/key_boxes.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/to_document.h"
#include "formats/tomb/travel.h"

/* An effect has one of these conditions if it is for a foot. */
enum { LEFT_FOOT = 1, RIGHT_FOOT = 2 };

void tomb_speed_of(const ObModel *model, const ObClip *clip, double *speed, double *gain) {
    tomb_ground_speed(model, clip, speed, gain);
    for (size_t axis = 0; axis < 3; axis++) {
        speed[axis] = (speed[axis] + gain[axis] / 2) * TOMB_TICKS;
        gain[axis] *= TOMB_TICKS * TOMB_TICKS;
    }
}

static void set_number(ObJob *job, ObAttributes *list, ObFloatsName name, double value) {
    ob_set_floats(job, list, name, (ObDoubles){ob_clone(job, &value, 1, sizeof value), 1});
}

static int32_t command_of(const ObEvent *event) {
    return ob_get_int(event->attributes, TOMB_ATTR_COMMAND, 0);
}

/* Another moveable's commands come along, but its state changes and boxes mean nothing here. */
static void keep_commands(ObJob *job, ObClip *clip) {
    ObEvents all = clip->events;
    clip->events = (ObEvents){0};
    for (size_t i = 0; i < all.count; i++) {
        ObEvent event = all.at[i];
        if (command_of(&event) != 0) {
            event.duration = tomb_has_frame(command_of(&event)) ? 0 : clip->seconds;
            tomb_set_int(job, &event.attributes, TOMB_ATTR_ORIGIN, OB_NONE);
        }
        if (command_of(&event) != 0 || event.attributes.count == 0) {
            OB_PUSH(job, clip->events, event);
        }
    }
}

/* Returns the clip in which the model waits, which of those that stay where they are and repeat has
 * the most ways out. Failing that it is the first, and NULL if there is none. */
static const ObClip *waiting_clip(const ObModel *model) {
    const ObClip *found = model->clips.count > 0 ? model->clips.at : NULL;
    size_t most = 0;
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        double speed[3];
        double gain[3];
        tomb_ground_speed(model, clip, speed, gain);
        size_t ways = 1;
        for (size_t k = 0; k < clip->events.count; k++) {
            ways += OB_FIND_ATTRIBUTE(clip->events.at[k].attributes, TOMB_ATTR_GOAL) != NULL;
        }
        if (speed[0] == 0 && speed[1] == 0 && tomb_links_to(clip->attributes, clip) &&
            ways > most) {
            found = clip;
            most = ways;
        }
    }
    return found;
}

/* A clip with a speed that held its last frame would slide on for ever. */
static void lead_on(ObJob *job, const ObModel *model, ObClip *clip) {
    const ObClip *next = waiting_clip(model);
    if (next && tomb_number_of(next) != OB_NONE) {
        tomb_set_int(job, &clip->attributes, TOMB_ATTR_NEXT_ANIMATION, tomb_number_of(next));
        tomb_set_int(job, &clip->attributes, TOMB_ATTR_NEXT_FRAME, 0);
        ob_note(job, "leads-to-standing", OB_CULPRIT(CLIP, clip->name),
                "\"%s\" travels and is no loop, so its Next Animation is \"%s\"", clip->name,
                next->name);
    } else {
        clip->loop = true;
        tomb_report_made_loop(job, clip);
    }
}

static void add_set_position(ObJob *job, ObClip *clip, const float *way) {
    int32_t operands[] = {tomb_round(-way[0], INT16_MIN, INT16_MAX), 0,
                          tomb_round(-way[1], INT16_MIN, INT16_MAX)};
    ObEvent event = {"set position", .duration = clip->seconds};
    ob_add_int(job, &event.attributes, TOMB_ATTR_COMMAND, TOMB_SET_POSITION);
    ob_add_ints(job, &event.attributes, TOMB_ATTR_OPERANDS, operands, 3);
    OB_APPEND(job, clip->events, event);
}

/* Sets the speeds that come nearest to the way, and leaves in `way` how far they go. */
static void set_speeds(ObJob *job, const ObModel *model, ObClip *clip, float *way) {
    double ticks = fmax(tomb_tick_of(clip->seconds), 1);
    bool is_classic = ob_get_int(model->attributes, TOMB_ATTR_GAME, 0) != TOMB_ENGINE;
    double reached[2] = {0};
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        set_number(job, &clip->attributes, *tomb_motion_names[i], 0);
    }
    for (size_t i = TOMB_SPEED; i <= TOMB_SIDE_SPEED; i += TOMB_SIDE_SPEED) {
        /* Where a speed of 1 leads depends on the model and the state, and may be nowhere. */
        ObClip probe = {.origin = OB_NONE};
        ob_add_int(job, &probe.attributes, TOMB_ATTR_STATE,
                   ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0));
        set_number(job, &probe.attributes, *tomb_motion_names[i], 1);
        double heading[3];
        double gain[3];
        tomb_ground_speed(model, &probe, heading, gain);
        double speed = (heading[0] * way[0] + heading[1] * way[1]) / ticks;
        speed = (is_classic ? round(speed) : round(100 * speed) / 100) + 0.0;
        set_number(job, &clip->attributes, *tomb_motion_names[i], speed);
        reached[0] += heading[0] * speed * ticks;
        reached[1] += heading[1] * speed * ticks;
    }
    way[0] = ob_to_float(reached[0]);
    way[1] = ob_to_float(reached[1]);
}

bool tomb_take_travel(ObJob *job, const ObModel *model, ObClip *clip, float *way) {
    if (!OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_STATE)) {
        keep_commands(job, clip);
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        if (command_of(&clip->events.at[i]) == TOMB_SET_POSITION) {
            way[0] = way[1] = 0;
        }
    }
    float rest[] = {way[0], way[1]};
    set_speeds(job, model, clip, way);
    rest[0] -= way[0];
    rest[1] -= way[1];
    /* Lara has no side speed in the classic engines. There the keys carry her, and the object
     * follows at the end. Less than a unit a tick is only rounding. */
    bool needs_command = hypotf(rest[0], rest[1]) > (float)OB_MAX(tomb_tick_of(clip->seconds), 8);
    if (needs_command) {
        add_set_position(job, clip, rest);
    }
    bool has_link = clip->loop || OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_NEXT_ANIMATION);
    if (!has_link && (needs_command || way[0] != 0 || way[1] != 0)) {
        lead_on(job, model, clip);
    }
    return needs_command;
}

static void mirror_event(ObJob *job, ObEvent *event) {
    ObInts operands = ob_get_ints(event->attributes, TOMB_ATTR_OPERANDS);
    if (operands.count >= 2) {
        OB_UNSHARE(job, operands);
        if (command_of(event) == TOMB_SET_POSITION) {
            operands.at[0] = tomb_round(-(double)operands.at[0], -INT32_MAX, INT32_MAX);
        } else if (command_of(event) == TOMB_EFFECT &&
                   (operands.at[1] == LEFT_FOOT || operands.at[1] == RIGHT_FOOT)) {
            operands.at[1] = LEFT_FOOT + RIGHT_FOOT - operands.at[1];
        }
        ob_set_ints(job, &event->attributes, TOMB_ATTR_OPERANDS, operands);
    }
    ObDoubles sides = ob_get_floats(event->attributes, TOMB_ATTR_BOX_SIDES);
    if (sides.count == 6) {
        /* A box that grows has its sides as lengths, and one that is set has them as places. */
        double sign =
            ob_get_int(event->attributes, TOMB_ATTR_BOX_EDIT, 0) == TOMB_BOX_GROW ? 1 : -1;
        double low = sides.at[0];
        OB_UNSHARE(job, sides);
        sides.at[0] = sign * sides.at[3];
        sides.at[3] = sign * low;
        ob_set_floats(job, &event->attributes, TOMB_ATTR_BOX_SIDES, sides);
    }
}

void tomb_mirror(ObJob *job, const ObModel *model, const int32_t *twins, ObClip *clip) {
    (void)twins;
    for (size_t i = TOMB_SIDE_SPEED; i < TOMB_MOTIONS; i++) {
        ObDoubles side = ob_get_floats(clip->attributes, *tomb_motion_names[i]);
        if (side.count > 0 && side.at[0] != 0) {
            set_number(job, &clip->attributes, *tomb_motion_names[i], -side.at[0]);
        }
    }
    int32_t state = ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0);
    if (tomb_mirrored_state(model, state) != state) {
        tomb_set_int(job, &clip->attributes, TOMB_ATTR_STATE, tomb_mirrored_state(model, state));
    }
    OB_UNSHARE(job, clip->events);
    for (size_t i = 0; i < clip->events.count; i++) {
        mirror_event(job, &clip->events.at[i]);
    }
}
