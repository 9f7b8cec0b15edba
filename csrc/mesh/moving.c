#include "mesh/moving.h"

#include "base/vectors.h"
#include "mesh/picking.h"

static void flip_faces(ObJob *job, ObMesh *mesh) {
    ObInts picks;
    OB_NEW(job, picks, mesh->corners.count);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        int32_t first = mesh->face_starts.at[face];
        int32_t count = mesh->face_starts.at[face + 1] - first;
        for (int32_t corner = 0; corner < count; corner++) {
            picks.at[first + corner] = first + (count - corner) % count;
        }
    }
    ob_pick_corners(job, mesh, picks);
}

static void store_moved(ObFloats points, mat4 matrix, float *moved) {
    /* This is a copy, which no store can be taken to change. */
    mat4 own;
    glm_mat4_copy(matrix, own);
    for (size_t i = 0; i < points.count; i += 3) {
        ob_store_point(ob_moved_point(own, &points.at[i]), &moved[i]);
    }
}

void ob_move_points(ObFloats points, const float *matrix) {
    store_moved(points, (vec4 *)matrix, points.at);
}

static void move_points(ObJob *job, ObFloats *points, mat4 matrix) {
    ObFloats before = *points;
    OB_NEW(job, *points, before.count);
    store_moved(before, matrix, points->at);
}

static void move_normals(ObJob *job, ObFloats *normals, mat4 matrix) {
    OB_UNSHARE(job, *normals);
    for (size_t i = 0; i < normals->count; i += 3) {
        glm_mat4_mulv3(matrix, &normals->at[i], 0, &normals->at[i]);
        glm_vec3_normalize(&normals->at[i]);
    }
}

ObMesh ob_moved_mesh(ObJob *job, const ObMesh *mesh, const float *matrix) {
    mat4 transform;
    mat4 normals = GLM_MAT4_IDENTITY_INIT;
    memcpy(transform, matrix, sizeof transform);
    bool still = true;
    for (size_t column = 0; column < 4; column++) {
        still = still && glm_vec4_eqv(transform[column], normals[column]);
    }
    ObMesh moved = *mesh;
    if (still) {
        return moved;
    }
    bool mirrors = glm_mat4_det(transform) < 0;
    for (size_t axis = 0; axis < 3; axis++) {
        glm_vec3_cross(transform[(axis + 1 + mirrors) % 3], transform[(axis + 2 - mirrors) % 3],
                       normals[axis]);
    }
    move_points(job, &moved.positions, transform);
    OB_UNSHARE(job, moved.frames);
    for (size_t i = 0; i < moved.frames.count; i++) {
        move_points(job, &moved.frames.at[i].positions, transform);
        move_normals(job, &moved.frames.at[i].normals, normals);
    }
    moved.layers.count = 0;
    for (size_t i = 0; i < mesh->layers.count; i++) {
        ObLayer layer = mesh->layers.at[i];
        if (layer.width == 3 && strcmp(layer.name, "normal") == 0) {
            move_normals(job, &layer.floats, normals);
        }
        if (strcmp(layer.name, "tangent") != 0) {
            OB_PUSH(job, moved.layers, layer);
        }
    }
    if (mirrors) {
        flip_faces(job, &moved);
    }
    return moved;
}
