#include "formats/tomb/rig.h"

#include "anim/pose.h"
#include "anim/sample.h"
#include "formats/tomb/limbs.h"

/* Fills `limb_of`, by node. Children keep their order. */
static void order_limbs(ObJob *job, TombRig *rig, int32_t *limb_of) {
    const ObModel *model = rig->model;
    size_t count = model->nodes.count;
    /* Both are shifted by one, to have an entry for the roots' parent. */
    int32_t *sizes = ob_scratch(job, count + 1, sizeof *sizes);
    int32_t *next = ob_scratch(job, count + 1, sizeof *next);
    size_t roots = 0;
    for (size_t i = count; i-- > 0;) {
        sizes[model->nodes.at[i].parent + 1] += ++sizes[i + 1];
        roots += model->nodes.at[i].parent == OB_NONE;
    }
    bool added = roots != 1;
    next[0] = added;
    OB_NEW(job, rig->limbs, count + added);
    rig->limbs.at[0] = (TombLimb){.node = OB_NONE, .parent = OB_NONE};
    for (size_t i = 0; i < count; i++) {
        const ObNode *node = &model->nodes.at[i];
        limb_of[i] = next[node->parent + 1];
        next[node->parent + 1] += sizes[i + 1];
        next[i + 1] = limb_of[i] + 1;
        TombLimb *limb = &rig->limbs.at[limb_of[i]];
        limb->node = (int32_t)i;
        limb->parent = node->parent == OB_NONE ? (int32_t)added - 1 : limb_of[node->parent];
        glm_vec3_copy((float *)node->translation, limb->offset);
        glm_quat_copy((float *)node->rotation, rig->orientations[i]);
        if (node->parent != OB_NONE) {
            glm_mat4_mulv3(rig->rest[node->parent], limb->offset, 0, limb->offset);
            glm_quat_mul(rig->orientations[node->parent], (float *)node->rotation,
                         rig->orientations[i]);
        }
    }
}

static void find_carriers(ObJob *job, TombRig *rig) {
    size_t *below = ob_scratch(job, rig->limbs.count, sizeof *below);
    for (size_t i = rig->limbs.count; i-- > 0;) {
        below[i] += ob_face_count(&rig->limbs.at[i].mesh);
        if (i > 0) {
            below[rig->limbs.at[i].parent] += below[i];
        }
    }
    for (size_t i = 0; i < rig->limbs.count; i++) {
        if (rig->limbs.at[i].node != OB_NONE) {
            rig->carries[rig->limbs.at[i].node] = i == 0 || (below[i] == below[0] && below[0] > 0);
        }
    }
}

TombRig tomb_fit_rig(ObJob *job, const ObModel *model, bool is_static, TombSkinning skinning) {
    size_t count = model->nodes.count;
    ObPose rest = ob_pose(job, model, NULL, 0);
    TombRig rig = {.model = model,
                   .rest = (mat4 *)rest.matrices.at,
                   .orientations = ob_scratch(job, count, sizeof(versor)),
                   .carries = ob_scratch(job, count, sizeof(bool))};
    rig.slack = fmaxf(0.5F, 0.005F * glm_vec3_distance(rest.low, rest.high));
    int32_t *limb_of = ob_scratch(job, count, sizeof *limb_of);
    if (is_static) {
        OB_PUSH(job, rig.limbs, (TombLimb){.node = OB_NONE, .parent = OB_NONE});
    } else {
        order_limbs(job, &rig, limb_of);
    }
    tomb_fill_limbs(job, &rig, rest.positions, limb_of, skinning);
    find_carriers(job, &rig);
    return rig;
}

/* Returns the node's value in that channel at each time. */
static float *sample_node(ObJob *job, const ObNode *node, const ObTrack *track, ObChannel channel,
                          ObDoubles times) {
    const float *rest[] = {node->translation, node->rotation, node->scale};
    size_t width = channel == OB_ROTATION ? 4 : 3;
    float *samples = ob_scratch(job, times.count, width * sizeof(float));
    for (size_t i = 0; i < times.count; i++) {
        /* Rounding must not put a time just before the step that it means. */
        double time = times.at[i] + (track && track->interpolation == OB_STEP ? 1e-4 : 0);
        memcpy(&samples[width * i], rest[channel], width * sizeof(float));
        if (track) {
            ob_sample_track(track, (ObDoubles){&time, 1}, &samples[width * i]);
        }
    }
    return samples;
}

static bool strays(const float *rest, float *samples, size_t count, float tolerance) {
    for (size_t i = 0; i < count; i++) {
        if (glm_vec3_distance((float *)rest, &samples[3 * i]) > tolerance) {
            return true;
        }
    }
    return false;
}

/* Adds how far a limb that carries all faces has moved from its rest, in the model's space. */
static void add_travel(const TombRig *rig, size_t limb, vec3 *translations, size_t count,
                       vec3 *offsets, versor *rotations) {
    const ObNode *node = &rig->model->nodes.at[rig->limbs.at[limb].node];
    for (size_t i = 0; i < count; i++) {
        vec3 travel;
        glm_vec3_sub(translations[i], limb == 0 ? GLM_VEC3_ZERO : (float *)node->translation,
                     travel);
        if (node->parent != OB_NONE) {
            glm_mat4_mulv3(rig->rest[node->parent], travel, 0, travel);
        }
        for (int32_t above = rig->limbs.at[limb].parent; above != OB_NONE;
             above = rig->limbs.at[above].parent) {
            glm_quat_rotatev(rotations[i * rig->limbs.count + (size_t)above], travel, travel);
        }
        glm_vec3_add(offsets[i], travel, offsets[i]);
    }
}

static void sample_limb(ObJob *job, const TombRig *rig, size_t limb, const ObTrack *const *tracks,
                        ObDoubles times, vec3 *offsets, versor *rotations) {
    int32_t index = rig->limbs.at[limb].node;
    const ObNode *node = &rig->model->nodes.at[index];
    versor *orientations =
        (versor *)sample_node(job, node, tracks[OB_ROTATION], OB_ROTATION, times);
    versor back;
    glm_quat_conjugate(rig->orientations[index], back);
    for (size_t i = 0; i < times.count; i++) {
        versor rotated;
        float *rotation = rotations[i * rig->limbs.count + limb];
        glm_quat_mul(orientations[i], back, rotated);
        glm_quat_mul(node->parent == OB_NONE ? GLM_QUAT_IDENTITY : rig->orientations[node->parent],
                     rotated, rotation);
    }
    if (rig->carries[index] || tracks[OB_TRANSLATION]) {
        float *translations = sample_node(job, node, tracks[OB_TRANSLATION], OB_TRANSLATION, times);
        float size = node->parent == OB_NONE ? 1 : glm_vec3_norm(rig->rest[node->parent][0]);
        if (rig->carries[index]) {
            add_travel(rig, limb, (vec3 *)translations, times.count, offsets, rotations);
        } else if (strays(node->translation, translations, times.count, rig->slack / size)) {
            ob_warn_on(
                job, "translation-lost", OB_CULPRIT(NODE, node->name),
                "clips move the bone \"%s\", but the format moves only the root; rotate it instead",
                node->name);
        }
    }
    if (tracks[OB_SCALE] &&
        strays(node->scale, sample_node(job, node, tracks[OB_SCALE], OB_SCALE, times), times.count,
               0.002F * glm_vec3_norm((float *)node->scale))) {
        ob_warn_on(job, "scale-lost", OB_CULPRIT(NODE, node->name),
                   "clips scale the bone \"%s\", but the format can't scale; delete those keys",
                   node->name);
    }
}

void tomb_sample_rig(ObJob *job, const TombRig *rig, const ObClip *clip, ObDoubles times,
                     vec3 *offsets, versor *rotations) {
    const size_t channels = OB_SCALE + 1;
    const ObTrack **tracks = ob_scratch(job, channels * rig->model->nodes.count, sizeof(void *));
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->channel <= OB_SCALE) {
            tracks[channels * (size_t)track->target + (size_t)track->channel] = track;
        } else if (track->channel == OB_PROPERTY) {
            ob_warn_on(job, "keys-lost", OB_CULPRIT(CLIP, clip->name),
                       "clip \"%s\" keys %s, which the format can't hold", clip->name,
                       track->property);
        }
    }
    glm_quat_identity_array(rotations, times.count * rig->limbs.count);
    for (size_t limb = 0; limb < rig->limbs.count; limb++) {
        int32_t node = rig->limbs.at[limb].node;
        if (node != OB_NONE) {
            sample_limb(job, rig, limb, &tracks[channels * (size_t)node], times, offsets,
                        rotations);
        }
    }
}
