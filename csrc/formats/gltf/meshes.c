#include "formats/gltf/meshes.h"

#include "base/text.h"
#include "base/vectors.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/primitive.h"
#include "mesh/creases.h"
#include "mesh/picking.h"
#include "mesh/triangles.h"
#include "mesh/variants.h"

enum { WEIGHTS_IN_A_SET = 4 };

float gltf_reach_of(const ObMesh *mesh) {
    float reach = 0;
    for (size_t i = 0; i < mesh->positions.count; i++) {
        reach = OB_MAX(fabsf(mesh->positions.at[i]), reach);
    }
    for (size_t frame = 0; frame < mesh->frames.count; frame++) {
        const float *positions = mesh->frames.at[frame].positions.at;
        for (size_t i = 0; i < mesh->positions.count; i++) {
            reach = OB_MAX(fabsf(positions[i] - mesh->positions.at[i]), reach);
        }
    }
    return reach;
}

static bool make_unit(float *vector) {
    float length = glm_vec3_norm(vector);
    glm_vec3_scale(vector, isnormal(length) ? 1 / length : 0, vector);
    return isnormal(length);
}

/* Returns the mesh as triangles, with a normal of length 1 at each corner and one at each vertex.
 */
static ObMesh with_split_normals(ObJob *job, const ObMesh *mesh, ObFloats *normals) {
    ObMesh result = *mesh;
    ob_give_corners_normals(job, &result);
    if (result.corners.count > 3 * ob_face_count(mesh)) {
        result = ob_triangulated_mesh(job, &result);
    }
    *normals = ob_corner_normals(job, &result);
    OB_UNSHARE(job, *normals);
    for (size_t i = 0; i < result.corners.count; i++) {
        float *normal = &normals->at[3 * i];
        if (!make_unit(normal)) {
            ob_cross_sides(&result.corners.at[i - i % 3], result.positions, normal);
            glm_vec3_copy(make_unit(normal) ? normal : GLM_YUP, normal);
        }
    }
    int32_t *kinds = ob_scratch(job, result.corners.count, sizeof *kinds);
    ob_refine_kinds(job, kinds, *normals, 3);
    ObVariants split = ob_find_variants(job, result.corners, ob_vertex_count(mesh), kinds);
    if (split.vertices.count > ob_vertex_count(mesh)) {
        ob_pick_vertices(job, &result, split.vertices);
        result.corners = split.corners;
    }
    return result;
}

/* Returns a primitive for each look, which has its vertices and its indices. */
static GltfPrimitives divide(GltfModel *model, const ObMesh *mesh, ObJson *list) {
    GltfWriter *writer = model->writer;
    ObJob *job = writer->job;
    int32_t *kinds = ob_scratch(job, mesh->corners.count, sizeof *kinds);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        kinds[i] = ob_material_of(mesh, i / 3);
    }
    for (size_t i = 0; i < mesh->uv_sets.count; i++) {
        ob_refine_kinds(job, kinds, mesh->uv_sets.at[i].uvs, 2);
    }
    for (size_t i = 0; i < mesh->frames.count; i++) {
        ob_refine_kinds(job, kinds, mesh->frames.at[i].uvs, 2);
    }
    ObVariants variants = ob_find_variants(job, mesh->corners, ob_vertex_count(mesh), kinds);
    int32_t *numbers = ob_scratch_indices(job, variants.vertices.count);
    int32_t *of_look = ob_scratch_indices(job, model->remaster->looks.count);
    GltfPrimitives primitives = {0};
    OB_ARRAY(ObInts) indices = {0};
    for (size_t corner = 0; corner < mesh->corners.count; corner++) {
        int32_t *own = &of_look[ob_material_of(mesh, corner / 3)];
        if (!ob_in_range(*own, primitives.count)) {
            *own = (int32_t)primitives.count;
            OB_PUSH(job, primitives, (GltfPrimitive){.json = ob_json_object(list, NULL)});
            OB_PUSH(job, indices, (ObInts){0});
        }
        GltfPrimitive *primitive = &primitives.at[*own];
        int32_t *number = &numbers[variants.corners.at[corner]];
        if (*number == OB_NONE) {
            *number = (int32_t)primitive->corners.count;
            OB_PUSH(job, primitive->corners, (int32_t)corner);
            OB_PUSH(job, primitive->vertices, mesh->corners.at[corner]);
        }
        OB_PUSH(job, indices.at[*own], *number);
    }
    for (size_t i = 0; i < primitives.count; i++) {
        ob_json_int(primitives.at[i].json, "indices",
                    gltf_add_indices(writer, indices.at[i], primitives.at[i].corners.count));
    }
    return primitives;
}

static void add_attribute(GltfWriter *writer, const GltfPrimitive *primitive, const char *name,
                          GltfLayout layout, ObFloats rows) {
    ob_json_int(ob_json_object(primitive->json, "attributes"), name,
                gltf_add_rows(writer, layout, rows));
}

/* A face without UVs shows one pixel of its texture. */
static void add_uvs(GltfWriter *writer, const ObMesh *mesh, const GltfPrimitive *primitive,
                    bool is_textured) {
    for (size_t set = 0; set < OB_MAX(mesh->uv_sets.count, is_textured); set++) {
        ObFloats uvs;
        if (mesh->uv_sets.count > 0) {
            uvs = ob_pick_rows(writer->job, mesh->uv_sets.at[set].uvs, 2, primitive->corners);
        } else {
            OB_NEW(writer->job, uvs, 2 * primitive->corners.count);
        }
        bool repeats = false;
        for (size_t i = 0; i < uvs.count; i++) {
            uvs.at[i] = i % 2 ? 1 - uvs.at[i] : uvs.at[i];
            repeats = repeats || uvs.at[i] < 0 || uvs.at[i] > 1;
        }
        add_attribute(writer, primitive, ob_print(writer->job, "TEXCOORD_%zu", set),
                      gltf_vertex_layout(writer, 2, repeats ? GLTF_FLOAT : GLTF_UNSIGNED_SHORT),
                      uvs);
    }
}

/* glTF knows no further values of a vertex, but lets a name that starts with _ have some. */
static void add_layers(GltfWriter *writer, const ObMesh *mesh, const GltfPrimitive *primitive,
                       const ObLook *look) {
    ObFloats colours = ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4);
    if (colours.count > 0 && look->has_vertex_colours) {
        colours = ob_pick_rows(writer->job, colours, 4, primitive->vertices);
        for (size_t i = 0; i < colours.count; i++) {
            colours.at[i] = i % 4 == 3 ? glm_clamp_zo(colours.at[i]) : gltf_linear(colours.at[i]);
        }
        add_attribute(writer, primitive, "COLOR_0",
                      gltf_vertex_layout(writer, 4, GLTF_UNSIGNED_SHORT), colours);
    }
    ObFloats sway = ob_layer_floats(mesh, "sway", OB_PER_VERTEX, 1);
    if (sway.count > 0) {
        add_attribute(writer, primitive, "_SWAY", gltf_vertex_layout(writer, 1, GLTF_FLOAT),
                      ob_pick_rows(writer->job, sway, 1, primitive->vertices));
    }
}

/* Rounded weights must still add up to 1, so the greatest takes what is left over. */
static void round_weights(float *weights, size_t count) {
    float rest = UINT16_MAX;
    for (size_t i = count; i-- > 0;) {
        float steps = i > 0 ? roundf(weights[i] * UINT16_MAX) : rest;
        weights[i] = steps / UINT16_MAX;
        rest -= steps;
    }
}

static void add_weights(GltfWriter *writer, const ObSkin *skin, const GltfPrimitive *primitive) {
    ObJob *job = writer->job;
    ObInts vertices = primitive->vertices;
    size_t most = 0;
    for (size_t i = 0; i < vertices.count; i++) {
        const int32_t *start = &skin->starts.at[vertices.at[i]];
        most = OB_MAX((size_t)(start[1] - start[0]), most);
    }
    float *own = ob_scratch(job, most, sizeof *own);
    GltfLayout slots = {skin->nodes.count > UINT8_MAX + 1 ? GLTF_UNSIGNED_SHORT
                                                          : GLTF_UNSIGNED_BYTE,
                        WEIGHTS_IN_A_SET, .is_vertex_data = true};
    for (size_t first = 0; first < most; first += WEIGHTS_IN_A_SET) {
        ObFloats joints;
        ObFloats weights;
        OB_NEW(job, joints, WEIGHTS_IN_A_SET * vertices.count);
        OB_NEW(job, weights, joints.count);
        for (size_t i = 0; i < vertices.count; i++) {
            const int32_t *start = &skin->starts.at[vertices.at[i]];
            size_t count = (size_t)(start[1] - start[0]);
            memcpy(own, &skin->weights.at[*start], count * sizeof *own);
            round_weights(own, writer->quantizes ? count : 0);
            for (size_t k = first; k < OB_MIN(count, first + WEIGHTS_IN_A_SET); k++) {
                size_t at = WEIGHTS_IN_A_SET * i + k - first;
                weights.at[at] = own[k];
                joints.at[at] = own[k] > 0 ? (float)skin->slots.at[(size_t)*start + k] : 0;
            }
        }
        size_t set = first / WEIGHTS_IN_A_SET;
        add_attribute(writer, primitive, ob_print(job, "JOINTS_%zu", set), slots, joints);
        add_attribute(writer, primitive, ob_print(job, "WEIGHTS_%zu", set),
                      gltf_vertex_layout(writer, WEIGHTS_IN_A_SET, GLTF_UNSIGNED_SHORT), weights);
    }
}

static void add_material(GltfModel *model, ObJson *primitive, int32_t look) {
    ob_json_int(primitive, "material", model->materials[look]);
    for (size_t i = 0; model->remaster->looks.at[look].is_variant && i < model->variants.count;
         i++) {
        ObJson *extension = gltf_extension(model->writer, primitive, "KHR_materials_variants");
        ObJson *mapping = ob_json_object(ob_json_list(extension, "mappings"), NULL);
        ob_json_int(mapping, "material", model->materials[model->variants.at[i]]);
        ob_json_int(ob_json_list(mapping, "variants"), NULL, model->first_variant + (int64_t)i);
    }
}

static void fill_primitive(GltfModel *model, const ObMesh *mesh, const GltfPrimitive *primitive,
                           float scale) {
    GltfWriter *writer = model->writer;
    int32_t index = ob_material_of(mesh, (size_t)primitive->corners.at[0] / 3);
    const ObLook *look = &model->remaster->looks.at[index];
    ObFloats positions = ob_pick_rows(writer->job, mesh->positions, 3, primitive->vertices);
    for (size_t i = 0; i < positions.count; i++) {
        positions.at[i] /= scale;
    }
    GltfLayout layout = gltf_vertex_layout(writer, 3, GLTF_SHORT);
    layout.has_bounds = true;
    add_attribute(writer, primitive, "POSITION", layout, positions);
    add_attribute(writer, primitive, "NORMAL", gltf_vertex_layout(writer, 3, GLTF_BYTE),
                  primitive->normals);
    bool is_textured = look->is_variant;
    for (size_t slot = 0; slot < OB_MAP_COUNT; slot++) {
        is_textured = is_textured || look->maps[slot] != OB_NONE;
    }
    add_uvs(writer, mesh, primitive, is_textured);
    add_layers(writer, mesh, primitive, look);
    if (mesh->skin.nodes.count > 0) {
        add_weights(writer, &mesh->skin, primitive);
    }
    add_material(model, primitive->json, index);
}

int32_t gltf_add_mesh(GltfModel *model, const ObMesh *mesh, float scale) {
    GltfWriter *writer = model->writer;
    ObJob *job = writer->job;
    int32_t index = 0;
    ObJson *json = gltf_add(writer, "meshes", &index);
    ob_json_text(json, "name", gltf_unique_name(job, &writer->mesh_names, mesh->name, mesh->name));
    ObFloats normals;
    ObMesh split = with_split_normals(job, mesh, &normals);
    GltfPrimitives primitives = divide(model, &split, ob_json_list(json, "primitives"));
    for (GltfPrimitive *each = primitives.at; each < primitives.at + primitives.count; each++) {
        each->normals = ob_pick_rows(job, normals, 3, each->corners);
        fill_primitive(model, &split, each, scale);
    }
    if (mesh->frames.count > 0) {
        gltf_add_morph_targets(writer, &split, primitives, scale);
    }
    GltfNames names = {0};
    for (size_t i = 0; i < mesh->frames.count; i++) {
        const char *name = mesh->frames.at[i].name;
        ob_json_text(ob_json_list(ob_json_object(json, "extras"), "targetNames"), NULL,
                     gltf_unique_name(job, &names, name, *name ? name : "frame"));
    }
    return index;
}
