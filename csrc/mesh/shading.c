#include "mesh/shading.h"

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
