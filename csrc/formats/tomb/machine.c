#include "formats/tomb/machine.h"

#include <math.h>

#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/to_document.h"

/* This effect makes an object face the other way. */
enum { TURN_ROUND = 0 };

/* The fall speed gains GRAVITY each tick until it reaches SLOW_GAIN_FROM, and then 1. Lara's states
 * change at the other speeds. */
enum { GRAVITY = 6, SLOW_GAIN_FROM = 128, FREE_FALL_FROM = 132, DEADLY_FROM = 154 };

/* These are states of Lara's, and the animation that ends a free fall. */
enum {
    RUN = 1,
    STOP = 2,
    JUMP_FORWARD = 3,
    TURN_RIGHT = 6,
    TURN_LEFT = 7,
    DEATH = 8,
    FREE_FALL = 9,
    HARD_LANDING = 24
};

int32_t tomb_tick_of(double seconds) {
    return tomb_round(seconds * TOMB_TICKS, -TOMB_FARTHEST, TOMB_FARTHEST);
}

int32_t tomb_last_tick(const ObClip *clip) {
    int32_t last = tomb_tick_of(clip->seconds) - clip->loop;
    return OB_MAX(last, 0);
}

int32_t tomb_number_of(const ObClip *clip) {
    return ob_get_int(clip->attributes, OB_ATTR_NUMBER, clip->origin);
}

bool tomb_links_to(ObAttributes link, const ObClip *clip) {
    int32_t number = tomb_number_of(clip);
    return number >= 0 && ob_get_int(link, TOMB_ATTR_NEXT_ANIMATION, OB_NONE) == number &&
           !ob_get_int(link, TOMB_ATTR_REMOVED, 0);
}

void tomb_set_int(ObJob *job, ObAttributes *list, ObIntsName name, int32_t value) {
    ob_set_ints(job, list, name, (ObInts){ob_clone(job, &value, 1, sizeof value), 1});
}

int32_t tomb_link_target(const ObModel *model, ObAttributes attributes) {
    int32_t number = ob_get_int(attributes, TOMB_ATTR_NEXT_ANIMATION, OB_NONE);
    if (number < 0 || ob_get_int(attributes, TOMB_ATTR_REMOVED, 0)) {
        return OB_NONE;
    }
    if (ob_in_range(number, model->clips.count) &&
        tomb_number_of(&model->clips.at[number]) == number) {
        return number;
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (tomb_number_of(&model->clips.at[i]) == number) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

bool tomb_window_of(const ObEvent *event, TombWindow *window) {
    double backwards = ob_get_int(event->attributes, TOMB_ATTR_BACKWARDS, 0) / (double)TOMB_TICKS;
    *window =
        (TombWindow){ob_get_int(event->attributes, TOMB_ATTR_GOAL, 0), tomb_tick_of(event->time),
                     tomb_tick_of(event->time + event->duration - backwards)};
    return OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_GOAL) &&
           OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_NEXT_ANIMATION);
}

/* Without a link a loop starts again, and any other clip holds. */
static void follow_link(const ObModel *model, ObAttributes attributes, ObTick *tick) {
    const ObClip *clip = &model->clips.at[tick->clip];
    int32_t target = tomb_link_target(model, attributes);
    int32_t frame = target != OB_NONE ? ob_get_int(attributes, TOMB_ATTR_NEXT_FRAME, 0)
                    : clip->loop      ? 0
                                      : tomb_last_tick(clip);
    tick->frame = OB_MIN(OB_MAX(frame, 0), TOMB_FARTHEST);
    tick->clip = target != OB_NONE ? target : tick->clip;
}

/* Moves the model by an offset in a .wad's axes, rotated by the heading. */
static void move(ObTick *tick, double right, double down, double forward) {
    double sign = tick->turned ? -1 : 1;
    tick->position[0] -= (float)(sign * right);
    tick->position[1] -= (float)(sign * forward);
    tick->position[2] -= (float)down;
}

static void run_commands(const ObClip *clip, bool at_end, ObTick *tick) {
    for (const ObEvent *event = clip->events.at; event < clip->events.at + clip->events.count;
         event++) {
        int32_t operation = ob_get_int(event->attributes, TOMB_ATTR_COMMAND, 0);
        ObInts operands = ob_get_ints(event->attributes, TOMB_ATTR_OPERANDS);
        if (at_end && operation == TOMB_SET_POSITION && operands.count == 3) {
            move(tick, operands.at[0], operands.at[1], operands.at[2]);
        } else if (at_end && operation == TOMB_JUMP && operands.count >= 2) {
            tick->floor = tick->airborne ? tick->floor : tick->position[2];
            tick->airborne = true;
            tick->fall_speed = (float)operands.at[0];
            tick->speed = (float)operands.at[1];
        } else if (!at_end && operation == TOMB_EFFECT && operands.count > 0 &&
                   operands.at[0] == TURN_ROUND && tomb_tick_of(event->time) == tick->frame) {
            tick->turned = !tick->turned;
        }
    }
}

static bool is_lara(const ObModel *model) {
    return ob_get_int(model->attributes, TOMB_ATTR_SLOT, OB_NONE) == 0;
}

static bool is_for_tomb_engine(const ObModel *model) {
    return ob_get_int(model->attributes, TOMB_ATTR_GAME, 0) == TOMB_ENGINE;
}

static bool is_classic_lara(const ObModel *model) {
    return is_lara(model) && !is_for_tomb_engine(model);
}

/* The classic engines move by whole units. */
static float speed_at(const ObModel *model, const ObClip *clip, size_t first, int32_t frame) {
    ObDoubles speed = ob_get_floats(clip->attributes, *tomb_motion_names[first]);
    ObDoubles gain = ob_get_floats(clip->attributes, *tomb_motion_names[first + 1]);
    double sum = (speed.count > 0 ? speed.at[0] : 0) + (gain.count > 0 ? gain.at[0] : 0) * frame;
    return (float)fmin(fmax(is_for_tomb_engine(model) ? sum : floor(sum), INT16_MIN), INT16_MAX);
}

/* She steps, jumps, shimmies, swims and swings sideways in the first and the last of these rows,
 * which are mirror images. */
static const int8_t heading_states[3][8] = {
    {21, 26, 31, 49, 78}, {5, 16, 23, 25, 29, 32, 47, 86}, {22, 27, 30, 48, 77}};

int32_t tomb_lara_heading(int32_t state) {
    for (int32_t turns = 1; state > 0 && turns <= 3; turns++) {
        for (size_t i = 0; i < OB_COUNT(*heading_states); i++) {
            if (heading_states[turns - 1][i] == state) {
                return turns;
            }
        }
    }
    return 0;
}

int32_t tomb_mirrored_state(const ObModel *model, int32_t state) {
    for (size_t i = 0; is_lara(model) && state > 0 && i < OB_COUNT(*heading_states); i++) {
        if (heading_states[0][i] == state || heading_states[2][i] == state) {
            return heading_states[0][i] + heading_states[2][i] - state;
        }
    }
    bool turns = is_lara(model) && (state == TURN_RIGHT || state == TURN_LEFT);
    return turns ? TURN_RIGHT + TURN_LEFT - state : state;
}

/* TombEngine maps the frame within the window onto a range of the next animation's. */
static void map_frame(const ObModel *model, const ObEvent *event, TombWindow window, int32_t frame,
                      ObTick *tick) {
    bool may_map = ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_ENGINE) == TOMB_ENGINE;
    if (may_map && window.high > window.low) {
        double share = ((double)frame - window.low) / ((double)window.high - window.low);
        double span = fmax(ob_get_int(event->attributes, TOMB_ATTR_NEXT_SPAN, 0), -tick->frame);
        tick->frame = tomb_round(tick->frame + share * span, 0, TOMB_FARTHEST);
    }
}

static void take_dispatch(const ObModel *model, int32_t goal, ObTick *tick) {
    const ObClip *clip = &model->clips.at[tick->clip];
    int32_t frame = tick->frame;
    for (size_t i = 0;
         goal != ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0) && i < clip->events.count; i++) {
        const ObEvent *event = &clip->events.at[i];
        TombWindow window;
        if (tomb_window_of(event, &window) && window.goal == goal && window.low <= frame &&
            frame <= window.high && tomb_link_target(model, event->attributes) != OB_NONE) {
            follow_link(model, event->attributes, tick);
            map_frame(model, event, window, frame, tick);
            return;
        }
    }
}

/* Lara's speed takes her the way that her state heads. */
static void turn_to_heading(const ObModel *model, int32_t state, double *right, double *forward) {
    for (int32_t turns = is_lara(model) ? tomb_lara_heading(state) : 0; turns > 0; turns--) {
        double old = *forward;
        *forward = -*right;
        *right = old;
    }
}

void tomb_ground_speed(const ObModel *model, const ObClip *clip, double *speed, double *gain) {
    double *results[] = {speed, gain};
    for (size_t i = 0; i < OB_COUNT(results); i++) {
        ObDoubles ahead = ob_get_floats(clip->attributes, *tomb_motion_names[TOMB_SPEED + i]);
        ObDoubles side = ob_get_floats(clip->attributes, *tomb_motion_names[TOMB_SIDE_SPEED + i]);
        double forward = ahead.count > 0 ? ahead.at[0] : 0;
        double right = side.count > 0 && !is_classic_lara(model) ? side.at[0] : 0;
        turn_to_heading(model, ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0), &right, &forward);
        results[i][0] = -right;
        results[i][1] = -forward;
        results[i][2] = 0;
    }
}

static void travel(const ObModel *model, const ObClip *clip, ObTick *tick) {
    double side = 0;
    if (tick->airborne) {
        /* Only she gains speed in the air. */
        tick->speed += is_classic_lara(model)
                           ? speed_at(model, clip, TOMB_SPEED, tick->frame) -
                                 speed_at(model, clip, TOMB_SPEED, tick->frame - 1)
                           : 0;
        tick->fall_speed += tick->fall_speed < SLOW_GAIN_FROM ? GRAVITY : 1;
    } else {
        tick->speed = speed_at(model, clip, TOMB_SPEED, tick->frame);
        side = is_classic_lara(model) ? 0 : speed_at(model, clip, TOMB_SIDE_SPEED, tick->frame);
    }
    double forward = tick->speed;
    turn_to_heading(model, tick->state, &side, &forward);
    move(tick, side, tick->airborne ? tick->fall_speed : 0, forward);
}

static void animate(const ObModel *model, int32_t goal, ObTick *tick) {
    tick->frame = OB_MIN(tick->frame, TOMB_FARTHEST) + 1;
    take_dispatch(model, goal, tick);
    const ObClip *clip = &model->clips.at[tick->clip];
    if (tick->frame > tomb_last_tick(clip)) {
        run_commands(clip, true, tick);
        follow_link(model, clip->attributes, tick);
        clip = &model->clips.at[tick->clip];
    }
    run_commands(clip, false, tick);
    tick->state = ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0);
    travel(model, clip, tick);
}

/* Returns the state that Lara's own code asks for, while the player wants `goal`. */
static int32_t goal_of_lara(int32_t goal, int32_t state, const ObTick *tick) {
    if (!tick->airborne) {
        return tick->landing_goal != 0 ? tick->landing_goal : goal;
    }
    if (tick->fall_speed >= FREE_FALL_FROM) {
        return FREE_FALL;
    }
    /* The game asks for these two only once she is down. */
    return goal == RUN || goal == STOP ? state : goal;
}

static void land_lara(const ObModel *model, int32_t goal, float fall_speed, ObTick *tick) {
    bool runs_on = tick->state == JUMP_FORWARD && goal == RUN;
    tick->landing_goal = fall_speed >= DEADLY_FROM ? DEATH : runs_on ? RUN : STOP;
    if (tick->state == FREE_FALL && tick->landing_goal == STOP &&
        model->clips.count > HARD_LANDING) {
        tick->clip = HARD_LANDING;
        tick->frame = 0;
        tick->state = STOP;
    } else if (tick->state == JUMP_FORWARD && !is_for_tomb_engine(model)) {
        /* The classic engine takes a second step at once. */
        animate(model, tick->landing_goal, tick);
    }
}

void tomb_step(ObJob *job, const ObModel *model, int32_t goal, ObTick *tick) {
    (void)job;
    int32_t state = ob_get_int(model->clips.at[tick->clip].attributes, TOMB_ATTR_STATE, 0);
    /* A landing's goal lasts while she is still in the state that she came down in. */
    tick->landing_goal = state == tick->state ? tick->landing_goal : 0;
    if (is_lara(model) && tick->airborne && state == FREE_FALL) {
        tick->speed = truncf(tick->speed * 95 / 100);
    }
    animate(model, is_lara(model) ? goal_of_lara(goal, state, tick) : goal, tick);
    if (tick->airborne && tick->fall_speed > 0 && tick->position[2] <= tick->floor) {
        float fall_speed = tick->fall_speed;
        tick->airborne = false;
        tick->fall_speed = 0;
        tick->position[2] = tick->floor;
        state = tick->state;
        if (is_lara(model)) {
            land_lara(model, goal, fall_speed, tick);
        }
    }
    tick->landing_goal = state == tick->state ? tick->landing_goal : 0;
}

static const char *quotable(ObJob *job, const char *name) {
    char *text = ob_clone(job, name, strlen(name) + 1, 1);
    for (char *letter = text; *letter; letter++) {
        *letter =
            (char)((uint8_t)*letter < ' ' || *letter == '"' || *letter == '\\' ? '_' : *letter);
    }
    return text;
}

void tomb_put_graph(ObBuffer *out, const ObModel *model) {
    ObJob *job = out->job;
    ob_put_text(
        out, ob_print(job, "digraph \"%s\" {\n  node [shape=box];\n", quotable(job, model->name)));
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        int32_t next = tomb_link_target(model, clip->attributes);
        ob_put_text(out, ob_print(job, "  %zu [label=\"%zu: %s\\nstate %d\"];\n", i, i,
                                  quotable(job, clip->name),
                                  ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0)));
        ob_put_text(out,
                    next == OB_NONE ? "" : ob_print(job, "  %zu -> %d [style=bold];\n", i, next));
        for (const ObEvent *event = clip->events.at; event < clip->events.at + clip->events.count;
             event++) {
            TombWindow window;
            next = tomb_window_of(event, &window) ? tomb_link_target(model, event->attributes)
                                                  : OB_NONE;
            if (next != OB_NONE) {
                ob_put_text(
                    out, ob_print(job, "  %zu -> %d [style=dashed, label=\"goal %d\\n%d-%d\"];\n",
                                  i, next, window.goal, window.low, window.high));
            }
        }
    }
    ob_put_text(out, "}\n");
}
