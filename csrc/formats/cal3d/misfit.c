#include "formats/cal3d/misfit.h"

#include <math.h>

#include "anim/sample.h"
#include "formats/cal3d/transforms.h"

/* Bones keep their lengths, so a track repeats its bone's offset. A rotation says much less, and
 * counts only for a track that has no offset. */
static double misfit_of_animation(const CalPart *part, const CalPart *skeleton) {
    double gaps = 0;
    double lengths = 0;
    double angles = 0;
    for (size_t i = 0; i < part->pieces.count; i++) {
        const CalPiece *track = &part->pieces.at[i];
        CalBone *bone = &skeleton->pieces.at[track->id].bone;
        if (track->keys.count == 0 || bone->parent == OB_NONE) {
            continue;
        }
        CalTransform key = cal_usual(track->keys.at[0].transform);
        if (key.translation[0] == CAL_AT_REST) {
            angles += ob_angle_between(key.rotation, cal_usual(bone->local).rotation);
        } else {
            gaps += glm_vec3_distance(key.translation, bone->local.translation);
            lengths += glm_vec3_norm(key.translation) + glm_vec3_norm(bone->local.translation);
        }
    }
    return (lengths > 0 ? gaps / lengths : 0) +
           angles / GLM_PI / (double)OB_MAX(part->pieces.count, 1);
}

static float distance_to_line(float *point, float *start, float *end) {
    vec3 along;
    vec3 offset;
    glm_vec3_sub(end, start, along);
    glm_vec3_sub(point, start, offset);
    float length = glm_vec3_norm2(along);
    float share = length > 0 ? glm_clamp_zo(glm_vec3_dot(offset, along) / length) : 0;
    glm_vec3_muladds(along, -share, offset);
    return glm_vec3_norm(offset);
}

/* A bone lies among the vertices that follow it. It runs from its head to the middle of its
 * children's. */
static double misfit_of_mesh(ObJob *job, const CalPart *part, const CalPart *skeleton) {
    size_t count = skeleton->pieces.count;
    vec3 *heads = ob_scratch(job, count, sizeof *heads);
    vec4 *children = ob_scratch(job, count, sizeof *children); /* The fourth number counts them. */
    vec4 *followers = ob_scratch(job, count, sizeof *followers); /* The fourth is their weight. */
    for (size_t i = 0; i < count; i++) {
        const CalBone *bone = &skeleton->pieces.at[i].bone;
        vec4 head;
        glm_vec4(cal_bound_place(bone).translation, 1, head);
        glm_vec3_copy(head, heads[i]);
        if (bone->parent != OB_NONE) {
            glm_vec4_add(children[bone->parent], head, children[bone->parent]);
        }
    }
    for (size_t i = 0; i < part->pieces.count; i++) {
        const CalSubmesh *submesh = &part->pieces.at[i].submesh;
        for (size_t index = 0; index < submesh->vertices.count; index++) {
            CalVertex *vertex = &submesh->vertices.at[index];
            vec4 place;
            glm_vec4(vertex->position, 1, place);
            for (size_t k = 0; k < vertex->influences.count; k++) {
                CalInfluence influence = vertex->influences.at[k];
                glm_vec4_muladds(place, influence.weight, followers[influence.bone]);
            }
        }
    }
    double gaps = 0;
    double lengths = 0;
    for (size_t i = 0; i < count; i++) {
        if (followers[i][3] > 0) {
            vec3 middle;
            vec3 tail;
            glm_vec3_divs(followers[i], followers[i][3], middle);
            glm_vec3_copy(heads[i], tail);
            if (children[i][3] > 0) {
                glm_vec3_divs(children[i], children[i][3], tail);
            }
            gaps += distance_to_line(middle, heads[i], tail);
            lengths += glm_vec3_norm(middle) + glm_vec3_norm(heads[i]);
        }
    }
    return lengths > 0 ? gaps / lengths : 0;
}

double cal_misfit(ObJob *job, const CalPart *part, const CalPart *skeleton) {
    double misfit = part->kind == CAL_MESH ? misfit_of_mesh(job, part, skeleton)
                                           : misfit_of_animation(part, skeleton);
    return isfinite(misfit) ? misfit : 1;
}
