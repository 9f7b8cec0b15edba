#include "anim/pose.h"
#include "base/numbers.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/body_parts.h"
#include "formats/nwn/to_document.h"
#include "mesh/picking.h"

static bool same_material(const ObMaterial *a, const ObMaterial *b) {
    bool same = strcmp(a->texture, b->texture) == 0 && a->attributes.count == b->attributes.count;
    for (size_t i = 0; same && i < a->attributes.count; i++) {
        same = ob_same_attribute(&a->attributes.at[i],
                                 ob_attribute_named(b->attributes, a->attributes.at[i].name));
    }
    return same;
}

static int32_t material_of(NwnBuilder *builder, const NwnBlock *node) {
    /* Meshes that share a material mostly stand close together. */
    enum { LOOK_BACK = 256 };
    ObModel *model = builder->model;
    const char *texture = nwn_word(node, NWN_BITMAP);
    ObMaterial material = {.name = *texture ? texture : "untextured",
                           .origin = (int32_t)model->materials.count,
                           .texture = texture,
                           .attributes = nwn_attributes_of(builder->job, node, true)};
    for (int32_t i = OB_MAX(material.origin - LOOK_BACK, 0); i < material.origin; i++) {
        if (same_material(&material, &model->materials.at[i])) {
            return i;
        }
    }
    OB_PUSH(builder->job, model->materials, material);
    return material.origin;
}

static void add_face_layer(ObJob *job, ObMesh *mesh, const char *name, ObInts values) {
    if (values.count > 0) {
        OB_PUSH(job, mesh->layers,
                (ObLayer){.name = name, .domain = OB_PER_FACE, .values = values});
    }
}

/* Returns its floats, or none if the node has no such list. */
static ObFloats add_vertex_layer(ObJob *job, ObMesh *mesh, const char *name,
                                 const NwnStatement *list, int32_t width) {
    ObFloats floats = {0};
    if (list->numbers.count > 0) {
        floats = nwn_columns(job, list, ob_vertex_count(mesh), 0, (size_t)width);
        OB_PUSH(job, mesh->layers,
                (ObLayer){.name = name, .domain = OB_PER_VERTEX, .width = width, .floats = floats});
    }
    return floats;
}

static void add_layers(ObJob *job, ObMesh *mesh, const NwnBlock *node, const NwnFaces *faces) {
    add_face_layer(job, mesh, "smoothing", faces->smoothing);
    add_face_layer(job, mesh, "surface", faces->surfaces);
    add_face_layer(job, mesh, "mirror", faces->mirrors);
    add_vertex_layer(job, mesh, "tangent", nwn_get(node, NWN_TANGENTS), 4);
    ObFloats colours = add_vertex_layer(job, mesh, "colour", nwn_get(node, NWN_COLORS), 4);
    for (size_t i = 3; i < colours.count; i += 4) {
        colours.at[i] = 1;
    }
    ObFloats constraints =
        add_vertex_layer(job, mesh, "constraints", nwn_get(node, NWN_CONSTRAINTS), 1);
    for (size_t i = 0; i < constraints.count; i++) {
        constraints.at[i] = OB_MIN(OB_MAX(constraints.at[i] / NWN_LOOSEST, 0), 1);
    }
    const NwnStatement *normals = nwn_get(node, NWN_NORMALS);
    if (normals->numbers.count > 0) {
        ObFloats floats = ob_pick_rows(job, nwn_columns(job, normals, ob_vertex_count(mesh), 0, 3),
                                       3, mesh->corners);
        OB_PUSH(job, mesh->layers,
                (ObLayer){.name = "normal", .domain = OB_PER_CORNER, .width = 3, .floats = floats});
    }
}

static ObSkin skin_of(NwnBuilder *builder, const NwnBlock *node, size_t vertex_count,
                      ObFloats rest) {
    ObJob *job = builder->job;
    const NwnStatement *list = nwn_get(node, NWN_WEIGHTS);
    int32_t *slot_of = ob_scratch_indices(job, builder->nodes.count);
    const char *creature = nwn_creature_file(job, builder->model->name);
    const char *outer = NULL;
    ObSkin skin = {0};
    OB_NEW(job, skin.starts, vertex_count + 1);
    for (size_t i = 0; i < NWN_MOST_WEIGHTS * vertex_count; i++) {
        const char *name = i < list->words.count ? list->words.at[i] : "";
        int32_t bone = *name ? nwn_first_named(&builder->names, name) : OB_NONE;
        if (bone != OB_NONE) {
            if (slot_of[bone] == OB_NONE) {
                slot_of[bone] = (int32_t)skin.nodes.count;
                OB_PUSH(job, skin.nodes, builder->nodes.at[bone]->node);
            }
            OB_PUSH(job, skin.slots, slot_of[bone]);
            OB_PUSH(job, skin.weights, ob_to_float(list->numbers.at[i]));
        } else if (*name && creature) {
            outer = name;
        } else if (*name) {
            ob_warn_on(job, "weight-without-node", OB_CULPRIT(MESH, node->name),
                       "the skin \"%s\" is weighted to \"%s\", which is no node of the model",
                       node->name, name);
        }
        skin.starts.at[i / NWN_MOST_WEIGHTS + 1] = (int32_t)skin.slots.count;
    }
    if (outer) {
        ob_warn_on(
            job, "weights-of-creature", OB_CULPRIT(MESH, node->name),
            "the skin \"%s\" is weighted to nodes of %s, such as \"%s\", and those weights are "
            "kept but not shown; saving it fresh leaves them out",
            node->name, creature, outer);
    }
    OB_NEW(job, skin.inverse_binds, 16 * skin.nodes.count);
    for (size_t slot = 0; slot < skin.nodes.count; slot++) {
        nwn_bind_matrix(&rest.at[16 * (size_t)skin.nodes.at[slot]],
                        &rest.at[16 * (size_t)node->node], &skin.inverse_binds.at[16 * slot]);
    }
    return skin;
}

static ObMesh mesh_of(NwnBuilder *builder, const NwnBlock *node, const NwnFaces *faces) {
    ObJob *job = builder->job;
    ObMesh mesh = {.name = node->name,
                   .origin = (int32_t)builder->model->meshes.count,
                   .node = node->node,
                   .positions = faces->positions,
                   .corners = faces->corners};
    int32_t material = material_of(builder, node);
    OB_NEW(job, mesh.face_starts, faces->rows.count + 1);
    OB_NEW(job, mesh.face_materials, faces->rows.count);
    for (size_t face = 0; face < faces->rows.count; face++) {
        mesh.face_starts.at[face + 1] = 3 * ((int32_t)face + 1);
        mesh.face_materials.at[face] = material;
    }
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        if (faces->uvs[set].count > 0) {
            OB_PUSH(job, mesh.uv_sets,
                    (ObUvSet){nwn_keywords[NWN_TVERTS + set].name, faces->uvs[set]});
        }
    }
    add_layers(job, &mesh, node, faces);
    return mesh;
}

void nwn_meshes_to_document(NwnBuilder *builder) {
    ObJob *job = builder->job;
    ObFloats rest = ob_rest_matrices(job, builder->model);
    builder->mesh_of = ob_scratch_indices(job, builder->nodes.count);
    builder->faces = ob_scratch(job, builder->nodes.count, sizeof *builder->faces);
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const NwnBlock *node = builder->nodes.at[i];
        if (nwn_get(node, NWN_VERTS)->numbers.count == 0) {
            continue;
        }
        NwnFaces *faces = &builder->faces[builder->model->meshes.count];
        *faces = nwn_read_faces(job, node, false);
        ObMesh mesh = mesh_of(builder, node, faces);
        if (node->type == NWN_SKIN) {
            mesh.skin = skin_of(builder, node, ob_vertex_count(&mesh), rest);
            int32_t crowded = nwn_get(node, NWN_WEIGHTS)->crowded;
            if (crowded > 0) {
                ob_add_int(job, &mesh.attributes, NWN_ATTR_CROWDED_VERTICES, crowded);
            }
        }
        builder->mesh_of[node->node] = mesh.origin;
        OB_PUSH(job, builder->model->meshes, mesh);
    }
}
