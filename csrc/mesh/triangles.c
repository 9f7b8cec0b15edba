#include "mesh/triangles.h"

#include "base/vectors.h"

ObTriangles ob_triangulate(ObJob *job, const ObMesh *mesh) {
    size_t count = ob_triangle_count(mesh);
    ObTriangles triangles = {count, ob_scratch(job, 3 * count, sizeof(int32_t)),
                             ob_scratch(job, 3 * count, sizeof(int32_t)),
                             ob_scratch(job, count, sizeof(int32_t))};
    size_t next = 0;
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        int32_t first = mesh->face_starts.at[face];
        for (int32_t last = first + 2; last < mesh->face_starts.at[face + 1]; last++, next++) {
            triangles.corners[3 * next] = first;
            triangles.corners[3 * next + 1] = last - 1;
            triangles.corners[3 * next + 2] = last;
            triangles.faces[next] = (int32_t)face;
        }
    }
    for (size_t i = 0; i < 3 * count; i++) {
        triangles.vertices[i] = mesh->corners.at[triangles.corners[i]];
    }
    return triangles;
}

void ob_cross_sides(const int32_t *vertices, ObFloats positions, float *cross) {
    vec3 sides[2];
    for (size_t i = 0; i < 2; i++) {
        glm_vec3_sub(&positions.at[3 * (size_t)vertices[i + 1]],
                     &positions.at[3 * (size_t)vertices[0]], sides[i]);
    }
    glm_vec3_cross(sides[0], sides[1], cross);
}

void ob_sum_normals(ObTriangles triangles, ObFloats positions, float *normals) {
    memset(normals, 0, positions.count * sizeof *normals);
    for (size_t i = 0; i < triangles.count; i++) {
        const int32_t *vertices = &triangles.vertices[3 * i];
        vec3 cross;
        ob_cross_sides(vertices, positions, cross);
        float length = glm_vec3_norm(cross);
        for (size_t corner = 0; isnormal(length) && corner < 3; corner++) {
            glm_vec3_muladds(cross, 1 / length, &normals[3 * (size_t)vertices[corner]]);
        }
    }
}

double ob_surface_area(ObTriangles triangles, ObFloats positions) {
    double area = 0;
    for (size_t i = 0; i < triangles.count; i++) {
        vec3 cross;
        ob_cross_sides(&triangles.vertices[3 * i], positions, cross);
        area += glm_vec3_norm(cross) / 2;
    }
    return area;
}
