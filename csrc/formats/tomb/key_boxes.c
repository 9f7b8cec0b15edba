#include "formats/tomb/key_boxes.h"

#include "anim/pose.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/timing.h"

typedef struct {
    ObJob *job;
    const ObModel *shown;
    const ObClip *clip;
    const TombTravel *travel;
} Fitter;

static TombBox fitted_box(const Fitter *fitter, double frame) {
    ObJobMark mark = ob_mark(fitter->job);
    ObClip once = *fitter->clip;
    once.loop = false;
    /* The last key may lie past the end. */
    once.seconds = fmax(once.seconds, frame / TOMB_TICKS);
    ObPose pose = ob_pose(fitter->job, fitter->shown, &once, frame / TOMB_TICKS);
    ob_rewind(fitter->job, mark);
    vec3 gone;
    TombBox box;
    tomb_travel_at(fitter->travel, frame, gone);
    glm_vec3_sub(pose.low, gone, box.low);
    glm_vec3_sub(pose.high, gone, box.high);
    return tomb_swapped_box(box);
}

static bool is_empty(const TombBox *box) {
    return glm_vec3_eq((float *)box->low, 0) && glm_vec3_eq((float *)box->high, 0);
}

/* A box that is shrunk to nothing along an axis stays flat there, and an empty one stays empty. */
static TombBox with_sides(ObJob *job, TombBox old, ObDoubles sides, bool grows) {
    if (sides.count != 6 || (grows && is_empty(&old))) {
        return old;
    }
    TombBox box = grows ? tomb_swapped_box(old) : (TombBox){0};
    for (size_t axis = 0; axis < 3; axis++) {
        float low = tomb_in_reach(job, box.low[axis] + (grows ? -1 : 1) * sides.at[axis]);
        float high = tomb_in_reach(job, box.high[axis] + sides.at[3 + axis]);
        box.low[axis] = low <= high ? low : (low + high) / 2;
        box.high[axis] = low <= high ? high : box.low[axis];
    }
    return tomb_swapped_box(box);
}

static void set_box(TombKey *key, TombBox box) {
    key->source.changed |=
        !glm_vec3_eqv(box.low, key->box.low) || !glm_vec3_eqv(box.high, key->box.high);
    key->box = box;
}

/* Returns false unless the clip has a box for each key. */
static bool take_given(ObJob *job, const ObClip *clip, TombAnimation *animation) {
    ObDoubles given = ob_get_floats(clip->attributes, TOMB_ATTR_GIVEN_BOXES);
    bool fits = given.count == 6 * animation->keys.count;
    for (size_t i = 0; fits && i < animation->keys.count; i++) {
        TombBox box;
        for (size_t axis = 0; axis < 3; axis++) {
            box.low[axis] = tomb_in_reach(job, given.at[6 * i + axis]);
            box.high[axis] = tomb_in_reach(job, given.at[6 * i + 3 + axis]);
        }
        set_box(&animation->keys.at[i], tomb_swapped_box(box));
    }
    return fits;
}

static void apply_edit(const Fitter *fitter, const ObEvent *event, TombAnimation *animation) {
    int32_t edit = ob_get_int(event->attributes, TOMB_ATTR_BOX_EDIT, OB_NONE);
    if (edit == OB_NONE) {
        return;
    }
    TombWindow range;
    tomb_window_of(event, &range);
    int32_t last = tomb_last_tick(fitter->clip);
    bool has_key = false;
    for (size_t i = 0; i < animation->keys.count; i++) {
        TombKey *key = &animation->keys.at[i];
        double frame = (double)i * OB_MAX(animation->rate, 1);
        if (fmin(frame, last) < range.low || fmin(frame, last) > range.high) {
            continue;
        }
        if (edit == TOMB_BOX_REMOVE) {
            set_box(key, (TombBox){0});
        } else if (edit != TOMB_BOX_FIT) {
            ObDoubles sides = ob_get_floats(event->attributes, TOMB_ATTR_BOX_SIDES);
            set_box(key, with_sides(fitter->job, key->box, sides, edit == TOMB_BOX_GROW));
        } else if (fitter->shown->meshes.count > 0) {
            set_box(key, fitted_box(fitter, frame));
        }
        has_key = true;
    }
    if (!has_key) {
        ob_warn(fitter->job,
                "clip \"%s\" has no key in frames %d to %d, so that row of its Boxes does nothing",
                fitter->clip->name, range.low, range.high);
    }
}

void tomb_settle_boxes(const TombDraft *draft, const ObModel *shown, const ObClip *clip,
                       const TombTravel *travel, TombAnimation *animation) {
    if (take_given(draft->job, clip, animation)) {
        return;
    }
    Fitter fitter = {draft->job, shown, clip, travel};
    ObBytes stored = ob_get_bytes(clip->attributes, TOMB_ATTR_BOXES);
    size_t count = animation->keys.count;
    size_t stored_count = stored.count / sizeof(TombBox);
    bool has_none = ob_get_int(clip->attributes, TOMB_ATTR_NO_BOXES, 0);
    bool guessed = false;
    for (size_t i = 0; i < count; i++) {
        TombKey *key = &animation->keys.at[i];
        if (!key->source.changed || has_none) {
            continue;
        }
        if (shown->meshes.count > 0) {
            key->box = fitted_box(&fitter, (double)i * OB_MAX(animation->rate, 1));
        } else if (stored_count > 0) {
            memcpy(&key->box, &stored.at[i * stored_count / count * sizeof(TombBox)],
                   sizeof(TombBox));
            guessed = stored_count != count ||
                      (tomb_old_animation(draft, clip) && !tomb_is_followed(clip));
        }
    }
    if (guessed) {
        ob_warn(draft->job,
                "with no meshes, the boxes of clip \"%s\" can't be computed, and stay as they were",
                clip->name);
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        apply_edit(&fitter, &clip->events.at[i], animation);
    }
}
