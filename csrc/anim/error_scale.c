#include "anim/error_scale.h"

#include "base/vectors.h"

/* These are upper bounds for one node over the whole clip. */
typedef struct {
    double offset;       /* This is the distance from its parent. */
    double scale;        /* This is its own scale. */
    double parent_scale; /* This is the scale of all nodes above it. */
    /* This is the distance to the furthest point that it carries, before its own scale. */
    double reach;
    /* These count moving tracks: its own, and the most on a chain through it. */
    size_t tracks, above, below;
} Joint;

static double longest(const float *vectors, size_t count) {
    double length = 0;
    for (size_t i = 0; i + 3 <= count; i += 3) {
        length = fmax(length, glm_vec3_norm((float *)&vectors[i]));
    }
    return length;
}

static double largest(const float *values, size_t count) {
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        size = fmax(size, fabsf(values[i]));
    }
    return size;
}

static void measure_mesh(const ObMesh *mesh, Joint *joints) {
    const ObSkin *skin = &mesh->skin;
    for (size_t shape = 0; shape <= mesh->frames.count; shape++) {
        ObFloats positions = shape == 0 ? mesh->positions : mesh->frames.at[shape - 1].positions;
        if (mesh->node != OB_NONE) {
            joints[mesh->node].reach =
                fmax(joints[mesh->node].reach, longest(positions.at, positions.count));
        }
        for (size_t vertex = 0; skin->nodes.count > 0 && vertex < ob_vertex_count(mesh); vertex++) {
            for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
                size_t slot = (size_t)skin->slots.at[i];
                Joint *joint = &joints[skin->nodes.at[slot]];
                vec3 local;
                glm_mat4_mulv3((vec4 *)&skin->inverse_binds.at[16 * slot],
                               &positions.at[3 * vertex], 1, local);
                joint->reach = fmax(joint->reach, glm_vec3_norm(local));
            }
        }
    }
}

static void measure_track(const ObTrack *track, Joint *joint) {
    /* A bezier stays within its keys plus their handles. */
    double bulge = track->interpolation == OB_BEZIER ? 2 : 1;
    if (track->channel == OB_TRANSLATION) {
        joint->offset = bulge * longest(track->values.at, track->values.count);
    } else if (track->channel == OB_SCALE) {
        joint->scale = bulge * largest(track->values.at, track->values.count);
    }
    joint->tracks += track->times.count > 1;
}

static void measure_chains(const ObModel *model, Joint *joints) {
    for (size_t i = model->nodes.count; i-- > 0;) {
        Joint *joint = &joints[i];
        /* A bare end of a chain is taken to carry something as long as its own bone. */
        joint->reach = joint->reach > 0 ? joint->reach : joint->offset;
        if (model->nodes.at[i].parent != OB_NONE) {
            Joint *parent = &joints[model->nodes.at[i].parent];
            parent->reach = fmax(parent->reach, joint->offset + joint->scale * joint->reach);
            parent->below = OB_MAX(parent->below, joint->below + joint->tracks);
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (model->nodes.at[i].parent != OB_NONE) {
            const Joint *parent = &joints[model->nodes.at[i].parent];
            joints[i].parent_scale = parent->parent_scale * parent->scale;
            joints[i].above = parent->above + parent->tracks;
        }
    }
}

double ob_stretch_of(const float *matrix) {
    return fmax(longest(matrix, 3), fmax(longest(&matrix[4], 3), longest(&matrix[8], 3)));
}

static double furthest_from_rest(const ObMesh *mesh, size_t frame) {
    float squared = 0;
    for (size_t i = 0; i < mesh->positions.count; i += 3) {
        squared = fmaxf(squared, glm_vec3_distance2(&mesh->positions.at[i],
                                                    &mesh->frames.at[frame].positions.at[i]));
    }
    return sqrtf(squared);
}

double ob_furthest_move(const ObMesh *mesh, const ObTrack *track) {
    if (track->channel == OB_WEIGHT) {
        return furthest_from_rest(mesh, (size_t)track->frame) *
               largest(track->values.at, track->values.count) *
               (track->interpolation == OB_BEZIER ? 2 : 1);
    }
    double furthest = 0;
    for (size_t key = 0; key < track->values.count; key++) {
        furthest = fmax(furthest, furthest_from_rest(mesh, (size_t)track->values.at[key]));
    }
    return furthest;
}

static double lever_on_vertices(const ObMesh *mesh, const ObTrack *track, const Joint *joints) {
    double lever =
        mesh->node == OB_NONE ? 1 : joints[mesh->node].parent_scale * joints[mesh->node].scale;
    for (size_t slot = 0; slot < mesh->skin.nodes.count; slot++) {
        const Joint *bone = &joints[mesh->skin.nodes.at[slot]];
        lever = fmax(lever, bone->parent_scale * bone->scale *
                                ob_stretch_of(&mesh->skin.inverse_binds.at[16 * slot]));
    }
    return lever *
           (track->channel == OB_WEIGHT ? furthest_from_rest(mesh, (size_t)track->frame) : 1);
}

static double *scales_of(ObJob *job, const ObModel *model, const ObClip *clip, bool shared) {
    Joint *joints = ob_scratch(job, model->nodes.count, sizeof *joints);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        joints[i] = (Joint){.offset = longest(node->translation, 3),
                            .scale = largest(node->scale, 3),
                            .parent_scale = 1};
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        measure_mesh(&model->meshes.at[i], joints);
    }
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (track->channel <= OB_SCALE) {
            measure_track(track, &joints[track->target]);
        }
    }
    measure_chains(model, joints);

    double *error_scales = ob_scratch(job, clip->tracks.count, sizeof *error_scales);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (ob_moves_vertices(track)) {
            error_scales[i] = lever_on_vertices(&model->meshes.at[track->target], track, joints);
        } else if (track->channel != OB_PROPERTY) {
            const Joint *joint = &joints[track->target];
            /* Errors add up along a chain, so its tracks share the tolerance. */
            size_t sharing = shared ? joint->above + joint->tracks + joint->below : 1;
            error_scales[i] = joint->parent_scale * (double)sharing;
            error_scales[i] *= track->channel == OB_ROTATION ? joint->scale : 1;
            error_scales[i] *=
                track->channel == OB_ROTATION || track->channel == OB_SCALE ? joint->reach : 1;
        }
    }
    return error_scales;
}

double *ob_error_scales(ObJob *job, const ObModel *model, const ObClip *clip) {
    return scales_of(job, model, clip, true);
}

double *ob_levers(ObJob *job, const ObModel *model, const ObClip *clip) {
    return scales_of(job, model, clip, false);
}
