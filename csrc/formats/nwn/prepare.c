/* Fits a model to what the game can hold, and finds each node's counterpart in the base. */
#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/from_document.h"
#include "formats/nwn/new_nodes.h"

static const ObNode *old_node(const NwnExporter *exporter, const ObNode *node) {
    return ob_in_range(node->origin, exporter->before.nodes.count)
               ? &exporter->before.nodes.at[node->origin]
               : NULL;
}

static NwnType stated_type(const ObNode *node) {
    return nwn_type_named(ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""));
}

static const char *free_name(NwnExporter *exporter, const char *wanted) {
    const ObModel *model = &exporter->model;
    for (; exporter->named < model->nodes.count; exporter->named++) {
        ob_add_name(exporter->job, &exporter->names, model->nodes.at[exporter->named].name, 0);
    }
    const char *name = wanted;
    for (size_t tries = 2; ob_value_named(&exporter->names, name) != OB_NONE; tries++) {
        name = ob_print(exporter->job, "%s_%zu", wanted, tries);
    }
    return name;
}

static int32_t add_node(NwnExporter *exporter, const char *name, int32_t parent,
                        ObAttributes attributes) {
    ObModel *model = &exporter->model;
    ObNode node = ob_plain_node(free_name(exporter, name), parent);
    node.attributes = attributes;
    model->nodes.at[model->nodes.count] = node;
    return (int32_t)model->nodes.count++;
}

/* A mesh is its node if it came with it, or has its name. Any other becomes a child. */
static void give_node(NwnExporter *exporter, int32_t index) {
    ObModel *model = &exporter->model;
    ObMesh *mesh = &model->meshes.at[index];
    const ObMesh *before = ob_in_range(mesh->origin, exporter->before.meshes.count)
                               ? &exporter->before.meshes.at[mesh->origin]
                               : NULL;
    ObNode *node = mesh->node == OB_NONE ? NULL : &model->nodes.at[mesh->node];
    bool came_with = node && before && node->origin == before->node;
    bool fits = node && (came_with || nwn_is_mesh(stated_type(node)) ||
                         ob_same_name(node->name, mesh->name));
    if (!fits || exporter->mesh_of[mesh->node] != OB_NONE) {
        int32_t holder = node ? exporter->mesh_of[mesh->node] : OB_NONE;
        bool is_split_off = holder != OB_NONE && mesh->origin == model->meshes.at[holder].origin &&
                            strcmp(mesh->name, model->meshes.at[holder].name) == 0;
        ObAttributes attributes = is_split_off ? node->attributes
                                  : before     ? exporter->before.nodes.at[before->node].attributes
                                               : (ObAttributes){0};
        int32_t root = model->nodes.count > 0
                           ? 0
                           : add_node(exporter, model->name, OB_NONE, (ObAttributes){0});
        mesh->node = add_node(exporter, mesh->name, node ? mesh->node : root, attributes);
    } else if (came_with && strcmp(mesh->name, before->name) != 0 &&
               strcmp(node->name, before->name) == 0) {
        node->name = mesh->name;
        exporter->names = (ObNameMap){0};
        exporter->named = 0;
    }
    exporter->mesh_of[mesh->node] = index;
}

static NwnType choose_type(const NwnExporter *exporter, size_t index) {
    const ObNode *node = &exporter->model.nodes.at[index];
    const ObNode *before = old_node(exporter, node);
    const ObMesh *old_mesh = before && exporter->old_mesh_of[node->origin] != OB_NONE
                                 ? &exporter->before.meshes.at[exporter->old_mesh_of[node->origin]]
                                 : NULL;
    NwnType type = stated_type(node);
    if (exporter->mesh_of[index] == OB_NONE) {
        return old_mesh && nwn_is_mesh(type) ? NWN_DUMMY : type;
    }
    const ObMesh *mesh = &exporter->model.meshes.at[exporter->mesh_of[index]];
    if (mesh->skin.nodes.count > 0) {
        return NWN_SKIN;
    }
    bool lost_skin = type == NWN_SKIN && (!before || (old_mesh && old_mesh->skin.nodes.count > 0));
    type = nwn_is_mesh(type) && !lost_skin ? type : NWN_TRIMESH;
    bool gained_frames = mesh->frames.count > 0 && !(old_mesh && old_mesh->frames.count > 0);
    return type == NWN_TRIMESH && gained_frames ? NWN_ANIMMESH : type;
}

static void index_base(NwnExporter *exporter) {
    ObJob *job = exporter->job;
    const ObModel *before = &exporter->before;
    exporter->old_nodes =
        exporter->file ? nwn_blocks(job, exporter->file->model, NWN_NODE) : (NwnBlocks){0};
    exporter->old_index = ob_scratch_indices(job, before->nodes.count);
    exporter->old_mesh_of = ob_scratch_indices(job, before->nodes.count);
    exporter->successor = ob_scratch_indices(job, before->nodes.count);
    for (size_t i = 0; i < exporter->old_nodes.count; i++) {
        exporter->old_index[exporter->old_nodes.at[i]->node] = (int32_t)i;
    }
    for (size_t i = 0; i < before->meshes.count; i++) {
        exporter->old_mesh_of[before->meshes.at[i].node] = (int32_t)i;
    }
    for (size_t i = 0; i < exporter->model.nodes.count; i++) {
        ObNode *node = &exporter->model.nodes.at[i];
        if (old_node(exporter, node) && exporter->successor[node->origin] == OB_NONE) {
            exporter->successor[node->origin] = (int32_t)i;
        } else {
            node->origin = OB_NONE;
        }
    }
}

NwnExporter nwn_prepare(ObJob *job, const ObModel *model, const ObModel *before,
                        const NwnFile *file) {
    size_t room = model->nodes.count + model->meshes.count + 1;
    NwnExporter exporter = {.job = job,
                            .model = *model,
                            .before = before ? *before : (ObModel){0},
                            .file = file,
                            .mesh_of = ob_scratch_indices(job, room)};
    ObModel *own = &exporter.model;
    own->nodes.at = ob_alloc(job, room, sizeof(ObNode));
    ob_copy_bytes(own->nodes.at, model->nodes.at, model->nodes.count * sizeof(ObNode));
    OB_UNSHARE(job, own->meshes);
    index_base(&exporter);
    /* The root goes by the model's name. */
    if (before && own->nodes.count > 0 && strcmp(own->name, before->name) != 0 &&
        ob_same_name(own->nodes.at[0].name, before->name)) {
        own->nodes.at[0].name = own->name;
    }
    for (size_t i = 0; i < own->meshes.count; i++) {
        give_node(&exporter, (int32_t)i);
    }
    ob_validate_nodes(job, own);
    exporter.types = ob_scratch(job, own->nodes.count, sizeof *exporter.types);
    exporter.blocks = ob_scratch(job, own->nodes.count, sizeof(void *));
    exporter.written = ob_scratch(job, own->nodes.count, sizeof *exporter.written);
    exporter.remeshed = ob_scratch(job, own->nodes.count, sizeof *exporter.remeshed);
    exporter.same_tree = before && own->nodes.count == before->nodes.count;
    for (size_t i = 0; i < own->nodes.count; i++) {
        const ObNode *node = &own->nodes.at[i];
        const ObNode *old = old_node(&exporter, node);
        exporter.types[i] = choose_type(&exporter, i);
        /* Without a base, a node that was read from a file has no old one, but is not new. */
        bool is_new = i >= model->nodes.count || model->nodes.at[i].origin == OB_NONE;
        if (old ? stated_type(old) != exporter.types[i] : is_new) {
            nwn_complete_settings(job, &own->nodes.at[i].attributes, exporter.types[i]);
        }
        exporter.same_tree &= old && node->origin == (int32_t)i && node->parent == old->parent &&
                              strcmp(node->name, old->name) == 0;
    }
    return exporter;
}
