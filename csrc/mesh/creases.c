#include "mesh/creases.h"

#include "base/map.h"
#include "base/vectors.h"
#include "mesh/picking.h"
#include "mesh/shading.h"
#include "mesh/triangles.h"
#include "mesh/variants.h"

/* Editors round the normals of a smooth surface by up to two degrees, but not a flat face's. */
static const float alike_if_smooth = 0.9995F;
static const float alike_if_flat = 0.999999F;

/* A search among the vertices at one place gives up after so many. */
enum { MOST_TRIES = 64 };

static bool make_unit(float *vector) {
    float length = glm_vec3_norm(vector);
    if (isnormal(length)) {
        glm_vec3_divs(vector, length, vector);
    }
    return isnormal(length);
}

ObFloats ob_corner_normals(ObJob *job, const ObMesh *mesh) {
    ObFloats normals = ob_layer_floats(mesh, "normal", OB_PER_CORNER, 3);
    ObInts groups = ob_layer_values(mesh, "smoothing", OB_PER_FACE);
    if (normals.count > 0 || groups.count == 0) {
        return normals;
    }
    ObTriangles triangles = ob_triangulate(job, mesh);
    int32_t *masks = ob_scratch(job, triangles.count, sizeof *masks);
    for (size_t i = 0; i < triangles.count; i++) {
        masks[i] = groups.at[triangles.faces[i]];
    }
    ObInts vertices = {triangles.vertices, 3 * triangles.count};
    ObFloats cut = ob_smooth_normals(job, mesh->positions, vertices, masks);
    OB_NEW(job, normals, 3 * mesh->corners.count);
    for (size_t i = 0; i < vertices.count; i++) {
        glm_vec3_copy(&cut.at[3 * i], &normals.at[3 * (size_t)triangles.corners[i]]);
    }
    return normals;
}

void ob_give_corners_normals(ObJob *job, ObMesh *mesh) {
    if (ob_layer_floats(mesh, "normal", OB_PER_CORNER, 3).count > 0) {
        return;
    }
    ObFloats normals = ob_corner_normals(job, mesh);
    if (normals.count == 0) {
        ObFloats sums = {ob_scratch(job, mesh->positions.count, sizeof(float)),
                         mesh->positions.count};
        ob_sum_normals(ob_triangulate(job, mesh), mesh->positions, sums.at);
        for (size_t i = 0; i < sums.count; i += 3) {
            make_unit(&sums.at[i]);
        }
        normals = ob_pick_rows(job, sums, 3, mesh->corners);
    }
    OB_APPEND(job, mesh->layers, (ObLayer){"normal", OB_PER_CORNER, {0}, 3, normals});
}

/* Computes axes that turn with a face, from its normal and an edge. Returns false if it has no
 * area. */
static bool find_face_axes(const int32_t *vertices, ObFloats positions, mat3 axes) {
    ob_cross_sides(vertices, positions, axes[2]);
    glm_vec3_sub(&positions.at[3 * (size_t)vertices[1]], &positions.at[3 * (size_t)vertices[0]],
                 axes[0]);
    bool has_area = make_unit(axes[2]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
    has_area = make_unit(axes[1]) && has_area;
    glm_vec3_cross(axes[1], axes[2], axes[0]);
    return has_area;
}

void ob_turn_normals(const ObMesh *mesh, ObFloats positions, ObFloats normals) {
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        const int32_t *start = &mesh->face_starts.at[face];
        mat3 before;
        mat3 after;
        if (find_face_axes(&mesh->corners.at[*start], mesh->positions, before) &&
            find_face_axes(&mesh->corners.at[*start], positions, after)) {
            glm_mat3_transpose(before);
            glm_mat3_mul(after, before, after);
            for (size_t corner = (size_t)start[0]; corner < (size_t)start[1]; corner++) {
                glm_mat3_mulv(after, &normals.at[3 * corner], &normals.at[3 * corner]);
            }
        }
    }
}

static bool always_together(const ObMesh *mesh, size_t a, size_t b, float slack) {
    for (const ObFrame *frame = mesh->frames.at; frame < mesh->frames.at + mesh->frames.count;
         frame++) {
        if (glm_vec3_distance2(&frame->positions.at[3 * a], &frame->positions.at[3 * b]) >
            slack * slack) {
            return false;
        }
    }
    return true;
}

int32_t *ob_find_places(ObJob *job, const ObMesh *mesh, const bool *unwelded) {
    size_t count = ob_vertex_count(mesh);
    float slack = FLT_MIN;
    for (size_t i = 0; i < mesh->positions.count; i++) {
        slack = OB_MAX(slack, 1e-5F * fabsf(mesh->positions.at[i]));
    }
    int32_t *places = ob_scratch(job, count, sizeof *places);
    int32_t *earlier = ob_scratch_indices(job, count);
    ObMap cells = ob_map_new(job, count);
    for (size_t vertex = 0; vertex < count; vertex++) {
        places[vertex] = (int32_t)vertex;
        if (unwelded[vertex]) {
            continue;
        }
        ObKey cell = {{0}};
        for (size_t axis = 0; axis < 3; axis++) {
            cell.parts[axis] = (int32_t)lroundf(mesh->positions.at[3 * vertex + axis] / slack);
        }
        int32_t *last = ob_map_slot(&cells, cell);
        int32_t other = *last;
        for (int tries = 1;
             other != OB_NONE && !always_together(mesh, vertex, (size_t)other, slack); tries++) {
            other = tries < MOST_TRIES ? earlier[other] : OB_NONE;
        }
        if (other == OB_NONE) {
            earlier[vertex] = *last;
            *last = (int32_t)vertex;
        } else {
            places[vertex] = other;
        }
    }
    return places;
}

/* A fan is the corners that become one vertex. */
typedef struct {
    vec3 normal; /* This is its first corner's. */
    bool is_flat;
    int32_t vertex;
    int32_t earlier; /* This is another fan at the same place, or OB_NONE. */
} Fan;

typedef OB_ARRAY(Fan) Fans;

static bool can_join(Fan *fan, Fan *corner, float least_cosine) {
    if (least_cosine <= -1 || glm_vec3_eq(fan->normal, 0) || glm_vec3_eq(corner->normal, 0)) {
        if (fan->vertex == corner->vertex) {
            return true;
        }
        least_cosine = 1;
    }
    float alike = fan->is_flat || corner->is_flat ? alike_if_flat : alike_if_smooth;
    return glm_vec3_dot(fan->normal, corner->normal) >= OB_MIN(least_cosine, alike);
}

static Fan fan_of_corner(const ObMesh *mesh, ObFloats normals, size_t first, size_t corner) {
    Fan fan = {.vertex = mesh->corners.at[corner]};
    if (normals.count > 0) {
        glm_vec3_copy(&normals.at[3 * corner], fan.normal);
        make_unit(fan.normal);
        fan.is_flat = glm_vec3_eqv(&normals.at[3 * first], &normals.at[3 * first + 3]) &&
                      glm_vec3_eqv(&normals.at[3 * first], &normals.at[3 * first + 6]);
    }
    return fan;
}

/* Returns the fans, and stores each corner's in `fan_at`. */
static Fans find_fans(ObJob *job, const ObMesh *mesh, ObCreasing creasing, int32_t *fan_at) {
    ObFloats normals = ob_corner_normals(job, mesh);
    const int32_t *places = creasing.places;
    int32_t *last_at = ob_scratch_indices(job, ob_vertex_count(mesh));
    Fans fans = {ob_scratch(job, mesh->corners.count, sizeof(Fan)), 0};
    for (size_t face = 0, corner = 0; corner < mesh->corners.count; corner++) {
        face += corner == (size_t)mesh->face_starts.at[face + 1];
        Fan own = fan_of_corner(mesh, normals, (size_t)mesh->face_starts.at[face], corner);
        int32_t *last = &last_at[places[own.vertex]];
        int32_t fan = *last;
        for (int tries = 1; fan != OB_NONE && !can_join(&fans.at[fan], &own, creasing.least_cosine);
             tries++) {
            fan = tries < MOST_TRIES ? fans.at[fan].earlier : OB_NONE;
        }
        if (fan == OB_NONE) {
            own.earlier = *last;
            fan = *last = (int32_t)fans.count;
            fans.at[fans.count++] = own;
        }
        fan_at[corner] = fan;
    }
    return fans;
}

ObMesh ob_creased_mesh(ObJob *job, const ObMesh *mesh, ObCreasing creasing) {
    size_t count = ob_vertex_count(mesh);
    ObMesh creased = *mesh;
    OB_NEW(job, creased.corners, mesh->corners.count);
    Fans fans = find_fans(job, mesh, creasing, creased.corners.at);
    int32_t *first_fan = ob_scratch_indices(job, count);
    for (size_t fan = fans.count; fan-- > 0;) {
        first_fan[fans.at[fan].vertex] = (int32_t)fan;
    }
    int32_t *numbers = ob_scratch_indices(job, fans.count);
    ObInts picks = {0};
    creased.vertex_origins = (ObInts){0};
    for (size_t vertex = 0; vertex < count; vertex++) {
        if (first_fan[vertex] != OB_NONE) {
            numbers[first_fan[vertex]] = (int32_t)picks.count;
        }
        if (first_fan[vertex] != OB_NONE || creasing.kept[vertex]) {
            OB_PUSH(job, picks, (int32_t)vertex);
            OB_PUSH(job, creased.vertex_origins,
                    ob_origin_of(mesh->vertex_origins, vertex, INT32_MAX));
        }
    }
    bool is_same = picks.count == count;
    for (size_t fan = 0; fan < fans.count; fan++) {
        if (numbers[fan] == OB_NONE) {
            is_same = false;
            numbers[fan] = (int32_t)picks.count;
            OB_PUSH(job, picks, fans.at[fan].vertex);
            OB_PUSH(job, creased.vertex_origins, OB_NONE);
        }
    }
    for (size_t corner = 0; corner < creased.corners.count; corner++) {
        creased.corners.at[corner] = numbers[creased.corners.at[corner]];
    }
    if (!is_same) {
        ob_pick_vertices(job, &creased, picks);
        for (size_t i = 0; i < creased.frames.count; i++) {
            creased.frames.at[i].normals = (ObFloats){0};
        }
    }
    return creased;
}

size_t ob_count_with_uvs(ObJob *job, const ObMesh *mesh) {
    int32_t *kinds = ob_scratch(job, mesh->corners.count, sizeof *kinds);
    if (mesh->uv_sets.count > 0) {
        ob_refine_kinds(job, kinds, mesh->uv_sets.at[0].uvs, 2);
    }
    return ob_find_variants(job, mesh->corners, ob_vertex_count(mesh), kinds).vertices.count;
}
