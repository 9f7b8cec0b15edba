#include "formats/tomb/machine.h"

#include <math.h>

#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/to_document.h"

/* This effect makes an object face the other way. */
enum { TURN_ROUND = 0 };

int32_t tomb_tick_of(double seconds) {
    return tomb_round(seconds * TOMB_TICKS, -TOMB_FARTHEST, TOMB_FARTHEST);
}

int32_t tomb_last_tick(const ObClip *clip) {
    int32_t last = tomb_tick_of(clip->seconds) - clip->loop;
    return OB_MAX(last, 0);
}

static int32_t number_of(const ObClip *clip) {
    return ob_get_int(clip->attributes, OB_ATTR_NUMBER, clip->origin);
}

int32_t tomb_link_target(const ObModel *model, ObAttributes attributes) {
    int32_t number = ob_get_int(attributes, TOMB_ATTR_NEXT_ANIMATION, OB_NONE);
    if (number < 0 || ob_get_int(attributes, TOMB_ATTR_REMOVED, 0)) {
        return OB_NONE;
    }
    if (ob_in_range(number, model->clips.count) && number_of(&model->clips.at[number]) == number) {
        return number;
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (number_of(&model->clips.at[i]) == number) {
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
        } else if (!at_end && operation == TOMB_EFFECT && operands.count > 0 &&
                   operands.at[0] == TURN_ROUND && tomb_tick_of(event->time) == tick->frame) {
            tick->turned = !tick->turned;
        }
    }
}

static double speed_at(const ObClip *clip, size_t first, int32_t frame) {
    ObDoubles speed = ob_get_floats(clip->attributes, *tomb_motion_names[first]);
    ObDoubles gain = ob_get_floats(clip->attributes, *tomb_motion_names[first + 1]);
    double sum = (speed.count > 0 ? speed.at[0] : 0) + (gain.count > 0 ? gain.at[0] : 0) * frame;
    return tomb_round(floor(sum), INT16_MIN, INT16_MAX);
}

void tomb_step(ObJob *job, const ObModel *model, int32_t goal, ObTick *tick) {
    (void)job;
    const ObClip *clip = &model->clips.at[tick->clip];
    tick->frame = OB_MIN(tick->frame, TOMB_FARTHEST) + 1;
    for (size_t i = 0;
         goal != ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0) && i < clip->events.count; i++) {
        TombWindow window;
        if (tomb_window_of(&clip->events.at[i], &window) && window.goal == goal &&
            window.low <= tick->frame && tick->frame <= window.high &&
            tomb_link_target(model, clip->events.at[i].attributes) != OB_NONE) {
            follow_link(model, clip->events.at[i].attributes, tick);
            break;
        }
    }
    clip = &model->clips.at[tick->clip];
    if (tick->frame > tomb_last_tick(clip)) {
        run_commands(clip, true, tick);
        follow_link(model, clip->attributes, tick);
        clip = &model->clips.at[tick->clip];
    }
    run_commands(clip, false, tick);
    tick->state = ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0);
    /* Lara's routine has no sideways speed. */
    bool is_lara = ob_get_int(model->attributes, TOMB_ATTR_SLOT, OB_NONE) == 0;
    move(tick, is_lara ? 0 : speed_at(clip, TOMB_SIDE_SPEED, tick->frame), 0,
         speed_at(clip, TOMB_SPEED, tick->frame));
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
