#include "formats/quake/md5/rig.h"

#include "anim/sample.h"

/* Returns for each node whether it only scales its parent's vertices, as MD5_SCALED_END explains.
 */
static const bool *find_holders(ObJob *job, const ObModel *model) {
    bool *is_holder = ob_scratch(job, model->nodes.count, sizeof *is_holder);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        Md5Pose pose = md5_pose_of(node->translation, node->rotation);
        is_holder[i] = node->parent != OB_NONE &&
                       ob_ends_ignoring_case(node->name, MD5_SCALED_END) &&
                       ob_length(pose.position) < 1e-4 && ob_length(pose.rotation) < 1e-4;
        if (node->parent != OB_NONE) {
            is_holder[node->parent] = false;
        }
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        ObTracks tracks = model->clips.at[i].tracks;
        for (size_t k = 0; k < tracks.count; k++) {
            const ObTrack *track = &tracks.at[k];
            for (size_t n = 0;
                 track->channel < OB_SCALE && is_holder[track->target] && n < track->values.count;
                 n++) {
                is_holder[track->target] =
                    n % (size_t)track->width == 3 || fabsf(track->values.at[n]) < 1e-4F;
            }
        }
    }
    return is_holder;
}

static bool is_even(const float *scale) {
    float slack = 1e-3F * fabsf(scale[0]);
    return scale[0] >= 0 && fabsf(scale[1] - scale[0]) <= slack &&
           fabsf(scale[2] - scale[0]) <= slack;
}

static void warn_of_scale(const Md5Rig *rig, size_t node) {
    const char *name = rig->model->nodes.at[node].name;
    ob_warn_on(rig->job, "scale-lost", OB_CULPRIT(NODE, name),
               "an MD5's joints scale alike on all axes, so \"%s\" may move otherwise", name);
}

/* Computes a node's pose within its parent and its whole scale, from its own values. */
static Md5Pose unscaled(const ObNode *node, const float *above, float *scale) {
    Md5Pose pose = md5_pose_of(node->translation, node->rotation);
    for (size_t axis = 0; axis < 3; axis++) {
        pose.position[axis] = ob_to_float(pose.position[axis] * above[axis]);
        scale[axis] = ob_to_float((double)node->scale[axis] * above[axis]);
    }
    return pose;
}

static void add_joint(Md5Rig *rig, size_t node_index, Md5Pose local) {
    const ObNode *node = &rig->model->nodes.at[node_index];
    size_t index = rig->joints.count++;
    Md5Joints old = rig->source ? rig->source->mesh.head.joints : (Md5Joints){0};
    bool is_known = ob_in_range(node->origin, old.count) && rig->heirs[node->origin] == OB_NONE;
    Md5Joint *joint = &rig->joints.at[index];
    *joint = is_known && !rig->source->is_lone ? old.at[node->origin] : (Md5Joint){0};
    joint->name = md5_quotable(rig->job, OB_CULPRIT(NODE, node->name));
    joint->parent = node->parent == OB_NONE ? OB_NONE : rig->joints_of[node->parent];
    Md5Pose pose = joint->parent == OB_NONE ? local : md5_placed(&rig->poses[joint->parent], local);
    md5_normalise(pose.rotation);
    if (joint->place) {
        rig->is_unmoved[index] = md5_update_pose(joint->pose, pose) == 0;
    } else {
        md5_pack(pose, joint->pose);
    }
    rig->poses[index] = md5_unpacked(joint->pose);
    rig->origins[index] = is_known ? node->origin : OB_NONE;
    rig->nodes[index] = rig->holders[index] = (int32_t)node_index;
    rig->joints_of[node_index] = (int32_t)index;
    if (is_known) {
        rig->heirs[node->origin] = (int32_t)index;
    }
}

Md5Rig md5_rig_of(ObJob *job, const ObWriteRequest *request) {
    const ObModel *model = request->document->models.at;
    size_t count = model->nodes.count;
    const Md5Source *source = ob_base_encoding(request, &ob_md5_format);
    Md5Joints old = source ? source->mesh.head.joints : (Md5Joints){0};
    Md5Rig rig = {job,
                  request,
                  model,
                  source,
                  source ? request->base->models.at : NULL,
                  {ob_alloc(job, count, sizeof(Md5Joint)), 0},
                  ob_scratch(job, count, sizeof(Md5Pose)),
                  ob_scratch_indices(job, count),
                  ob_scratch(job, count, sizeof(bool)),
                  ob_scratch_indices(job, count),
                  ob_scratch_indices(job, count),
                  ob_scratch_indices(job, count),
                  ob_scratch_indices(job, old.count),
                  ob_scratch(job, count, sizeof(vec3)),
                  source != NULL};
    const bool *is_holder = find_holders(job, model);
    for (size_t i = 0; i < count; i++) {
        const ObNode *node = &model->nodes.at[i];
        const float *above = node->parent == OB_NONE ? GLM_VEC3_ONE : rig.scales[node->parent];
        Md5Pose local = unscaled(node, above, rig.scales[i]);
        if (!is_even(above)) {
            warn_of_scale(&rig, i);
        }
        bool was_joint = ob_in_range(node->origin, old.count);
        if (is_holder[i] && !was_joint) {
            rig.joints_of[i] = rig.joints_of[node->parent];
            rig.holders[rig.joints_of[i]] = (int32_t)i;
        } else {
            rig.is_as_before = rig.is_as_before && node->origin == (int32_t)rig.joints.count;
            add_joint(&rig, i, local);
        }
    }
    rig.is_as_before = rig.is_as_before && md5_same_joints(rig.joints, old, true);
    return rig;
}

/* Returns by how much a node has grown since it was at rest. */
static float growth_of(const float *scale, const float *at_rest, bool *is_uneven) {
    vec3 growth;
    for (size_t axis = 0; axis < 3; axis++) {
        growth[axis] = at_rest[axis] != 0 ? ob_to_float((double)scale[axis] / at_rest[axis]) : 1;
    }
    float mean = (float)(((double)growth[0] + growth[1] + growth[2]) / 3);
    glm_vec3_abs(growth, growth);
    *is_uneven = *is_uneven || !is_even(growth);
    return fabsf(mean - 1) < 1e-4F ? 1 : mean;
}

void md5_sample_clip(const Md5Rig *rig, const ObClip *clip, ObDoubles times, Md5Pose *poses,
                     float *scales) {
    ObJob *job = rig->job;
    const ObModel *model = rig->model;
    ObNode *nodes = ob_clone(job, model->nodes.at, model->nodes.count, sizeof *nodes);
    vec3 *whole = ob_scratch(job, model->nodes.count, sizeof *whole);
    bool *is_uneven = ob_scratch(job, rig->joints.count, sizeof *is_uneven);
    ObTracks tracks = {0};
    for (size_t i = 0; clip && i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].channel <= OB_SCALE) {
            OB_PUSH(job, tracks, ob_played_track(job, model, clip, &clip->tracks.at[i]));
        }
    }
    for (size_t key = 0; key < times.count; key++) {
        for (size_t i = 0; i < tracks.count; i++) {
            ObNode *node = &nodes[tracks.at[i].target];
            float *values[] = {node->translation, node->rotation, node->scale};
            /* A step must not be missed for the rounding of its time. */
            double time = times.at[key] + (tracks.at[i].interpolation == OB_STEP ? 1e-6 : 0);
            ob_sample_track(&tracks.at[i], (ObDoubles){&time, 1}, values[tracks.at[i].channel]);
        }
        size_t first = key * rig->joints.count;
        for (size_t i = 0; i < model->nodes.count; i++) {
            size_t joint = (size_t)rig->joints_of[i];
            int32_t parent = nodes[i].parent;
            Md5Pose pose =
                unscaled(&nodes[i], parent == OB_NONE ? GLM_VEC3_ONE : whole[parent], whole[i]);
            if (rig->nodes[joint] == (int32_t)i) {
                poses[first + joint] = pose;
            }
            if (rig->holders[joint] == (int32_t)i) {
                scales[first + joint] = growth_of(whole[i], rig->scales[i], &is_uneven[joint]);
            }
        }
    }
    for (size_t i = 0; i < rig->joints.count; i++) {
        if (is_uneven[i]) {
            warn_of_scale(rig, (size_t)rig->nodes[i]);
        }
    }
}
