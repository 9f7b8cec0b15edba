#include "base/numbers.h"
#include "formats/tomb/angles.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/even_keys.h"
#include "formats/tomb/from_document.h"
#include "formats/tomb/key_boxes.h"
#include "formats/tomb/lara.h"
#include "formats/tomb/to_document.h"

const TombAnimation *tomb_old_animation(const TombDraft *draft, const ObClip *clip) {
    return draft->old && ob_in_range(clip->origin, draft->old->animations.count)
               ? &draft->old->animations.at[clip->origin]
               : NULL;
}

static bool has_key_after(const ObClip *clip, double frame) {
    bool found = false;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObDoubles times = clip->tracks.at[i].times;
        found = found || times.at[times.count - 1] * TOMB_TICKS > frame + 0.5;
    }
    return found;
}

/* Returns whether the clip is as long as in its file: up to its End Frame, or to its last key where
 * that comes first. Older .blend files have the former. */
static bool has_stored_length(const ObClip *clip, int32_t last, size_t keys, int32_t stored_last,
                              int32_t rate) {
    int32_t played = tomb_played_last_frame(stored_last, keys, rate);
    return last == played || (last == stored_last && !has_key_after(clip, played));
}

/* Sets the rate and the last frame. Returns the number of keys, which those don't always tell. */
static size_t export_timing(const TombDraft *draft, const ObClip *clip, const TombAnimation *old,
                            TombAnimation *animation) {
    /* Keys that were moved by hand may be this many times further off than by rounding. */
    const double slack = 5;
    double ticks = round(clip->seconds * TOMB_TICKS) - clip->loop;
    if (ticks > TOMB_LONGEST_CLIP) {
        ob_fail_on(draft->job, OB_CANT_HOLD, OB_CULPRIT(CLIP, clip->name),
                   "clip \"%s\" lasts %.0f frames, but the format holds %d", clip->name, ticks,
                   TOMB_LONGEST_CLIP);
    }
    int32_t last = tomb_round(ticks, 0, TOMB_LONGEST_CLIP);
    int32_t rate = tomb_rate_of(clip);
    ObInts stored = ob_get_ints(clip->attributes, TOMB_ATTR_STORED_KEYS);
    bool is_stored = stored.count == 3 && stored.at[0] >= 0;
    /* A Frame Rate that somebody chose is theirs to answer for. */
    if (!ob_get_int(clip->attributes, TOMB_ATTR_FIXED_RATE, !is_stored || stored.at[2] != rate)) {
        rate = tomb_rate_to_hold(draft->job, clip, rate, slack);
    } else if (OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_FIXED_RATE)) {
        tomb_report_lost_keys(draft->job, clip, rate, slack);
    }
    bool as_stored = is_stored && stored.at[0] > 0 && stored.at[2] == rate &&
                     has_stored_length(clip, last, (size_t)stored.at[0], stored.at[1], rate);
    last = as_stored && stored.at[1] <= TOMB_LONGEST_CLIP ? OB_MAX(stored.at[1], last) : last;
    animation->rate = old && OB_MAX(old->rate, 1) == rate ? old->rate : rate;
    animation->last_frame = old && OB_MAX(old->last_frame, 0) == last ? old->last_frame : last;
    if (is_stored && stored.at[0] == 0 && clip->tracks.count == 0) {
        return 0;
    }
    return as_stored ? (size_t)stored.at[0] : tomb_keys_to_reach(last, rate);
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

static void export_keys(const TombDraft *draft, const ObClip *clip, const TombTravel *travel,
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
    OB_NEW(job, animation->keys, count);
    for (size_t i = 0; i < count; i++) {
        TombKey *key = &animation->keys.at[i];
        const TombKey *before = i < old_count && limbs > 0 ? &old->keys.at[i] : NULL;
        vec3 gone;
        tomb_travel_at(travel, times.at[i] * TOMB_TICKS, gone);
        glm_vec3_sub(offsets[i], gone, offsets[i]);
        *key = export_key(draft, offsets[i], &rotations[i * limbs], before);
        if (before && draft->object.bones.count == 0) {
            *key = *before;
            key->source = tomb_source_from(draft, &before->source, true);
        }
    }
}

static void export_motion(const ObClip *clip, const TombTravel *travel, const TombAnimation *old,
                          TombAnimation *animation) {
    animation->root_flags = ob_get_int(clip->attributes, TOMB_ATTR_ROOT_FLAGS, 0);
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        ObDoubles given = ob_get_floats(clip->attributes, *tomb_motion_names[i]);
        double value = given.count > 0 && isfinite(given.at[0]) ? given.at[0] : 0;
        value = travel->motion[i] != 0 ? value + travel->motion[i] : value;
        /* Blender holds them in single precision. */
        bool same = old && ob_to_float(value) == ob_to_float(old->motion[i]);
        animation->motion[i] = same ? old->motion[i] : value;
    }
}

static bool is_as_before(const TombAnimation *now, const TombAnimation *old) {
    bool same = (!now->name || now->name == old->name) && now->rate == old->rate &&
                now->state == old->state && now->last_frame == old->last_frame &&
                tomb_same_link(now->next, old->next) && tomb_same_blend(&now->blend, &old->blend) &&
                now->root_flags == old->root_flags &&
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
    OB_UNSHARE(draft->job, clips);
    OB_NEW(draft->job, draft->object.animations, clips.count);
    for (size_t i = 0; i < clips.count; i++) {
        ObClip *clip = &clips.at[i];
        TombTravel travel = tomb_travel_of(draft, &assembled, clip);
        clip->loop |= travel.makes_loop;
        const TombAnimation *old = tomb_old_animation(draft, clip);
        TombAnimation *animation = &draft->object.animations.at[i];
        animation->culprit = OB_CULPRIT(CLIP, clip->name);
        animation->name = tomb_stored_name(
            draft, clip->name, old ? draft->old_model->clips.at[clip->origin].name : NULL,
            old ? old->name : NULL);
        animation->state = ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0);
        animation->before = draft->exporter->keeps_bytes ? old : NULL;
        export_motion(clip, &travel, old, animation);
        export_keys(draft, clip, &travel, old, export_timing(draft, clip, old, animation),
                    animation);
        tomb_settle_boxes(draft, &assembled, clip, &travel, animation);
    }
    tomb_events_from_document(draft, clips);
    for (size_t i = 0; i < clips.count; i++) {
        TombAnimation *animation = &draft->object.animations.at[i];
        const TombAnimation *old = animation->before;
        animation->source =
            tomb_source_from(draft, old ? &old->source : NULL, old && is_as_before(animation, old));
    }
}
