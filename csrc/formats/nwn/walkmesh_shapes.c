#include "formats/nwn/walkmesh_shapes.h"

#include "anim/pose.h"
#include "base/vectors.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/surfaces.h"
#include "mesh/join.h"
#include "mesh/moving.h"

bool nwn_is_aabb(const ObModel *model, const ObMesh *mesh) {
    return mesh->node != OB_NONE &&
           strcmp(ob_get_text(model->nodes.at[mesh->node].attributes, NWN_ATTR_NODE_TYPE, ""),
                  "aabb") == 0;
}

static ObMesh bare_mesh(ObJob *job, const ObMesh *mesh, int32_t usual) {
    ObMesh bare = {.name = mesh->name,
                   .origin = OB_NONE,
                   .node = OB_NONE,
                   .positions = mesh->positions,
                   .face_starts = mesh->face_starts,
                   .corners = mesh->corners};
    ObInts surfaces = ob_layer_values(mesh, "surface", OB_PER_FACE);
    if (surfaces.count == 0) {
        OB_NEW(job, surfaces, ob_face_count(mesh));
        for (size_t i = 0; i < surfaces.count; i++) {
            surfaces.at[i] = usual;
        }
    }
    OB_PUSH(job, bare.layers,
            (ObLayer){.name = "surface", .domain = OB_PER_FACE, .values = surfaces});
    return bare;
}

ObMesh nwn_shape_of(ObJob *job, const ObModel *model, ObInts meshes, int32_t usual) {
    ObFloats rest = ob_rest_matrices(job, model);
    ObMesh *parts = ob_scratch(job, meshes.count, sizeof *parts);
    for (size_t i = 0; i < meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[meshes.at[i]];
        parts[i] = bare_mesh(job, mesh, usual);
        parts[i] = ob_moved_mesh(job, &parts[i], &rest.at[16 * (size_t)mesh->node]);
    }
    ObMesh joined = ob_join_meshes(job, parts, meshes.count);
    joined.name = parts[0].name;
    return bare_mesh(job, &joined, usual);
}

ObMesh nwn_floor_of(ObJob *job, const ObModel *model) {
    ObInts picks = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (nwn_is_aabb(model, &model->meshes.at[i])) {
            OB_PUSH(job, picks, (int32_t)i);
        }
    }
    return picks.count > 0 ? nwn_shape_of(job, model, picks, NWN_DIRT) : (ObMesh){0};
}

bool nwn_same_shape(const ObMesh *a, const ObMesh *b, float tolerance) {
    bool same =
        a->corners.count == b->corners.count && OB_SAME(ob_layer_values(a, "surface", OB_PER_FACE),
                                                        ob_layer_values(b, "surface", OB_PER_FACE));
    for (size_t i = 0; same && i < a->corners.count; i++) {
        same = glm_vec3_distance(&a->positions.at[3 * (size_t)a->corners.at[i]],
                                 &b->positions.at[3 * (size_t)b->corners.at[i]]) <= tolerance;
    }
    return same;
}

static ObNode *add_node(ObJob *job, ObModel *walkmesh, const char *holder, const char *name,
                        const char *type) {
    ObNode node = ob_plain_node(name, OB_NONE);
    ob_add_text(job, &node.attributes, NWN_ATTR_NODE_TYPE, type);
    ob_add_text(job, &node.attributes, NWN_ATTR_OUTER_PARENT, holder);
    OB_PUSH(job, walkmesh->nodes, node);
    return &walkmesh->nodes.at[walkmesh->nodes.count - 1];
}

void nwn_add_shape(ObJob *job, ObModel *walkmesh, const char *holder, ObMesh shape,
                   const char *type) {
    shape.node = (int32_t)walkmesh->nodes.count;
    add_node(job, walkmesh, holder, shape.name, type);
    OB_PUSH(job, walkmesh->meshes, shape);
}

void nwn_add_place(ObJob *job, ObModel *walkmesh, const char *holder, const char *name,
                   const float *matrix) {
    ObNode *node = add_node(job, walkmesh, holder, name, "dummy");
    vec4 translation;
    mat4 rotation;
    vec3 scale;
    glm_decompose((vec4 *)matrix, translation, rotation, scale);
    glm_vec3_copy(translation, node->translation);
    glm_mat4_quat(rotation, node->rotation);
}
