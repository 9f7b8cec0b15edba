#include "convert/turn.h"

#include "base/vectors.h"
#include "mesh/moving.h"

typedef struct {
    int32_t quarters;
    float scale;
} Turn;

static void turn_value(Turn turn, int32_t channel, float *value) {
    for (int32_t i = 0; i < turn.quarters; i++) {
        float x = value[0];
        value[0] = channel == OB_SCALE ? value[1] : 0 - value[1];
        value[1] = x;
    }
    glm_vec3_scale(value, channel == OB_TRANSLATION ? turn.scale : 1, value);
}

static void turn_clip(ObJob *job, Turn turn, ObClip *clip) {
    OB_UNSHARE(job, clip->tracks);
    for (ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count; track++) {
        if (track->channel <= OB_SCALE) {
            OB_UNSHARE(job, track->values);
            for (size_t i = 0; i < track->values.count; i += (size_t)track->width) {
                turn_value(turn, track->channel, &track->values.at[i]);
            }
        }
    }
}

ObModel ob_turned_model(ObJob *job, const ObModel *model, int32_t quarters, float scale) {
    Turn turn = {(quarters % 4 + 4) % 4, scale};
    mat4 forth = GLM_MAT4_IDENTITY_INIT;
    mat4 back;
    for (size_t axis = 0; axis < 3; axis++) {
        turn_value(turn, OB_TRANSLATION, forth[axis]);
    }
    glm_mat4_inv(forth, back);
    ObModel turned = *model;
    OB_UNSHARE(job, turned.nodes);
    for (ObNode *node = turned.nodes.at; node < turned.nodes.at + turned.nodes.count; node++) {
        turn_value(turn, OB_TRANSLATION, node->translation);
        turn_value(turn, OB_ROTATION, node->rotation);
        turn_value(turn, OB_SCALE, node->scale);
    }
    OB_UNSHARE(job, turned.meshes);
    for (ObMesh *mesh = turned.meshes.at; mesh < turned.meshes.at + turned.meshes.count; mesh++) {
        *mesh = ob_moved_mesh(job, mesh, (float *)forth);
        OB_UNSHARE(job, mesh->skin.inverse_binds);
        for (size_t i = 0; i < mesh->skin.nodes.count; i++) {
            vec4 *bind = ((mat4 *)mesh->skin.inverse_binds.at)[i];
            mat4 half;
            glm_mat4_mul(bind, back, half);
            glm_mat4_mul(forth, half, bind);
        }
    }
    OB_UNSHARE(job, turned.clips);
    for (size_t i = 0; i < turned.clips.count; i++) {
        turn_clip(job, turn, &turned.clips.at[i]);
    }
    return turned;
}
