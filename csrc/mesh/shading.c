#include "mesh/shading.h"

#include "base/map.h"
#include "base/vectors.h"
#include "mesh/triangles.h"
#include "mesh/variants.h"

/* glm_vec3_normalize gives up on vectors as short as a small triangle's cross product. */
static void normalise(float *vector, const float *otherwise) {
    float length = glm_vec3_norm(vector);
    if (isnormal(length)) {
        glm_vec3_divs(vector, length, vector);
    } else {
        glm_vec3_copy((float *)otherwise, vector);
    }
}

void ob_triangle_plane(ObFloats positions, const int32_t *vertices, float *plane) {
    ob_cross_sides(vertices, positions, plane);
    normalise(plane, GLM_VEC3_ZERO);
    plane[3] = -glm_vec3_dot(plane, &positions.at[3 * (size_t)vertices[0]]);
}

ObFloats ob_smooth_normals(ObJob *job, ObFloats positions, ObInts corners, const int32_t *masks) {
    /* Triangles with one mask are summed first, so a crowded vertex costs no more than its masks.
     */
    int32_t *corner_masks = ob_scratch(job, corners.count, sizeof *corner_masks);
    for (size_t corner = 0; corner < corners.count; corner++) {
        corner_masks[corner] = masks[corner / 3];
    }
    size_t vertex_count = positions.count / 3;
    ObVariants groups = ob_find_variants(job, corners, vertex_count, corner_masks);
    int32_t *next = ob_scratch_indices(job, groups.vertices.count);
    for (size_t group = vertex_count; group < groups.vertices.count; group++) {
        next[group] = next[groups.vertices.at[group]];
        next[groups.vertices.at[group]] = (int32_t)group;
    }
    vec3 *sums = ob_scratch(job, groups.vertices.count, sizeof *sums);
    ObFloats normals;
    OB_NEW(job, normals, 3 * corners.count);
    for (size_t corner = 0; corner < corners.count; corner++) {
        float *sum = sums[groups.corners.at[corner]];
        ob_cross_sides(&corners.at[corner - corner % 3], positions, &normals.at[3 * corner]);
        glm_vec3_add(sum, &normals.at[3 * corner], sum);
    }
    for (size_t corner = 0; corner < corners.count; corner++) {
        float *normal = &normals.at[3 * corner];
        glm_vec3_scale(normal, corner_masks[corner] == 0 ? 1 : 0, normal);
        for (int32_t group = corners.at[corner]; group != OB_NONE; group = next[group]) {
            if (corner_masks[groups.first_corners.at[group]] & corner_masks[corner]) {
                glm_vec3_add(normal, sums[group], normal);
            }
        }
        normalise(normal, GLM_ZUP);
    }
    return normals;
}

ObFloats ob_tangents(ObJob *job, ObFloats positions, ObInts corners, ObFloats normals,
                     ObFloats uvs) {
    size_t vertex_count = positions.count / 3;
    vec3 *bitangents = ob_scratch(job, vertex_count, sizeof *bitangents);
    ObFloats tangents;
    OB_NEW(job, tangents, 4 * vertex_count);
    for (size_t first = 0; first < corners.count; first += 3) {
        const int32_t *vertices = &corners.at[first];
        vec3 sides[2];
        vec2 steps[2];
        for (size_t i = 0; i < 2; i++) {
            glm_vec3_sub(&positions.at[3 * (size_t)vertices[i + 1]],
                         &positions.at[3 * (size_t)vertices[0]], sides[i]);
            glm_vec2_sub(&uvs.at[2 * (size_t)vertices[i + 1]], &uvs.at[2 * (size_t)vertices[0]],
                         steps[i]);
        }
        float handedness = glm_signf(glm_vec2_cross(steps[0], steps[1]));
        for (size_t i = 0; i < 3; i++) {
            float *tangent = &tangents.at[4 * (size_t)vertices[i]];
            glm_vec3_muladds(sides[0], handedness * steps[1][1], tangent);
            glm_vec3_muladds(sides[1], -handedness * steps[0][1], tangent);
            glm_vec3_muladds(sides[0], -handedness * steps[1][0], bitangents[vertices[i]]);
            glm_vec3_muladds(sides[1], handedness * steps[0][0], bitangents[vertices[i]]);
        }
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        float *tangent = &tangents.at[4 * vertex];
        float *normal = &normals.at[3 * vertex];
        vec3 across;
        glm_vec3_cross(normal, fabsf(normal[0]) < 0.9F ? GLM_XUP : GLM_YUP, across);
        normalise(across, GLM_XUP);
        glm_vec3_muladds(normal, -glm_vec3_dot(normal, tangent), tangent);
        normalise(tangent, across);
        glm_vec3_cross(normal, tangent, across);
        tangent[3] = glm_vec3_dot(across, bitangents[vertex]) < 0 ? -1 : 1;
    }
    return tangents;
}

int32_t *ob_neighbours(ObJob *job, ObFloats positions, ObInts corners) {
    int32_t *merged = ob_scratch(job, positions.count / 3, sizeof *merged);
    ob_refine_kinds(job, merged, positions, 3);
    int32_t *neighbours = ob_scratch_indices(job, corners.count);
    ObMap edges = ob_map_new(job, corners.count);
    for (size_t corner = 0; corner < corners.count; corner++) {
        int32_t start = merged[corners.at[corner]];
        int32_t end = merged[corners.at[corner - corner % 3 + (corner + 1) % 3]];
        int32_t other = *ob_map_slot(&edges, (ObKey){{end, start}});
        if (other != OB_NONE && neighbours[other] == OB_NONE && (size_t)other / 3 != corner / 3) {
            neighbours[other] = (int32_t)(corner / 3);
            neighbours[corner] = other / 3;
        }
        *ob_map_slot(&edges, (ObKey){{start, end}}) = (int32_t)corner;
    }
    return neighbours;
}
