#include "anim/sample.h"
#include "base/text.h"
#include "formats/tomb/angles.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/box_layout.h"
#include "formats/tomb/to_document.h"

const ObFloatsName *const tomb_motion_names[TOMB_MOTIONS] = {
    &TOMB_ATTR_SPEED, &TOMB_ATTR_ACCELERATION, &TOMB_ATTR_SIDE_SPEED, &TOMB_ATTR_SIDE_ACCELERATION};

static double seconds_of(double ticks) {
    return ticks / TOMB_TICKS;
}

static bool ever_rotates(const TombAnimation *animation, size_t bone) {
    for (size_t i = 0; i < animation->keys.count; i++) {
        const TombKey *key = &animation->keys.at[i];
        const float *degrees = bone < key->angles.count ? key->angles.at[bone].degrees : NULL;
        if (degrees && (degrees[0] != 0 || degrees[1] != 0 || degrees[2] != 0)) {
            return true;
        }
    }
    return false;
}

static void add_tracks(ObJob *job, const TombAnimation *animation, size_t bones, ObClip *clip) {
    size_t count = animation->keys.count;
    size_t angles = 0;
    ObTrack track = ob_empty_track(OB_TRANSLATION, 0);
    OB_NEW(job, track.times, count);
    OB_NEW(job, track.values, 3 * count);
    for (size_t i = 0; i < count; i++) {
        track.times.at[i] = seconds_of((double)i * OB_MAX(animation->rate, 1));
        tomb_swap_axes(animation->keys.at[i].offset, &track.values.at[3 * i]);
        angles = OB_MAX(angles, animation->keys.at[i].angles.count);
    }
    OB_PUSH(job, clip->tracks, track);
    for (size_t bone = 0; bone < OB_MIN(bones, angles); bone++) {
        if (!ever_rotates(animation, bone)) {
            continue;
        }
        track = (ObTrack){OB_ROTATION, (int32_t)bone, 0, "", OB_SLERP, 4, track.times, {0}};
        OB_NEW(job, track.values, 4 * count);
        for (size_t i = 0; i < count; i++) {
            const TombKey *key = &animation->keys.at[i];
            tomb_rotation_of(bone < key->angles.count ? &key->angles.at[bone] : &(TombAngle){0},
                             &track.values.at[4 * i]);
        }
        ob_align_signs(track.values.at, count);
        OB_PUSH(job, clip->tracks, track);
    }
}

/* Keeps the keys' boxes, for where there are no meshes to compute them from. */
static void add_boxes(ObJob *job, const TombAnimation *animation, ObClip *clip) {
    TombBox *boxes = ob_alloc(job, animation->keys.count, sizeof *boxes);
    for (size_t i = 0; i < animation->keys.count; i++) {
        boxes[i] = animation->keys.at[i].box;
    }
    ob_add_bytes(job, &clip->attributes, TOMB_ATTR_BOXES,
                 (ObBytes){(uint8_t *)boxes, animation->keys.count * sizeof *boxes});
}

static void add_link(ObJob *job, ObAttributes *attributes, TombLink link) {
    ob_add_int(job, attributes, TOMB_ATTR_NEXT_ANIMATION, link.animation);
    ob_add_int(job, attributes, TOMB_ATTR_NEXT_FRAME, link.frame);
}

static void add_blend(ObJob *job, ObAttributes *attributes, const TombBlend *blend) {
    if (blend->frames != 0) {
        ob_add_int(job, attributes, TOMB_ATTR_BLEND_FRAMES, blend->frames);
    }
    if (blend->curved) {
        double numbers[TOMB_CURVE_NUMBERS];
        for (size_t i = 0; i < TOMB_CURVE_NUMBERS; i++) {
            numbers[i] = blend->points[i];
        }
        ob_add_floats(job, attributes, TOMB_ATTR_BLEND_CURVE, numbers, TOMB_CURVE_NUMBERS);
    }
}

/* Builders empty the boxes of what Lara is to pass through. */
static bool has_only_empty_boxes(const ObModel *model, const TombAnimation *animation) {
    bool empty = false;
    for (size_t i = 0; animation->keys.count > 0 && i < model->meshes.count; i++) {
        empty = empty || ob_face_count(&model->meshes.at[i]) > 0;
    }
    for (size_t i = 0; empty && i < 3 * animation->keys.count; i++) {
        const TombBox *box = &animation->keys.at[i / 3].box;
        empty = box->low[i % 3] == 0 && box->high[i % 3] == 0;
    }
    return empty;
}

/* Adds an event for each dispatch, which lasts as long as its window. A change without any gets one
 * too. */
static void add_change(ObJob *job, const TombChange *change, int32_t index, ObClip *clip) {
    for (size_t i = 0; i < OB_MAX(change->dispatches.count, 1); i++) {
        ObEvent event = {.name = ob_print(job, "goal %d", change->goal), .duration = clip->seconds};
        ob_add_int(job, &event.attributes, TOMB_ATTR_GOAL, change->goal);
        ob_add_ints(job, &event.attributes, TOMB_ATTR_ORIGIN, (int32_t[]){index, (int32_t)i}, 2);
        if (change->dispatches.count > 0) {
            const TombDispatch *dispatch = &change->dispatches.at[i];
            double length = (double)dispatch->high - dispatch->low;
            event.time = seconds_of(dispatch->low);
            event.duration = seconds_of(OB_MAX(length, 0));
            add_link(job, &event.attributes, dispatch->next);
            add_blend(job, &event.attributes, &dispatch->blend);
            if (dispatch->has_span) {
                ob_add_int(job, &event.attributes, TOMB_ATTR_NEXT_SPAN, dispatch->span);
            }
            if (length < 0) {
                ob_add_int(job, &event.attributes, TOMB_ATTR_BACKWARDS,
                           tomb_round(-length, 0, INT32_MAX));
            }
        }
        OB_PUSH(job, clip->events, event);
    }
}

/* One that runs at the end lasts the whole clip, so that no edit of the timing parts them. */
static void add_command(ObJob *job, const TombCommand *command, int32_t index, ObClip *clip) {
    static const char *const names[] = {"command", "set position", "jump",   "free hands",
                                        "kill",    "sound",        "effect", "no blend"};
    int32_t operation = command->operation;
    bool timed = tomb_has_frame(operation);
    ObEvent event = {names[ob_in_range(operation, OB_COUNT(names)) ? operation : 0],
                     timed ? seconds_of(command->operands[0]) : 0,
                     timed ? 0 : clip->seconds,
                     {0}};
    if (tomb_has_condition(operation)) {
        event.name = ob_print(job, "%s %d", event.name, command->operands[1]);
    }
    ob_add_int(job, &event.attributes, TOMB_ATTR_COMMAND, operation);
    ob_add_ints(job, &event.attributes, TOMB_ATTR_OPERANDS, &command->operands[timed],
                3 - (size_t)timed);
    ob_add_int(job, &event.attributes, TOMB_ATTR_ORIGIN, index);
    OB_PUSH(job, clip->events, event);
}

ObClip tomb_clip_to_document(ObJob *job, const ObModel *model, const TombAnimation *animation,
                             int32_t number) {
    int32_t rate = OB_MAX(animation->rate, 1);
    int32_t last = tomb_played_last_frame(animation->last_frame, animation->keys.count, rate);
    ObClip clip = {.name = animation->name, .origin = number, .rate = (double)TOMB_TICKS / rate};
    if (!clip.name || !*clip.name) {
        clip.name = ob_print(job, "%s_%03d", model->name, number);
    }
    /* A loop ends where it starts again, one tick after its last frame. */
    bool knows_its_number = ob_get_int(model->attributes, TOMB_ATTR_RELATIVE_LINKS, 1);
    clip.loop = knows_its_number && animation->next.animation == number &&
                animation->next.frame == 0 && last > 0;
    clip.seconds = seconds_of((double)last + clip.loop);
    if (animation->keys.count > 0 && model->nodes.count > 0) {
        add_tracks(job, animation, model->nodes.count, &clip);
    }
    ob_add_int(job, &clip.attributes, TOMB_ATTR_STATE, animation->state);
    add_link(job, &clip.attributes, animation->next);
    add_blend(job, &clip.attributes, &animation->blend);
    if (animation->root_flags != 0) {
        ob_add_int(job, &clip.attributes, TOMB_ATTR_ROOT_FLAGS, animation->root_flags);
    }
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        ob_add_floats(job, &clip.attributes, *tomb_motion_names[i], &animation->motion[i], 1);
    }
    ob_add_ints(job, &clip.attributes, TOMB_ATTR_STORED_KEYS,
                (int32_t[]){(int32_t)animation->keys.count, OB_MAX(animation->last_frame, 0), rate},
                3);
    if (model->meshes.count == 0 && animation->keys.count > 0) {
        add_boxes(job, animation, &clip);
    } else if (has_only_empty_boxes(model, animation)) {
        ob_add_int(job, &clip.attributes, TOMB_ATTR_NO_BOXES, 1);
    } else if (animation->keys.count > 0) {
        tomb_add_box_layout(job, model, animation, &clip);
    }
    for (size_t i = 0; i < animation->changes.count; i++) {
        add_change(job, &animation->changes.at[i], (int32_t)i, &clip);
    }
    for (size_t i = 0; i < animation->commands.count; i++) {
        add_command(job, &animation->commands.at[i], (int32_t)i, &clip);
    }
    return clip;
}
