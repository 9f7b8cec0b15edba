#include "formats/nwn/shadows.h"

#include "anim/pose.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"
#include "formats/nwn/names.h"
#include "mesh/moving.h"

enum { RINGS = 3, SIDES = 6, TUBE_VERTICES = RINGS * SIDES };

/* A part that is shorter than this share of the model, as a finger is, goes with its parent. */
static const float smallest = 0.06F;

/* A tube is a little thinner than its skin, so that it does not darken that. */
static const float thinning = 0.9F;

/* This has three numbers for each corner of the faces that a bone moves, in the model's space. */
typedef ObFloats Points;

static int32_t setting(const ObModel *model, const ObMesh *mesh, ObIntsName name) {
    return mesh->node == OB_NONE ? 1 : ob_get_int(model->nodes.at[mesh->node].attributes, name, 1);
}

static bool has_shadow_meshes(const ObModel *model) {
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        if (mesh->skin.nodes.count == 0 && mesh->corners.count > 0 &&
            !setting(model, mesh, NWN_ATTR_RENDER) && setting(model, mesh, NWN_ATTR_SHADOW)) {
            return true;
        }
    }
    return false;
}

/* Returns the node that weighs most on a face, or OB_NONE. `sums` has a zero for each slot. */
static int32_t main_bone(const ObMesh *mesh, size_t face, float *sums) {
    const ObSkin *skin = &mesh->skin;
    int32_t best = OB_NONE;
    for (int is_clearing = 0; is_clearing < 2; is_clearing++) {
        for (int32_t corner = mesh->face_starts.at[face]; corner < mesh->face_starts.at[face + 1];
             corner++) {
            const int32_t *range = &skin->starts.at[mesh->corners.at[corner]];
            for (int32_t i = range[0]; i < range[1]; i++) {
                int32_t slot = skin->slots.at[i];
                sums[slot] = is_clearing ? 0 : sums[slot] + skin->weights.at[i];
                best = !is_clearing && (best == OB_NONE || sums[slot] > sums[best]) ? slot : best;
            }
        }
    }
    return best == OB_NONE ? OB_NONE : skin->nodes.at[best];
}

static void add_points(ObJob *job, Points *points, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        OB_PUSH(job, *points, numbers[i]);
    }
}

static Points *points_by_bone(ObJob *job, const ObModel *model, const float *positions) {
    Points *points = ob_scratch(job, model->nodes.count, sizeof *points);
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         positions += mesh++->positions.count) {
        if (mesh->skin.nodes.count == 0 || !setting(model, mesh, NWN_ATTR_SHADOW)) {
            continue;
        }
        float *sums = ob_scratch(job, mesh->skin.nodes.count, sizeof *sums);
        for (size_t face = 0; face < ob_face_count(mesh); face++) {
            int32_t bone = main_bone(mesh, face, sums);
            for (int32_t corner = mesh->face_starts.at[face];
                 bone != OB_NONE && corner < mesh->face_starts.at[face + 1]; corner++) {
                add_points(job, &points[bone], &positions[3 * (size_t)mesh->corners.at[corner]], 3);
            }
        }
    }
    return points;
}

/* Returns how far the points reach along a direction. */
static float reach(Points points, vec3 direction) {
    float furthest = -INFINITY;
    for (size_t i = 0; i < points.count; i += 3) {
        furthest = fmaxf(furthest, glm_vec3_dot(&points.at[i], direction));
    }
    return furthest;
}

static float extent(Points points, vec3 direction) {
    vec3 opposite;
    glm_vec3_negate_to(direction, opposite);
    return reach(points, direction) + reach(points, opposite);
}

/* Computes the axes of a tube round the points. The last is the one that they spread along most. */
static void choose_axes(Points points, mat3 axes) {
    vec3 middle = {0};
    for (size_t i = 0; i < points.count; i += 3) {
        glm_vec3_muladds(&points.at[i], 3 / (float)points.count, middle);
    }
    mat3 spread = {{0}};
    for (size_t i = 0; i < points.count; i += 3) {
        vec3 offset;
        glm_vec3_sub(&points.at[i], middle, offset);
        for (size_t axis = 0; axis < 3; axis++) {
            glm_vec3_muladds(offset, offset[axis], spread[axis]);
        }
    }
    /* Multiplying again and again turns any start towards the widest spread. */
    glm_vec3_copy((vec3){0.01F, 0.02F, 1}, axes[2]);
    for (int round = 0; round < 64; round++) {
        glm_mat3_mulv(spread, axes[2], axes[2]);
        glm_vec3_normalize(axes[2]);
    }
    glm_vec3_crossn(fabsf(axes[2][1]) < 0.9F ? GLM_YUP : GLM_ZUP, axes[2], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
}

/* Computes a ring at that height along the last axis, as an ellipse in the box of the points. */
static void fit_ring(Points near, mat3 axes, float height, float *ring) {
    vec3 centre;
    glm_vec3_scale(axes[2], height, centre);
    float radii[2];
    for (size_t axis = 0; axis < 2; axis++) {
        radii[axis] = extent(near, axes[axis]) / 2;
        glm_vec3_muladds(axes[axis], reach(near, axes[axis]) - radii[axis], centre);
        radii[axis] = fmaxf(thinning * radii[axis], 0.002F);
    }
    for (size_t side = 0; side < SIDES; side++) {
        float angle = 2 * GLM_PIf * (float)side / SIDES;
        glm_vec3_copy(centre, &ring[3 * side]);
        glm_vec3_muladds(axes[0], radii[0] * cosf(angle), &ring[3 * side]);
        glm_vec3_muladds(axes[1], radii[1] * sinf(angle), &ring[3 * side]);
    }
}

static void add_triangle(ObJob *job, ObMesh *mesh, int32_t a, int32_t b, int32_t c) {
    OB_PUSH(job, mesh->corners, a);
    OB_PUSH(job, mesh->corners, b);
    OB_PUSH(job, mesh->corners, c);
    OB_PUSH(job, mesh->face_starts, (int32_t)mesh->corners.count);
}

static void add_tube_faces(ObJob *job, ObMesh *mesh) {
    const int32_t top = TUBE_VERTICES - SIDES;
    OB_PUSH(job, mesh->face_starts, 0);
    for (int32_t vertex = 0; vertex < top; vertex++) {
        int32_t next = vertex - vertex % SIDES + (vertex + 1) % SIDES;
        add_triangle(job, mesh, vertex, next, next + SIDES);
        add_triangle(job, mesh, vertex, next + SIDES, vertex + SIDES);
    }
    for (int32_t side = 1; side + 1 < SIDES; side++) {
        add_triangle(job, mesh, 0, side + 1, side);
        add_triangle(job, mesh, top, top + side, top + side + 1);
    }
}

static ObMesh tube_round(ObJob *job, Points points, mat3 axes) {
    ObMesh tube = {.origin = OB_NONE};
    OB_NEW(job, tube.positions, (size_t)3 * TUBE_VERTICES);
    float length = extent(points, axes[2]);
    float low = reach(points, axes[2]) - length;
    for (size_t ring = 0; ring < RINGS; ring++) {
        float height = low + length * (float)ring / (RINGS - 1);
        Points near = {0};
        for (size_t i = 0; i < points.count; i += 3) {
            if (fabsf(glm_vec3_dot(&points.at[i], axes[2]) - height) <= length / (RINGS + 1)) {
                add_points(job, &near, &points.at[i], 3);
            }
        }
        fit_ring(near.count > 0 ? near : points, axes, height,
                 &tube.positions.at[ring * SIDES * 3]);
    }
    add_tube_faces(job, &tube);
    return tube;
}

static void add_tube(ObJob *job, ObModel *model, int32_t bone, ObMesh tube, ObNameMap *names) {
    const char *start = nwn_one_word(job, model->nodes.at[bone].name, NWN_LONGEST_NAME - 7);
    tube.name = nwn_claim_name(job, names, ob_print(job, "%s_shadow", start), NWN_LONGEST_NAME);
    tube.node = (int32_t)model->nodes.count;
    OB_NEW(job, tube.face_materials, ob_face_count(&tube));
    for (size_t face = 0; face < tube.face_materials.count; face++) {
        tube.face_materials.at[face] = (int32_t)model->materials.count - 1;
    }
    ObNode node = ob_plain_node(tube.name, bone);
    ob_add_int(job, &node.attributes, NWN_ATTR_RENDER, 0);
    ob_add_int(job, &node.attributes, NWN_ATTR_SHADOW, 1);
    OB_APPEND(job, model->nodes, node);
    OB_APPEND(job, model->meshes, tube);
}

void nwn_add_shadow_meshes(ObJob *job, ObModel *model) {
    if (has_shadow_meshes(model)) {
        return;
    }
    ObPose rest = ob_pose(job, model, NULL, 0);
    Points *points = points_by_bone(job, model, rest.positions.at);
    ObNameMap names = {0};
    for (size_t i = 0; i < model->nodes.count; i++) {
        ob_add_name(job, &names, model->nodes.at[i].name, 0);
    }
    OB_APPEND(job, model->materials, (ObMaterial){"shadow", OB_NONE, .texture = ""});
    for (int32_t bone = (int32_t)model->nodes.count; bone-- > 0;) {
        if (points[bone].count == 0) {
            continue;
        }
        mat3 axes;
        choose_axes(points[bone], axes);
        int32_t parent = model->nodes.at[bone].parent;
        if (extent(points[bone], axes[2]) > smallest * glm_vec3_distance(rest.low, rest.high)) {
            mat4 inward;
            glm_mat4_inv((vec4 *)&rest.matrices.at[16 * (size_t)bone], inward);
            ObMesh tube = tube_round(job, points[bone], axes);
            add_tube(job, model, bone, ob_moved_mesh(job, &tube, (float *)inward), &names);
        } else if (parent != OB_NONE) {
            add_points(job, &points[parent], points[bone].at, points[bone].count);
        }
    }
}
