#include "anim/pose.h"
#include "base/numbers.h"
#include "formats/tomb/angles.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/from_document.h"
#include "formats/tomb/lara.h"
#include "formats/tomb/to_document.h"

enum { LONGEST = 65535, SLOWEST_RATE = 255 };

const TombAnimation *tomb_old_animation(const TombDraft *draft, const ObClip *clip) {
    return draft->old && ob_in_range(clip->origin, draft->old->animations.count)
               ? &draft->old->animations.at[clip->origin]
               : NULL;
}

/* Sets the rate and the last frame. Returns the number of keys, which those don't always tell. */
static size_t export_timing(const TombDraft *draft, const ObClip *clip, const TombAnimation *old,
                            TombAnimation *animation) {
    double ticks = round(clip->seconds * TOMB_TICKS) - clip->loop;
    if (ticks > LONGEST) {
        ob_fail_on(draft->job, OB_CANT_HOLD, OB_CULPRIT(CLIP, clip->name),
                   "clip \"%s\" lasts %.0f frames, but the format holds %d", clip->name, ticks,
                   LONGEST);
    }
    int32_t last = tomb_round(ticks, 0, LONGEST);
    int32_t rate = clip->rate > 0 ? tomb_round(TOMB_TICKS / clip->rate, 1, SLOWEST_RATE) : 1;
    animation->rate = old && OB_MAX(old->rate, 1) == rate ? old->rate : rate;
    animation->last_frame = old && OB_MAX(old->last_frame, 0) == last ? old->last_frame : last;
    ObInts stored = ob_get_ints(clip->attributes, TOMB_ATTR_STORED_KEYS);
    if (stored.count == 3 && stored.at[0] == 0 && clip->tracks.count == 0) {
        return 0;
    }
    bool as_stored =
        stored.count == 3 && stored.at[0] > 0 && stored.at[1] == last && stored.at[2] == rate;
    return (size_t)(as_stored ? stored.at[0] : (last + rate - 1) / rate + 1);
}

static bool same_rotation(float *a, float *b) {
    const float a_hundredth_degree = 1e-4F;
    versor gap;
    glm_vec4_scale(b, glm_vec4_dot(a, b) < 0 ? -1 : 1, gap);
    return glm_vec4_distance(a, gap) < a_hundredth_degree;
}

static TombKey export_key(const TombDraft *draft, float *offset, versor *rotations,
                          const TombKey *old) {
    TombKey key = {0};
    tomb_swap_axes(offset, key.offset);
    bool same = old && glm_vec3_distance(key.offset, (float *)old->offset) <=
                           0.01F + 2e-6F * glm_vec3_norm(key.offset);
    if (same) {
        glm_vec3_copy((float *)old->offset, key.offset);
    }
    OB_NEW(draft->job, key.angles, draft->object.bones.count);
    for (size_t i = 0; i < key.angles.count; i++) {
        int32_t node = draft->rig.limbs.at[i].node;
        int32_t origin = node == OB_NONE ? OB_NONE : draft->model->nodes.at[node].origin;
        if (old && ob_in_range(origin, old->angles.count)) {
            key.angles.at[i] = old->angles.at[origin];
        }
        versor before;
        tomb_rotation_of(&key.angles.at[i], before);
        if (!same_rotation(before, rotations[i])) {
            key.angles.at[i] = tomb_angle_of(rotations[i]);
            same = false;
        }
    }
    key.box = old ? old->box : (TombBox){0};
    key.source = tomb_source_from(draft, old ? &old->source : NULL, same && !draft->reshaped);
    return key;
}

static TombBox box_at(ObJob *job, const ObModel *assembled, const ObClip *clip, double seconds) {
    ObJobMark mark = ob_mark(job);
    ObClip once = *clip;
    once.loop = false;
    ObPose pose = ob_pose(job, assembled, &once, seconds);
    ob_rewind(job, mark);
    TombBox box;
    glm_vec3_copy(pose.low, box.low);
    glm_vec3_copy(pose.high, box.high);
    return tomb_swapped_box(box);
}

static void export_keys(const TombDraft *draft, const ObModel *assembled, const ObClip *clip,
                        const TombAnimation *old, size_t count, TombAnimation *animation) {
    ObJob *job = draft->job;
    size_t limbs = draft->rig.limbs.count;
    ObDoubles times = {ob_scratch(job, count, sizeof(double)), count};
    for (size_t i = 0; i < count; i++) {
        times.at[i] = (double)i * OB_MAX(animation->rate, 1) / TOMB_TICKS;
    }
    vec3 *offsets = ob_scratch(job, count, sizeof *offsets);
    versor *rotations = ob_scratch(job, count, limbs * sizeof *rotations);
    tomb_sample_rig(job, &draft->rig, clip, times, offsets, rotations);
    size_t old_count = old ? old->keys.count : 0;
    ObBytes boxes = ob_get_bytes(clip->attributes, TOMB_ATTR_BOXES);
    bool guessed = false;
    OB_NEW(job, animation->keys, count);
    for (size_t i = 0; i < count; i++) {
        TombKey *key = &animation->keys.at[i];
        const TombKey *before = i < old_count && limbs > 0 ? &old->keys.at[i] : NULL;
        *key = export_key(draft, offsets[i], &rotations[i * limbs], before);
        if (before && draft->object.bones.count == 0) {
            *key = *before;
            key->source = tomb_source_from(draft, &before->source, true);
        } else if (key->source.changed && assembled->meshes.count > 0) {
            key->box = box_at(job, assembled, clip, times.at[i]);
        } else if (key->source.changed && boxes.count >= sizeof(TombBox)) {
            size_t nearest = i * (boxes.count / sizeof(TombBox)) / count;
            memcpy(&key->box, &boxes.at[nearest * sizeof(TombBox)], sizeof(TombBox));
            guessed = old || boxes.count != count * sizeof(TombBox);
        }
    }
    if (guessed) {
        ob_warn(job,
                "with no meshes, the boxes of clip \"%s\" can't be computed, and stay as they were",
                clip->name);
    }
}

static void export_motion(const ObClip *clip, const TombAnimation *old, TombAnimation *animation) {
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        ObDoubles given = ob_get_floats(clip->attributes, *tomb_motion_names[i]);
        double value = given.count > 0 && isfinite(given.at[0]) ? given.at[0] : 0;
        /* Blender holds them in single precision. */
        bool same = old && ob_to_float(value) == ob_to_float(old->motion[i]);
        animation->motion[i] = same ? old->motion[i] : value;
    }
}

static bool is_as_before(const TombAnimation *now, const TombAnimation *old) {
    bool same = (!now->name || now->name == old->name) && now->rate == old->rate &&
                now->state == old->state && now->last_frame == old->last_frame &&
                tomb_same_link(now->next, old->next) &&
                ob_same_bytes(now->motion, old->motion, sizeof old->motion) &&
                tomb_keeps_keys(now) && now->changes.count == old->changes.count &&
                now->commands.count == old->commands.count;
    for (size_t i = 0; same && i < now->changes.count; i++) {
        same = tomb_is_kept_as(now->changes.at[i].source, old->changes.at[i].source);
    }
    for (size_t i = 0; same && i < now->commands.count; i++) {
        same = tomb_is_kept_as(now->commands.at[i].source, old->commands.at[i].source);
    }
    return same;
}

/* Returns the model with Lara's skin, even if that is only in the file that she came from. */
static ObModel assembled_model(const TombDraft *draft) {
    const ObWriteRequest *request = draft->exporter->request;
    ObModel assembled = tomb_assemble(draft->job, request->document, draft->model);
    return assembled.meshes.at == draft->model->meshes.at && draft->old
               ? tomb_assemble(draft->job, request->base, draft->model)
               : assembled;
}

void tomb_clips_from_document(TombDraft *draft) {
    ObClips clips = draft->model->clips;
    /* The game needs a key to position a moveable's meshes by. */
    ObClip rest = {.name = "rest", .origin = OB_NONE};
    if (clips.count == 0 && !OB_FIND_ATTRIBUTE(draft->model->attributes, TOMB_ATTR_ANIMATIONS)) {
        clips = (ObClips){&rest, 1};
    }
    ObModel assembled = assembled_model(draft);
    OB_NEW(draft->job, draft->object.animations, clips.count);
    for (size_t i = 0; i < clips.count; i++) {
        const ObClip *clip = &clips.at[i];
        const TombAnimation *old = tomb_old_animation(draft, clip);
        TombAnimation *animation = &draft->object.animations.at[i];
        animation->culprit = OB_CULPRIT(CLIP, clip->name);
        animation->name = tomb_stored_name(
            draft, clip->name, old ? draft->old_model->clips.at[clip->origin].name : NULL,
            old ? old->name : NULL);
        animation->state = ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0);
        animation->before = draft->exporter->keeps_bytes ? old : NULL;
        export_motion(clip, old, animation);
        export_keys(draft, &assembled, clip, old, export_timing(draft, clip, old, animation),
                    animation);
    }
    tomb_events_from_document(draft, clips);
    for (size_t i = 0; i < clips.count; i++) {
        TombAnimation *animation = &draft->object.animations.at[i];
        const TombAnimation *old = animation->before;
        animation->source =
            tomb_source_from(draft, old ? &old->source : NULL, old && is_as_before(animation, old));
    }
}
