#include "formats/gltf/nodes.h"

#include "base/text.h"
#include "base/vectors.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/meshes.h"

typedef struct {
    GltfModel *model;
    ObJson *scene;
    ObJson **nodes;
    bool *is_taken; /* The node has a mesh or a light already, or is a joint. */
    /* These are of the skin that was added last. Quantized skins all have one scale. */
    const float *inverse_binds;
    int32_t skin;
    float skin_scale;
} Tree;

static void add_unless(ObJson *json, const char *key, const float *values, const float *usual,
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] != usual[i]) {
            ob_json_floats(json, key, values, count);
            return;
        }
    }
}

static void add_node(Tree *tree, size_t index) {
    const ObRemaster *remaster = tree->model->remaster;
    ObNode node = tree->model->model.nodes.at[index];
    const ObNode plain = ob_plain_node("", OB_NONE);
    int32_t number = 0;
    ObJson *json = tree->nodes[index] = gltf_add(tree->model->writer, "nodes", &number);
    ob_json_text(json, "name", node.name);
    glm_quat_normalize(node.rotation);
    add_unless(json, "translation", node.translation, plain.translation, 3);
    add_unless(json, "rotation", node.rotation, plain.rotation, 4);
    add_unless(json, "scale", node.scale, plain.scale, 3);
    if (index < remaster->node_extras.count) {
        ob_json_child(json, "extras", remaster->node_extras.at[index]);
    }
    ob_json_int(index > 0 ? ob_json_list(tree->nodes[node.parent], "children") : tree->scene, NULL,
                number);
}

/* Returns a node that only holds something. It is in the scene itself if its parent is OB_NONE. */
static ObJson *add_holder(Tree *tree, int32_t parent, const char *name, const char *ending,
                          int32_t *number) {
    GltfWriter *writer = tree->model->writer;
    ObJson *json = gltf_add(writer, "nodes", number);
    ob_json_text(json, "name",
                 gltf_unique_name(writer->job, &writer->node_names, name,
                                  ob_print(writer->job, "%s_%s", name, ending)));
    ob_json_int(parent == OB_NONE ? tree->scene : ob_json_list(tree->nodes[parent], "children"),
                NULL, *number);
    return json;
}

static float scale_for(const GltfWriter *writer, float reach) {
    return writer->quantizes && isnormal(reach) ? reach : 1;
}

static int32_t skin_of(Tree *tree, const ObSkin *skin) {
    GltfWriter *writer = tree->model->writer;
    if (skin->inverse_binds.at == tree->inverse_binds) {
        return tree->skin;
    }
    tree->inverse_binds = skin->inverse_binds.at;
    ObJson *json = gltf_add(writer, "skins", &tree->skin);
    ObFloats binds = skin->inverse_binds;
    OB_UNSHARE(writer->job, binds);
    for (size_t i = 0; i < skin->nodes.count; i++) {
        vec4 *bind = ((mat4 *)binds.at)[i];
        glm_scale_uni(bind, tree->skin_scale);
        bind[0][3] = bind[1][3] = bind[2][3] = 0;
        bind[3][3] = 1;
        ob_json_int(ob_json_list(json, "joints"), NULL,
                    tree->model->first_node + skin->nodes.at[i]);
    }
    ob_json_int(json, "inverseBindMatrices",
                gltf_add_rows(writer, (GltfLayout){GLTF_FLOAT, .width = 16}, binds));
    return tree->skin;
}

/* A skin takes no notice of its own node's place, so that node stands beside the root. */
static int32_t add_mesh(Tree *tree, const ObMesh *mesh) {
    GltfModel *model = tree->model;
    bool is_skinned = mesh->skin.nodes.count > 0;
    int32_t node = is_skinned ? OB_NONE : OB_MAX(mesh->node, 0);
    int32_t number = model->first_node + node;
    float scale = is_skinned || !model->writer->quantizes
                      ? tree->skin_scale
                      : scale_for(model->writer, gltf_reach_of(mesh));
    ObJson *json = NULL;
    if (is_skinned || model->writer->quantizes || tree->is_taken[node]) {
        json = add_holder(tree, node, mesh->name, "mesh", &number);
    } else {
        json = tree->nodes[node];
        tree->is_taken[node] = true;
    }
    ob_json_int(json, "mesh", gltf_add_mesh(model, mesh, scale));
    if (is_skinned) {
        ob_json_int(json, "skin", skin_of(tree, &mesh->skin));
    } else {
        add_unless(json, "scale", (vec3){scale, scale, scale}, GLM_VEC3_ONE, 3);
    }
    return number;
}

static void add_light(Tree *tree, const ObLight *light) {
    GltfWriter *writer = tree->model->writer;
    const char *name = tree->model->model.nodes.at[light->node].name;
    ObJson *lights =
        ob_json_list(gltf_extension(writer, writer->root, "KHR_lights_punctual"), "lights");
    ObJson *json = ob_json_object(lights, NULL);
    /* A game's colour may be brighter than white, which glTF says by the intensity. */
    float brightest = fmaxf(glm_vec3_max((float *)light->colour), 1);
    ob_json_text(json, "name", name);
    ob_json_text(json, "type", "point");
    for (size_t i = 0; i < 3; i++) {
        ob_json_float(ob_json_list(json, "color"), NULL, gltf_linear(light->colour[i] / brightest));
    }
    ob_json_float(json, "intensity", fmax((double)light->intensity * brightest, 0));
    float range = light->range * tree->model->remaster->metres_per_unit;
    if (range > 0) {
        ob_json_float(json, "range", range);
    }
    ObJson *holder = tree->is_taken[light->node]
                         ? add_holder(tree, light->node, name, "light", &(int32_t){0})
                         : tree->nodes[light->node];
    tree->is_taken[light->node] = true;
    ob_json_int(gltf_extension(writer, holder, "KHR_lights_punctual"), "light",
                ob_json_last(lights));
}

void gltf_add_nodes(GltfModel *model, ObJson *scene) {
    GltfWriter *writer = model->writer;
    const ObModel *own = &model->model;
    Tree tree = {model, scene, ob_scratch(writer->job, own->nodes.count, sizeof(void *)),
                 .is_taken = ob_scratch(writer->job, own->nodes.count, sizeof(bool))};
    model->first_node = ob_json_last(ob_json_list(writer->root, "nodes")) + 1;
    for (size_t i = 0; i < own->nodes.count; i++) {
        add_node(&tree, i);
    }
    float reach = 0;
    for (const ObMesh *mesh = own->meshes.at; mesh < own->meshes.at + own->meshes.count; mesh++) {
        /* Engines make a bone of a joint, and a bone holds no mesh or light. */
        if (mesh->skin.nodes.count > 0 && ob_face_count(mesh) > 0) {
            memset(tree.is_taken, true, own->nodes.count);
            reach = fmaxf(reach, gltf_reach_of(mesh));
        }
    }
    tree.skin_scale = scale_for(writer, reach);
    model->mesh_nodes = ob_scratch_indices(writer->job, own->meshes.count);
    for (size_t i = 0; i < own->meshes.count; i++) {
        const ObMesh *mesh = &own->meshes.at[i];
        model->mesh_nodes[i] = ob_face_count(mesh) > 0 ? add_mesh(&tree, mesh) : OB_NONE;
    }
    for (size_t i = 0; i < model->remaster->lights.count; i++) {
        add_light(&tree, &model->remaster->lights.at[i]);
    }
}
