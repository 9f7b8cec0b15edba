/* Describes the state machine in seconds and metres, with clips by their names. */
#include "base/numbers.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/new_motion.h"
#include "formats/tomb/remaster.h"
#include "formats/tomb/to_document.h"

static double seconds_of(double ticks) {
    return ticks / TOMB_TICKS;
}

/* A link whose clip is not in the file has only that clip's number. */
static void describe_link(const ObModel *model, ObAttributes attributes, ObJson *owner) {
    if (!OB_FIND_ATTRIBUTE(attributes, TOMB_ATTR_NEXT_ANIMATION) ||
        ob_get_int(attributes, TOMB_ATTR_REMOVED, 0)) {
        return;
    }
    ObJson *json = ob_json_object(owner, "next");
    int32_t target = tomb_link_target(model, attributes);
    if (target != OB_NONE) {
        ob_json_text(json, "clip", model->clips.at[target].name);
    }
    ob_json_int(json, "number", ob_get_int(attributes, TOMB_ATTR_NEXT_ANIMATION, 0));
    ob_json_float(json, "time", seconds_of(ob_get_int(attributes, TOMB_ATTR_NEXT_FRAME, 0)));
    if (ob_get_int(attributes, TOMB_ATTR_BLEND_FRAMES, 0) > 0) {
        ob_json_float(json, "blend", seconds_of(ob_get_int(attributes, TOMB_ATTR_BLEND_FRAMES, 0)));
    }
}

/* Operands are in a .wad's axes: to the right, down and forward. */
static void describe_command(const ObRemaster *remaster, const ObClip *clip, ObEvent event,
                             ObJson *extras) {
    int32_t operation = ob_get_int(event.attributes, TOMB_ATTR_COMMAND, 0);
    ObInts operands = ob_get_ints(event.attributes, TOMB_ATTR_OPERANDS);
    if (operation != 0 && !tomb_has_frame(operation)) {
        event.time = OB_MAX(clip->seconds, 0);
        event.duration = 0;
    }
    ObJson *json = ob_extra_event(extras, &event);
    if (tomb_has_condition(operation) && operands.count >= 2) {
        ob_json_int(json, operation == TOMB_SOUND ? "sound" : "effect", operands.at[0]);
        ob_json_int(json, "condition", operands.at[1]);
    } else if (operation == TOMB_SET_POSITION && operands.count == 3) {
        ob_extra_vector(
            remaster, json, "offset",
            (double[]){-(double)operands.at[0], -(double)operands.at[2], -(double)operands.at[1]});
    } else if (operation == TOMB_JUMP && operands.count >= 2) {
        ob_extra_vector(remaster, json, "velocity",
                        (double[]){0, -(double)operands.at[1] * TOMB_TICKS,
                                   -(double)operands.at[0] * TOMB_TICKS});
    }
}

/* In tick f the game moves the model by the speed plus f times the acceleration. */
static void describe_speed(ObRemaster *remaster, size_t index) {
    enum { MOST_KEYS = 1024 };
    const ObClip *clip = &remaster->model.clips.at[index];
    double speed[3];
    double gain[3];
    tomb_speed_of(&remaster->model, clip, speed, gain);
    bool accelerates = gain[0] != 0 || gain[1] != 0;
    if (!accelerates && speed[0] == 0 && speed[1] == 0) {
        return;
    }
    if (!ob_get_int(remaster->request->options, OB_OPT_ROOT_MOTION, 0)) {
        ObJson *json = ob_json_object(remaster->clip_extras.at[index], "root_motion");
        ob_extra_vector(remaster, json, "velocity", speed);
        ob_extra_vector(remaster, json, "acceleration", gain);
        return;
    }
    int32_t steps = accelerates ? OB_MIN(OB_MAX(tomb_tick_of(clip->seconds), 1), MOST_KEYS) : 1;
    ObDoubles times = {0};
    ObFloats offsets = {0};
    for (int32_t step = 0; step <= steps; step++) {
        double time = OB_MAX(clip->seconds, 0) * step / steps;
        OB_PUSH(remaster->job, times, time);
        for (size_t axis = 0; axis < 3; axis++) {
            OB_PUSH(remaster->job, offsets,
                    ob_to_float((speed[axis] + gain[axis] * time / 2) * time));
        }
    }
    ob_key_root_motion(remaster, index, times, offsets);
}

void tomb_remaster_clip(ObRemaster *remaster, size_t index) {
    ObClip *clip = &remaster->model.clips.at[index];
    ObJson *extras = remaster->clip_extras.at[index];
    if (tomb_number_of(clip) != OB_NONE) {
        ob_json_int(extras, "number", tomb_number_of(clip));
    }
    ob_extra_attribute(extras, OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_STATE));
    describe_link(&remaster->model, clip->attributes, extras);
    for (const ObEvent *event = clip->events.at; event < clip->events.at + clip->events.count;
         event++) {
        TombWindow window;
        if (tomb_window_of(event, &window)) {
            ObJson *json = ob_json_object(ob_json_list(extras, "state_changes"), NULL);
            ob_json_int(json, "goal", window.goal);
            ob_json_float(json, "start", seconds_of(window.low));
            ob_json_float(json, "end", seconds_of(window.high));
            describe_link(&remaster->model, event->attributes, json);
        } else if (!OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_GOAL) &&
                   !OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_BOX_EDIT)) {
            describe_command(remaster, clip, *event, extras);
        }
    }
    clip->events.count = 0;
    describe_speed(remaster, index);
}
