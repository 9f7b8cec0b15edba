#include "formats/cal3d/first_face.h"

#include <float.h>
#include <math.h>

#include "base/vectors.h"

/* Returns whether a triangle has an area that no rounding takes away, and its normal. */
static bool has_area(const CalSubmesh *submesh, const int32_t *triangle, vec3 normal) {
    vec3 sides[2];
    for (size_t k = 0; k < 2; k++) {
        glm_vec3_sub(submesh->vertices.at[triangle[k + 1]].position,
                     submesh->vertices.at[triangle[0]].position, sides[k]);
    }
    glm_vec3_cross(sides[0], sides[1], normal);
    float longest = fmaxf(glm_vec3_norm2(sides[0]), glm_vec3_norm2(sides[1]));
    return !(glm_vec3_norm(normal) < fmaxf(1e-5F * longest, 1e-15F));
}

static bool opposes(const CalSubmesh *submesh, const int32_t *triangle) {
    vec3 normal;
    has_area(submesh, triangle, normal);
    return glm_vec3_dot(normal, submesh->vertices.at[triangle[0]].normal) < 0;
}

bool cal_is_flipped(const CalSubmesh *submesh) {
    return submesh->corners.count > 0 && opposes(submesh, submesh->corners.at);
}

/* Swaps the first face with one among the first `count` corners that has an area, and that with
 * `is_strict` also agrees with its normal. Returns false if there is none. */
static bool lead(CalSubmesh *submesh, size_t count, bool is_strict) {
    for (size_t corner = 0; corner < count; corner++) {
        int32_t *face = &submesh->corners.at[corner - corner % 3];
        int32_t rotated[3] = {face[corner % 3], face[(corner + 1) % 3], face[(corner + 2) % 3]};
        if (has_area(submesh, rotated, (vec3){0}) && !(is_strict && opposes(submesh, rotated))) {
            memmove(face, submesh->corners.at, sizeof rotated);
            memcpy(submesh->corners.at, rotated, sizeof rotated);
            return true;
        }
    }
    return false;
}

/* Levels of detail cut faces off the end, so only those that are never cut may change places. */
static size_t free_corners(const CalSubmesh *submesh) {
    int64_t faces = (int64_t)submesh->corners.count / 3;
    for (size_t step = 1; (int64_t)step <= submesh->lod_steps && step <= submesh->vertices.count;
         step++) {
        faces -= OB_MAX(submesh->vertices.at[submesh->vertices.count - step].collapse[1], 0);
    }
    return 3 * (size_t)OB_MAX(faces, 1);
}

/* Moves two corners of the first face until it has an area, which takes about a hundred-thousandth
 * of its size. A morph or a bone may yet open the faces, so none is left out. */
static void open_first_face(ObJob *job, CalSubmesh *submesh) {
    int32_t *face = submesh->corners.at;
    for (size_t k = 1; k < 3; k++) {
        if (face[k] == face[0] || face[k] == face[k - 1]) {
            CalVertex copy = submesh->vertices.at[face[k]];
            face[k] = (int32_t)submesh->vertices.count;
            OB_APPEND(job, submesh->vertices, copy);
        }
    }
    OB_UNSHARE(job, submesh->vertices);
    CalVertex *moved[] = {&submesh->vertices.at[face[1]], &submesh->vertices.at[face[2]]};
    CalVertex before[] = {*moved[0], *moved[1]};
    for (int power = -24; power < FLT_MAX_EXP - 1; power++) {
        /* Each of the two corners tries both ways along each axis. */
        for (size_t ways = 0; ways < 36; ways++) {
            for (size_t k = 0; k < 2; k++) {
                size_t way = k == 0 ? ways % 6 : ways / 6;
                *moved[k] = before[k];
                moved[k]->position[way / 2] += ldexpf(way % 2 ? -1 : 1, power);
            }
            if (has_area(submesh, face, (vec3){0}) && !opposes(submesh, face)) {
                return;
            }
        }
    }
    *moved[0] = before[0];
    *moved[1] = before[1];
}

void cal_lead_with_a_true_face(ObJob *job, CalSubmesh *submesh, const char *name) {
    OB_UNSHARE(job, submesh->corners);
    if (submesh->corners.count == 0 || lead(submesh, free_corners(submesh), true)) {
        return;
    }
    if (submesh->lod_steps > 0 && !lead(submesh, free_corners(submesh), false)) {
        ob_warn_on(job, "detail-levels-lost", OB_CULPRIT(MESH, name),
                   "the faces of \"%s\" changed, so its levels of detail are left out", name);
        submesh->lod_steps = 0;
    }
    if (lead(submesh, free_corners(submesh), true)) {
        return;
    }
    if (lead(submesh, free_corners(submesh), false)) {
        ob_warn_on(job, "normals-opposed", OB_CULPRIT(MESH, name),
                   "the normals of \"%s\" oppose its faces, so the game flips those", name);
        return;
    }
    open_first_face(job, submesh);
}

void cal_lead_target_with_a_face(ObJob *job, CalSubmesh *submesh) {
    OB_UNSHARE(job, submesh->corners);
    if (!lead(submesh, submesh->corners.count, false)) {
        submesh->corners.count = 0;
    }
}
