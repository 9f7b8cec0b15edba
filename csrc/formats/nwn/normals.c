#include "formats/nwn/normals.h"

#include "base/vectors.h"

static void normalise(float *vector) {
    float square = glm_vec3_norm2(vector);
    if (!isnormal(square)) {
        glm_vec3_copy(GLM_XUP, vector);
    } else if (fabsf(square - 1) >= 1e-5F) {
        glm_vec3_scale(vector, sqrtf(1 / square), vector);
    }
}

static float *point_at(ObFloats positions, int32_t vertex) {
    return &positions.at[3 * (size_t)vertex];
}

static void cross_sides(ObFloats positions, const int32_t *vertices, float *cross) {
    vec3 sides[2];
    for (size_t i = 0; i < 2; i++) {
        glm_vec3_sub(point_at(positions, vertices[i + 1]), point_at(positions, vertices[i]),
                     sides[i]);
    }
    glm_vec3_cross(sides[0], sides[1], cross);
}

void nwn_face_plane(ObFloats positions, const int32_t *vertices, float *plane) {
    cross_sides(positions, vertices, plane);
    normalise(plane);
    plane[3] = -glm_vec3_dot(plane, point_at(positions, vertices[0]));
}

/* This is a normal that the corners at one vertex can share, with the groups that have it. */
typedef struct {
    vec3 normal;
    int32_t groups;
} Shared;

typedef struct {
    const int32_t *masks;
    vec3 *crosses;       /* Each face has one, as long as twice its area. */
    const int32_t *next; /* This has the next corner at the same vertex. */
} Smoother;

static void sum_from(const Smoother *smoother, int32_t corner, float *normal) {
    int32_t mask = smoother->masks[corner / 3];
    glm_vec3_copy(smoother->crosses[corner / 3], normal);
    for (int32_t later = smoother->next[corner]; mask != 0 && later != OB_NONE;
         later = smoother->next[later]) {
        if (smoother->masks[later / 3] & mask) {
            glm_vec3_add(normal, smoother->crosses[later / 3], normal);
        }
    }
    if (glm_vec3_norm2(normal) == 0) {
        glm_vec3_copy(smoother->crosses[corner / 3], normal);
    }
    normalise(normal);
}

/* A corner takes the normal of the first earlier one in any of its groups, unless that points the
 * other way. Else it sums its own face and the later ones. */
static void smooth_vertex(const Smoother *smoother, int32_t first, float *normals) {
    /* Only a hostile file fills this, and then its further corners are flat. */
    enum { MOST_SHARED = 128 };
    Shared shared[MOST_SHARED];
    size_t count = 0;
    for (int32_t corner = first; corner != OB_NONE; corner = smoother->next[corner]) {
        int32_t mask = smoother->masks[corner / 3];
        float *normal = &normals[3 * (size_t)corner];
        glm_vec3_copy(smoother->crosses[corner / 3], normal);
        normalise(normal);
        size_t found = 0;
        while (found < count && !((shared[found].groups & mask) &&
                                  glm_vec3_dot(normal, shared[found].normal) >= -0.99F)) {
            found++;
        }
        int32_t known = 0;
        if (found < count) {
            glm_vec3_copy(shared[found].normal, normal);
        } else if (count < MOST_SHARED) {
            sum_from(smoother, corner, normal);
        }
        for (size_t i = found; i < count; i++) {
            known |= glm_vec3_eqv(shared[i].normal, normal) ? shared[i].groups : 0;
        }
        if ((mask & ~known) && count < MOST_SHARED) {
            shared[count++] = (Shared){{normal[0], normal[1], normal[2]}, mask};
        }
    }
}

ObFloats nwn_smooth_normals(ObJob *job, const NwnFaces *faces) {
    ObInts corners = faces->corners;
    int32_t *first = ob_scratch_indices(job, faces->positions.count / 3);
    int32_t *next = ob_scratch_indices(job, corners.count);
    Smoother smoother = {faces->smoothing.at, ob_scratch(job, corners.count / 3, sizeof(vec3)),
                         next};
    for (size_t corner = corners.count; corner-- > 0;) {
        next[corner] = first[corners.at[corner]];
        first[corners.at[corner]] = (int32_t)corner;
    }
    for (size_t face = 0; face < corners.count / 3; face++) {
        cross_sides(faces->positions, &corners.at[3 * face], smoother.crosses[face]);
    }
    ObFloats normals;
    OB_NEW(job, normals, 3 * corners.count);
    for (size_t vertex = 0; vertex < faces->positions.count / 3; vertex++) {
        smooth_vertex(&smoother, first[vertex], normals.at);
    }
    return normals;
}

/* Computes the way in which U rises across a face, and returns -1 if its UVs are mirrored. */
static float face_tangent(const NwnFaces *faces, size_t face, ObFloats normals, float *tangent) {
    const int32_t *vertices = &faces->corners.at[3 * face];
    float *uvs = &faces->uvs[0].at[6 * face];
    vec3 sides[2];
    vec2 steps[2];
    for (size_t i = 0; i < 2; i++) {
        glm_vec3_sub(point_at(faces->positions, vertices[i + 1]),
                     point_at(faces->positions, vertices[0]), sides[i]);
        glm_vec2_sub(&uvs[2 * i + 2], uvs, steps[i]);
    }
    float area = glm_vec2_cross(steps[0], steps[1]);
    for (size_t axis = 0; axis < 3; axis++) {
        const float *turned = &normals.at[9 * face + (axis + 1) % 3];
        tangent[axis] = area == 0
                            ? (turned[0] + turned[3] + turned[6]) / 3
                            : (steps[1][1] * sides[0][axis] - steps[0][1] * sides[1][axis]) / area;
    }
    return area < 0 ? -1 : 1;
}

ObFloats nwn_make_tangents(ObJob *job, const NwnFaces *faces, ObInts kept, ObFloats normals,
                           ObVariants *variants, bool may_split) {
    int32_t *copies = ob_scratch_indices(job, variants->vertices.count);
    ObFloats tangents;
    OB_NEW(job, tangents, 8 * variants->vertices.count);
    for (size_t i = 0; i < kept.count; i++) {
        size_t face = (size_t)kept.at[i];
        vec3 along;
        float sign = face_tangent(faces, face, normals, along);
        for (size_t corner = 3 * face; corner < 3 * face + 3; corner++) {
            int32_t *vertex = &variants->corners.at[corner];
            if (may_split && tangents.at[4 * (size_t)*vertex + 3] == -sign) {
                if (copies[*vertex] == OB_NONE) {
                    copies[*vertex] = (int32_t)variants->vertices.count;
                    OB_PUSH(job, variants->vertices, faces->corners.at[corner]);
                    OB_PUSH(job, variants->first_corners, (int32_t)corner);
                }
                *vertex = copies[*vertex];
            }
            float *tangent = &tangents.at[4 * (size_t)*vertex];
            glm_vec3_add(tangent, along, tangent);
            tangent[3] = sign;
        }
    }
    tangents.count = 4 * variants->vertices.count;
    for (size_t vertex = 0; vertex < variants->vertices.count; vertex++) {
        float *tangent = &tangents.at[4 * vertex];
        int32_t corner = variants->first_corners.at[vertex];
        if (corner != OB_NONE) {
            float *normal = &normals.at[3 * (size_t)corner];
            glm_vec3_muladds(normal, -glm_vec3_dot(normal, tangent), tangent);
        }
        normalise(tangent);
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
    return tangents;
}
