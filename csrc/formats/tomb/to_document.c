#include "formats/tomb/to_document.h"

#include "anim/pose.h"
#include "base/map.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/lara.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/tomb.h"

typedef struct {
    ObJob *job;
    const TombWad *wad;
    ObModel *model;
    ObMap materials;
} Builder;

static int32_t material_of(Builder *builder, const TombFace *face, bool coloured) {
    ObJob *job = builder->job;
    int32_t *index = ob_map_slot(&builder->materials,
                                 (ObKey){{face->image, face->blend, face->two_sided, coloured}});
    if (*index != OB_NONE) {
        return *index;
    }
    *index = (int32_t)builder->model->materials.count;
    ObMaterial material = {.origin = *index, .texture = ""};
    const char *blend =
        face->blend == TOMB_ADDITIVE ? " additive" : ob_print(job, " blend %d", face->blend);
    material.name =
        ob_print(job, "%s%s%s%s",
                 face->image == OB_NONE ? "no texture" : builder->wad->images.at[face->image].name,
                 face->blend == TOMB_OPAQUE ? "" : blend, face->two_sided ? " two-sided" : "",
                 coloured ? " shaded" : "");
    if (face->image != OB_NONE) {
        OB_PUSH(job, material.images, face->image);
    }
    ob_add_int(job, &material.attributes, TOMB_ATTR_BLEND_MODE, face->blend);
    ob_add_int(job, &material.attributes, TOMB_ATTR_TWO_SIDED, face->two_sided);
    ob_add_int(job, &material.attributes, TOMB_ATTR_SHADED, coloured);
    OB_PUSH(job, builder->model->materials, material);
    return *index;
}

void tomb_unit_normal(const float *stored, float *normal) {
    tomb_swap_axes(stored, normal);
    float length = glm_vec3_norm(normal);
    if (isnormal(length)) {
        glm_vec3_divs(normal, length, normal);
    } else {
        glm_vec3_zero(normal);
    }
}

static void add_faces(Builder *builder, const TombMesh *from, ObMesh *mesh) {
    ObJob *job = builder->job;
    OB_NEW(job, mesh->face_starts, from->faces.count + 1);
    OB_NEW(job, mesh->face_materials, from->faces.count);
    ObLayer shine = {.name = "shine", .domain = OB_PER_FACE};
    OB_NEW(job, shine.values, from->faces.count);
    bool shines = false;
    for (size_t i = 0; i < from->faces.count; i++) {
        const TombFace *face = &from->faces.at[i];
        mesh->face_starts.at[i + 1] = mesh->face_starts.at[i] + face->count;
        mesh->face_materials.at[i] = material_of(builder, face, from->colours.count > 0);
        shine.values.at[i] = face->shine;
        shines = shines || face->shine != 0;
    }
    if (shines) {
        OB_PUSH(job, mesh->layers, shine);
    }
    OB_NEW(job, mesh->corners, (size_t)mesh->face_starts.at[from->faces.count]);
    ObUvSet set = {.name = "UVMap"};
    OB_NEW(job, set.uvs, 2 * mesh->corners.count);
    for (size_t i = 0; i < from->faces.count; i++) {
        const TombFace *face = &from->faces.at[i];
        const ObImage *image =
            face->image == OB_NONE ? NULL : &builder->wad->images.at[face->image];
        for (int32_t k = 0; k < face->count; k++) {
            size_t corner =
                (size_t)mesh->face_starts.at[i] + (size_t)tomb_other_winding(k, face->count);
            mesh->corners.at[corner] = face->vertices[k];
            set.uvs.at[2 * corner] = face->uvs[k][0] / (float)(image ? image->width : TOMB_PAGE);
            set.uvs.at[2 * corner + 1] =
                1 - face->uvs[k][1] / (float)(image ? image->height : TOMB_PAGE);
        }
    }
    OB_PUSH(job, mesh->uv_sets, set);
}

static void add_lighting(ObJob *job, const TombMesh *from, ObMesh *mesh) {
    if (from->normals.count > 0) {
        ObLayer normals = {.name = "normal", .domain = OB_PER_CORNER, .width = 3};
        OB_NEW(job, normals.floats, 3 * mesh->corners.count);
        for (size_t i = 0; i < mesh->corners.count; i++) {
            tomb_unit_normal(&from->normals.at[3 * (size_t)mesh->corners.at[i]],
                             &normals.floats.at[3 * i]);
        }
        OB_PUSH(job, mesh->layers, normals);
    }
    if (from->colours.count > 0) {
        ObLayer colours = {.name = "colour", .domain = OB_PER_VERTEX, .width = 4};
        OB_NEW(job, colours.floats, 4 * ob_vertex_count(mesh));
        for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
            glm_vec4(&from->colours.at[3 * i], 1, &colours.floats.at[4 * i]);
        }
        OB_PUSH(job, mesh->layers, colours);
    }
    if (from->colours.count > 0 || from->shaded) {
        ob_add_int(job, &mesh->attributes, TOMB_ATTR_SHADED, from->shaded);
    }
}

static void add_areas(ObJob *job, const TombMesh *from, ObMesh *mesh) {
    ObLayer areas = {.name = "area", .domain = OB_PER_FACE, .width = 4};
    for (size_t i = 0; i < from->faces.count; i++) {
        if (!ob_same_bytes(from->faces.at[i].area, GLM_VEC4_ZERO, sizeof(vec4))) {
            if (areas.floats.count == 0) {
                OB_NEW(job, areas.floats, 4 * from->faces.count);
            }
            memcpy(&areas.floats.at[4 * i], from->faces.at[i].area, sizeof(vec4));
        }
    }
    if (areas.floats.count > 0) {
        OB_PUSH(job, mesh->layers, areas);
    }
}

static void add_effects(ObJob *job, const TombMesh *from, ObMesh *mesh) {
    for (size_t kind = 0; from->effects.count > 0 && kind < 2; kind++) {
        ObLayer layer = {.name = kind == 0 ? "glow" : "move", .domain = OB_PER_VERTEX};
        OB_NEW(job, layer.values, ob_vertex_count(mesh));
        for (size_t i = 0; i < layer.values.count; i++) {
            layer.values.at[i] = from->effects.at[2 * i + kind];
        }
        OB_PUSH(job, mesh->layers, layer);
    }
}

void tomb_add_weight_layers(ObJob *job, const TombWeight *weights, ObMesh *mesh) {
    ObLayer layers[] = {{.name = "bones", .domain = OB_PER_VERTEX, .width = TOMB_WEIGHTS},
                        {.name = "weights", .domain = OB_PER_VERTEX, .width = TOMB_WEIGHTS}};
    for (size_t kind = 0; kind < 2; kind++) {
        OB_NEW(job, layers[kind].floats, TOMB_WEIGHTS * ob_vertex_count(mesh));
        for (size_t i = 0; i < layers[kind].floats.count; i++) {
            layers[kind].floats.at[i] = kind == 0 ? (float)weights[i].bone : weights[i].weight;
        }
        OB_APPEND(job, mesh->layers, layers[kind]);
    }
}

static void add_box(ObJob *job, ObAttributes *list, ObFloatsName name, TombBox stored) {
    TombBox box = tomb_swapped_box(stored);
    double numbers[] = {box.low[0], box.low[1], box.low[2], box.high[0], box.high[1], box.high[2]};
    ob_add_floats(job, list, name, numbers, OB_COUNT(numbers));
}

static void add_sphere(ObJob *job, const TombMesh *from, ObMesh *mesh) {
    vec3 centre;
    tomb_swap_axes(from->centre, centre);
    ob_add_floats(job, &mesh->attributes, TOMB_ATTR_SPHERE,
                  (double[]){centre[0], centre[1], centre[2], from->radius}, 4);
    add_box(job, &mesh->attributes, TOMB_ATTR_SPHERE_BOX, tomb_box_around(from->positions));
}

static void add_skin(ObJob *job, const ObModel *model, const TombMesh *from, ObMesh *mesh) {
    ObSkin *skin = &mesh->skin;
    skin->inverse_binds = ob_rest_matrices(job, model);
    for (size_t i = 0; i < model->nodes.count; i++) {
        OB_PUSH(job, skin->nodes, (int32_t)i);
        float *pivot = ((mat4 *)skin->inverse_binds.at)[i][3];
        glm_vec3_negate(pivot);
    }
    OB_PUSH(job, skin->starts, 0);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        TombWeight played[TOMB_WEIGHTS];
        tomb_played_weights(from->weights.count > 0 ? &from->weights.at[TOMB_WEIGHTS * vertex]
                                                    : NULL,
                            model->nodes.count, 0, played);
        for (size_t i = 0; i < TOMB_WEIGHTS && played[i].weight > 0; i++) {
            OB_PUSH(job, skin->slots, played[i].bone);
            OB_PUSH(job, skin->weights, played[i].weight);
        }
        OB_PUSH(job, skin->starts, (int32_t)skin->slots.count);
    }
    ob_add_int(job, &mesh->attributes, TOMB_ATTR_IS_SKIN, 1);
}

/* The mesh after the last bone's is the skinned one. */
static ObMesh build_mesh(Builder *builder, const TombMesh *from, int32_t index) {
    ObJob *job = builder->job;
    const ObModel *model = builder->model;
    bool jointed = model->nodes.count > 0;
    bool is_skin = jointed && (size_t)index == model->nodes.count;
    ObMesh mesh = {
        .name = from->name, .origin = index, .node = jointed && !is_skin ? index : OB_NONE};
    if (!mesh.name || !*mesh.name) {
        mesh.name = jointed ? ob_print(job, "%s_%s", model->name,
                                       is_skin ? "skin" : model->nodes.at[index].name)
                            : model->name;
    }
    OB_NEW(job, mesh.positions, from->positions.count);
    for (size_t i = 0; i < mesh.positions.count; i += 3) {
        tomb_swap_axes(&from->positions.at[i], &mesh.positions.at[i]);
    }
    add_faces(builder, from, &mesh);
    add_lighting(job, from, &mesh);
    add_areas(job, from, &mesh);
    add_effects(job, from, &mesh);
    add_sphere(job, from, &mesh);
    if (from->hidden) {
        ob_add_int(job, &mesh.attributes, TOMB_ATTR_HIDDEN, 1);
    }
    if (from->is_placeholder) {
        ob_add_int(job, &mesh.attributes, TOMB_ATTR_PLACEHOLDER, 1);
    }
    if (is_skin) {
        add_skin(job, model, from, &mesh);
    } else if (from->weights.count > 0) {
        tomb_add_weight_layers(job, from->weights.at, &mesh);
    }
    return mesh;
}

static void add_nodes(ObJob *job, const TombObject *object, ObModel *model) {
    const char *const *limbs = tomb_limb_names(object);
    OB_NEW(job, model->nodes, object->bones.count);
    for (size_t i = 0; i < object->bones.count; i++) {
        const TombBone *bone = &object->bones.at[i];
        ObNode *node = &model->nodes.at[i];
        *node = ob_plain_node(bone->name, bone->parent);
        node->origin = (int32_t)i;
        if (!bone->name || !*bone->name) {
            node->name = limbs ? limbs[i] : ob_print(job, "mesh%zu", i);
        }
        if (i > 0) {
            tomb_swap_axes(bone->offset, node->translation);
        }
    }
}

static void describe_static(ObJob *job, const TombWad *wad, const TombObject *object,
                            ObAttributes *list) {
    add_box(job, list, TOMB_ATTR_VISIBILITY, object->visibility);
    add_box(job, list, TOMB_ATTR_COLLISION, object->collision);
    ob_add_int(job, list, TOMB_ATTR_STATIC_FLAGS, object->flags);
    const TombStaticSettings *settings = &object->settings;
    const ObIntsName names[] = {TOMB_ATTR_SHATTER, TOMB_ATTR_SHATTER_SOUND,
                                TOMB_ATTR_AMBIENT_LIGHT};
    const int32_t values[] = {settings->shatter, settings->shatter_sound, settings->ambient_light};
    for (size_t i = 0; wad->format == &ob_wad2_format && i < OB_COUNT(names); i++) {
        if (values[i] != OB_NONE) {
            ob_add_int(job, list, names[i], values[i]);
        }
    }
    ObDoubles lights = {0};
    for (size_t i = 0; i < settings->lights.count; i++) {
        const TombLight *light = &settings->lights.at[i];
        float row[TOMB_LIGHT_ROW] = {0, 0, 0, light->radius, light->intensity};
        tomb_swap_axes(light->position, row);
        for (size_t k = 0; k < TOMB_LIGHT_ROW; k++) {
            OB_PUSH(job, lights, row[k]);
        }
    }
    if (lights.count > 0) {
        ob_add_floats(job, list, TOMB_ATTR_LIGHTS, lights.at, lights.count);
    }
}

static void build_model(ObJob *job, const TombWad *wad, const TombObject *object, ObModel *model) {
    const TombMesh *skin = object->bones.count > 0 ? object->skin : NULL;
    size_t faces = skin ? skin->faces.count : 0;
    for (size_t i = 0; i < object->bones.count; i++) {
        faces += object->bones.at[i].mesh.faces.count;
    }
    Builder builder = {job, wad, model, ob_map_new(job, faces)};
    if (object->is_static) {
        describe_static(job, wad, object, &model->attributes);
    } else {
        add_nodes(job, object, model);
    }
    OB_NEW(job, model->meshes,
           wad->format->is_only_clip ? 0 : object->bones.count + (skin != NULL));
    for (size_t i = 0; i < model->meshes.count; i++) {
        model->meshes.at[i] = build_mesh(
            &builder, i < object->bones.count ? &object->bones.at[i].mesh : skin, (int32_t)i);
    }
    OB_NEW(job, model->clips, object->animations.count);
    for (size_t i = 0; i < model->clips.count; i++) {
        model->clips.at[i] =
            tomb_clip_to_document(job, model, &object->animations.at[i], (int32_t)i);
    }
}

static void describe(ObJob *job, const TombWad *wad, const TombObject *object, ObModel *model) {
    if (wad->format->is_only_clip) {
        ob_add_int(job, &model->attributes, OB_ATTR_NEEDS_RIG, 1);
        ob_add_int(job, &model->attributes, TOMB_ATTR_RELATIVE_LINKS,
                   wad->format == &ob_trw_format);
        return;
    }
    ob_add_int(job, &model->attributes, TOMB_ATTR_GAME, wad->game);
    ob_add_int(job, &model->attributes, TOMB_ATTR_SLOT, object->slot);
    ob_add_int(job, &model->attributes, TOMB_ATTR_STATIC, object->is_static);
    ob_add_int(job, &model->attributes, TOMB_ATTR_ANIMATIONS, (int32_t)object->animations.count);
    if (wad->format == &ob_wad2_format && wad->extras.count > 0) {
        const char *list = wad->extras.at[0];
        for (size_t i = 1; i < wad->extras.count; i++) {
            list = ob_print(job, "%s, %s", list, wad->extras.at[i]);
        }
        ob_set_text(job, &model->attributes, TOMB_ATTR_EXTRAS, list);
    }
}

void tomb_to_document(ObJob *job, TombWad *wad, ObDocument *document) {
    TombSlots slots = tomb_slots_of(job, wad->game);
    document->encoding = wad;
    document->images = wad->images;
    document->attributes = wad->contents;
    OB_NEW(job, document->models, wad->objects.count);
    for (size_t i = 0; i < wad->objects.count; i++) {
        const TombObject *object = &wad->objects.at[i];
        ObModel *model = &document->models.at[i];
        model->origin = (int32_t)i;
        model->name = wad->format->is_only_clip
                          ? ob_file_stem(job, wad->file.name)
                          : tomb_slot_name(&slots, object->is_static, object->slot);
        describe(job, wad, object, model);
        build_model(job, wad, object, model);
    }
}
