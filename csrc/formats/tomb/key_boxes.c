#include "formats/tomb/key_boxes.h"

#include "anim/pose.h"
#include "formats/tomb/angles.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/box_layout.h"
#include "formats/tomb/follow.h"
#include "formats/tomb/lara.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/timing.h"

typedef struct {
    ObJob *job;
    const ObModel *shown;
    const ObClip *clip;
    const TombTravel *travel;
    /* This is NULL unless the model had to be fitted to the format, which may change its poses. */
    const TombRig *rig;
} Fitter;

/* Returns the box round the limbs as a key poses them. */
static TombBox box_round_limbs(ObJob *job, const TombRig *rig, const TombKey *key) {
    ObJobMark mark = ob_mark(job);
    mat4 *matrices = ob_scratch(job, rig->limbs.count, sizeof *matrices);
    TombBox box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < rig->limbs.count; i++) {
        const TombLimb *limb = &rig->limbs.at[i];
        versor rotation;
        tomb_rotation_of(&key->angles.at[i], rotation);
        glm_quat_mat4(rotation, matrices[i]);
        if (i == 0) {
            tomb_swap_axes(key->offset, matrices[i][3]);
        } else {
            glm_vec3_copy((float *)limb->offset, matrices[i][3]);
            glm_mat4_mul(matrices[limb->parent], matrices[i], matrices[i]);
        }
        for (size_t k = 0; k < limb->mesh.positions.count; k += 3) {
            vec3 point;
            glm_mat4_mulv3(matrices[i], &limb->mesh.positions.at[k], 1, point);
            glm_vec3_minv(box.low, point, box.low);
            glm_vec3_maxv(box.high, point, box.high);
        }
    }
    ob_rewind(job, mark);
    return box.low[0] <= box.high[0] ? tomb_swapped_box(box) : (TombBox){0};
}

static TombBox fitted_box(const Fitter *fitter, const TombKey *key, double frame) {
    if (fitter->rig) {
        return box_round_limbs(fitter->job, fitter->rig, key);
    }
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
            set_box(key, fitted_box(fitter, key, frame));
        }
        has_key = true;
    }
    if (!has_key) {
        ob_warn_on(
            fitter->job, "box-unused", OB_CULPRIT(CLIP, fitter->clip->name),
            "clip \"%s\" has no key in frames %d to %d, so that row of its Boxes does nothing",
            fitter->clip->name, range.low, range.high);
    }
}

/* Such a box lies far from the meshes, as one does that takes in a vehicle's driver. */
static bool has_hand_made_box(const Fitter *as_read, const TombAnimation *old) {
    const float far = 64;
    for (size_t i = 0; i < old->keys.count; i++) {
        const TombBox *box = &old->keys.at[i].box;
        TombBox fitted = fitted_box(as_read, &old->keys.at[i], (double)i * OB_MAX(old->rate, 1));
        for (size_t axis = 0; axis < 3; axis++) {
            if (fabsf(box->low[axis] - fitted.low[axis]) > far ||
                fabsf(box->high[axis] - fitted.high[axis]) > far) {
                return true;
            }
        }
    }
    return false;
}

/* The game blends boxes straight from key to key. */
static TombBox stored_box(const TombAnimation *old, int32_t frame) {
    int32_t rate = OB_MAX(old->rate, 1);
    TombBox *from = &old->keys.at[frame / rate].box;
    TombBox *to = &old->keys.at[(frame + rate - 1) / rate].box;
    TombBox box;
    glm_vec3_lerp(from->low, to->low, (float)(frame % rate) / (float)rate, box.low);
    glm_vec3_lerp(from->high, to->high, (float)(frame % rate) / (float)rate, box.high);
    return box;
}

/* Returns the box that lies round `now` as `box` does round `before`, at their scale. */
static TombBox carried_over(TombBox box, TombBox before, TombBox now) {
    float size = glm_vec3_distance(before.low, before.high);
    float scale = size > 0 ? glm_vec3_distance(now.low, now.high) / size : 1;
    if (is_empty(&box)) {
        return box;
    }
    /* A change of a few hundredths is no scaling, and must leave far sides where they are. */
    scale = fabsf(scale - 1) < 0.05F ? 1 : scale;
    for (size_t axis = 0; axis < 3; axis++) {
        float length = box.high[axis] - box.low[axis];
        box.low[axis] = now.low[axis] + (box.low[axis] - before.low[axis]) * scale;
        box.high[axis] = now.high[axis] + (box.high[axis] - before.high[axis]) * scale;
        if ((box.high[axis] - box.low[axis]) * length < 0) {
            box.low[axis] = box.high[axis] = (box.low[axis] + box.high[axis]) / 2;
        }
    }
    return box;
}

static bool has_old_bones(const TombDraft *draft) {
    return draft->object.same_tree && draft->model->nodes.count == draft->old_model->nodes.count;
}

/* Returns the frame of the old clip that has each key's pose, or NULL if its boxes just fit. It
 * sets `as_read` for that clip. */
static const int32_t *hand_made_frames(const TombDraft *draft, const ObClip *clip,
                                       const TombAnimation *old, const TombAnimation *animation,
                                       Fitter *as_read) {
    static const TombTravel none = {.length = 0};
    if (!has_old_bones(draft)) {
        return NULL;
    }
    as_read->clip = &draft->old_model->clips.at[clip->origin];
    as_read->travel = &none;
    if (draft->reshaped) {
        ObModel shown = tomb_assemble(draft->job, draft->exporter->request->base, draft->old_model);
        as_read->shown = ob_clone(draft->job, &shown, 1, sizeof shown);
    }
    return has_hand_made_box(as_read, old) ? tomb_find_poses(draft->job, old, animation) : NULL;
}

static void fit_changed(const TombDraft *draft, const Fitter *fitter, TombAnimation *animation) {
    const TombAnimation *old = tomb_old_animation(draft, fitter->clip);
    bool has_changed = false;
    for (size_t i = 0; i < animation->keys.count; i++) {
        has_changed = has_changed || animation->keys.at[i].source.changed;
    }
    Fitter as_read = {.job = fitter->job, .shown = fitter->shown};
    const int32_t *frames =
        has_changed && old ? hand_made_frames(draft, fitter->clip, old, animation, &as_read) : NULL;
    const int32_t *kept = has_changed && old && has_old_bones(draft) && !draft->reshaped
                              ? tomb_find_kept_poses(draft->job, old, animation)
                              : NULL;
    for (size_t i = 0; i < animation->keys.count; i++) {
        TombKey *key = &animation->keys.at[i];
        double frame = (double)i * OB_MAX(animation->rate, 1);
        if (!key->source.changed) {
            continue;
        }
        if (kept && kept[i] != OB_NONE) {
            key->box = stored_box(old, kept[i]);
        } else if (!frames || frames[i] == OB_NONE) {
            key->box = fitted_box(fitter, key, frame);
        } else if (draft->reshaped) {
            key->box =
                carried_over(stored_box(old, frames[i]), fitted_box(&as_read, key, frames[i]),
                             fitted_box(fitter, key, frame));
        } else {
            key->box = stored_box(old, frames[i]);
        }
    }
}

/* Gives each changed key the one of these boxes that is as far through the clip. */
static void take_stored(ObBytes boxes, TombAnimation *animation) {
    size_t count = boxes.count / sizeof(TombBox);
    for (size_t i = 0; count > 0 && i < animation->keys.count; i++) {
        if (animation->keys.at[i].source.changed) {
            memcpy(&animation->keys.at[i].box,
                   &boxes.at[i * count / animation->keys.count * sizeof(TombBox)], sizeof(TombBox));
        }
    }
}

static void keep_without_meshes(const TombDraft *draft, const ObClip *clip,
                                TombAnimation *animation) {
    ObBytes stored = ob_get_bytes(clip->attributes, TOMB_ATTR_BOXES);
    bool are_right = stored.count == animation->keys.count * sizeof(TombBox) &&
                     (!tomb_old_animation(draft, clip) || tomb_is_followed(clip));
    take_stored(stored, animation);
    for (size_t i = 0; stored.count > 0 && !are_right && i < animation->keys.count; i++) {
        if (animation->keys.at[i].source.changed) {
            ob_warn_on(
                draft->job, "boxes-stale", OB_CULPRIT(CLIP, clip->name),
                "with no meshes, the boxes of clip \"%s\" can't be computed, and stay as they were",
                clip->name);
            return;
        }
    }
}

void tomb_settle_boxes(const TombDraft *draft, const ObModel *shown, const ObClip *clip,
                       const TombTravel *travel, TombAnimation *animation) {
    if (take_given(draft->job, clip, animation)) {
        return;
    }
    bool is_foreign = !OB_FIND_ATTRIBUTE(draft->model->attributes, TOMB_ATTR_ANIMATIONS) &&
                      shown->meshes.count == draft->model->meshes.count;
    Fitter fitter = {draft->job, shown, clip, travel, is_foreign ? &draft->rig : NULL};
    ObBytes layout =
        draft->old || travel->length > 0 ? (ObBytes){0} : tomb_box_layout_of(draft->model, clip);
    if (layout.count > 0 && layout.count == animation->keys.count * sizeof(TombBox)) {
        take_stored(layout, animation);
    } else if (shown->meshes.count == 0) {
        keep_without_meshes(draft, clip, animation);
    } else if (!ob_get_int(clip->attributes, TOMB_ATTR_NO_BOXES, 0)) {
        fit_changed(draft, &fitter, animation);
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        apply_edit(&fitter, &clip->events.at[i], animation);
    }
}
