#include "convert/reorient.h"

#include "base/vectors.h"
#include "mesh/moving.h"

typedef struct {
    int32_t quarters;
    float scale;
} Reorientation;

static void reorient_value(Reorientation change, int32_t channel, float *value) {
    for (int32_t i = 0; i < change.quarters; i++) {
        float x = value[0];
        value[0] = channel == OB_SCALE ? value[1] : 0 - value[1];
        value[1] = x;
    }
    glm_vec3_scale(value, channel == OB_TRANSLATION ? change.scale : 1, value);
}

static void reorient_clip(ObJob *job, Reorientation change, ObClip *clip) {
    OB_UNSHARE(job, clip->tracks);
    for (ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count; track++) {
        if (track->channel <= OB_SCALE) {
            OB_UNSHARE(job, track->values);
            for (size_t i = 0; i < track->values.count; i += (size_t)track->width) {
                reorient_value(change, track->channel, &track->values.at[i]);
            }
        }
    }
}

ObModel ob_reoriented_model(ObJob *job, const ObModel *model, int32_t quarters, float scale) {
    Reorientation change = {(quarters % 4 + 4) % 4, scale};
    mat4 forth = GLM_MAT4_IDENTITY_INIT;
    mat4 back;
    for (size_t axis = 0; axis < 3; axis++) {
        reorient_value(change, OB_TRANSLATION, forth[axis]);
    }
    glm_mat4_inv(forth, back);
    ObModel reoriented = *model;
    OB_UNSHARE(job, reoriented.nodes);
    for (ObNode *node = reoriented.nodes.at; node < reoriented.nodes.at + reoriented.nodes.count;
         node++) {
        reorient_value(change, OB_TRANSLATION, node->translation);
        reorient_value(change, OB_ROTATION, node->rotation);
        reorient_value(change, OB_SCALE, node->scale);
    }
    OB_UNSHARE(job, reoriented.meshes);
    for (ObMesh *mesh = reoriented.meshes.at; mesh < reoriented.meshes.at + reoriented.meshes.count;
         mesh++) {
        *mesh = ob_moved_mesh(job, mesh, (float *)forth);
        OB_UNSHARE(job, mesh->skin.inverse_binds);
        for (size_t i = 0; i < mesh->skin.nodes.count; i++) {
            vec4 *bind = ((mat4 *)mesh->skin.inverse_binds.at)[i];
            mat4 half;
            glm_mat4_mul(bind, back, half);
            glm_mat4_mul(forth, half, bind);
        }
    }
    OB_UNSHARE(job, reoriented.clips);
    for (size_t i = 0; i < reoriented.clips.count; i++) {
        reorient_clip(job, change, &reoriented.clips.at[i]);
    }
    return reoriented;
}
