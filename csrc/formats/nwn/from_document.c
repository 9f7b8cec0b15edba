#include "formats/nwn/from_document.h"

#include "base/text.h"
#include "formats/nwn/attributes.h"

static NwnStatement statement_of(ObJob *job, const NwnKeyword *keyword,
                                 const ObAttribute *attribute) {
    NwnStatement statement = {.keyword = keyword};
    if ((attribute->type == OB_TEXT) !=
            (keyword->shape == NWN_WORD || keyword->shape == NWN_LINES) ||
        attribute->type == OB_BYTES) {
        ob_fail(job, OB_BAD_ARGUMENT, "the setting %s has a value of the wrong kind",
                attribute->name);
    }
    if (keyword->shape == NWN_WORD) {
        return nwn_words(job, keyword, attribute->text, NULL);
    }
    if (keyword->shape == NWN_LINES) {
        for (const char *line = attribute->text; *line; line += *line == '\n') {
            OB_PUSH(job, statement.words, ob_text_from_field(job, line, strcspn(line, "\n")));
            line += strcspn(line, "\n");
        }
        return statement;
    }
    size_t count = attribute->type == OB_INTS ? attribute->ints.count : attribute->floats.count;
    statement = nwn_rows(job, keyword, keyword->shape == NWN_ROWS ? count / keyword->width : 1);
    for (size_t i = 0; i < OB_MIN(count, statement.numbers.count); i++) {
        statement.numbers.at[i] =
            attribute->type == OB_INTS ? attribute->ints.at[i] : attribute->floats.at[i];
    }
    return statement;
}

void nwn_settings_from_document(ObJob *job, NwnBlock *block, ObAttributes now, ObAttributes before,
                                bool of_material) {
    NWN_EACH_SETTING (keyword) {
        if (!nwn_applies(keyword, block->type) ||
            nwn_applies(keyword, NWN_MATERIAL) != of_material) {
            continue;
        }
        const ObAttribute *value = ob_attribute_named(now, nwn_attribute_name(keyword));
        bool was_here = block->before && nwn_applies(keyword, block->before->type);
        if (ob_same_attribute(
                value, was_here ? ob_attribute_named(before, nwn_attribute_name(keyword)) : NULL)) {
            continue;
        }
        if (value && (value->type != OB_TEXT || *value->text)) {
            nwn_set(job, block, statement_of(job, keyword, value));
        } else {
            nwn_remove(block, keyword);
        }
    }
}

NwnStatement nwn_holder(NwnName kind, NwnBlock *block, const NwnBlock *owner) {
    const NwnBlock *before = block->before;
    NwnStatement holder = {.keyword = &nwn_keywords[kind]};
    if (before && owner && ob_in_range((int64_t)before->ordinal - 1, owner->statements.count)) {
        holder = owner->statements.at[before->ordinal - 1];
    }
    if (!before || before->type != block->type || strcmp(before->name, block->name) != 0) {
        holder.text = (ObBytes){0};
    }
    holder.block = block;
    return holder;
}

void nwn_name_parent(ObJob *job, NwnBlock *node, const char *name) {
    if (!node->before || !ob_same_name(nwn_word(node, NWN_PARENT), name)) {
        nwn_set(job, node, nwn_words(job, &nwn_keywords[NWN_PARENT], name, NULL));
    }
}

static void export_transform(ObJob *job, NwnBlock *block, const ObNode *node,
                             const ObNode *before) {
    static const ObNode at_rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    const ObNode *old = before ? before : &at_rest;
    /* Exporters state a position for every node but the root. A walkmesh is misplaced without. */
    bool always = !before && (node->parent != OB_NONE ||
                              OB_FIND_ATTRIBUTE(node->attributes, NWN_ATTR_OUTER_PARENT));
    const float *values[][2] = {{node->translation, old->translation},
                                {node->rotation, old->rotation},
                                {node->scale, old->scale}};
    for (size_t channel = 0; channel < OB_COUNT(values); channel++) {
        const NwnKeyword *keyword = &nwn_keywords[NWN_POSITION + channel];
        if ((always && channel != OB_SCALE) ||
            !ob_same_bytes(values[channel][0], values[channel][1],
                           keyword->width * sizeof(float))) {
            nwn_set(job, block,
                    nwn_rows_of(job, keyword,
                                (ObFloats){(float *)values[channel][0], keyword->width},
                                keyword->width));
        }
    }
    if (!nwn_is_uniform(node->scale)) {
        ob_warn_on(job, "uneven-scale", OB_CULPRIT(NODE, node->name),
                   "the game scales a node alike on all axes, so \"%s\" takes its X scale",
                   node->name);
    }
}

/* A node of a new type drops what only its old type could say. */
static void change_type(NwnBlock *block, NwnType type) {
    for (size_t i = 0; block->type != type && i < nwn_keyword_count; i++) {
        if (!nwn_applies(&nwn_keywords[i], type)) {
            nwn_remove(block, &nwn_keywords[i]);
        }
    }
    block->type = type;
}

static void export_node(NwnExporter *exporter, int32_t index, bool as_text) {
    ObJob *job = exporter->job;
    const ObModel *model = &exporter->model;
    const ObNode *node = &model->nodes.at[index];
    const ObNode *before =
        node->origin == OB_NONE ? NULL : &exporter->before.nodes.at[node->origin];
    NwnBlock *block =
        before ? nwn_copy_block(job, exporter->old_nodes.at[exporter->old_index[node->origin]])
               : nwn_new_block(job, exporter->types[index], node->name);
    exporter->blocks[index] = block;
    block->name = node->name;
    block->node = index;
    if (!before || strcmp(before->name, node->name) != 0) {
        nwn_validate_name(job, OB_CULPRIT(NODE, node->name), "node", node->name, true);
    }
    change_type(block, exporter->types[index]);
    if (node->parent != OB_NONE) {
        nwn_name_parent(job, block, model->nodes.at[node->parent].name);
    } else if (!before || before->parent != OB_NONE ||
               !ob_same_attribute(OB_FIND_ATTRIBUTE(node->attributes, NWN_ATTR_OUTER_PARENT),
                                  OB_FIND_ATTRIBUTE(before->attributes, NWN_ATTR_OUTER_PARENT))) {
        nwn_name_parent(job, block, ob_get_text(node->attributes, NWN_ATTR_OUTER_PARENT, ""));
    }
    export_transform(job, block, node, before);
    nwn_settings_from_document(job, block, node->attributes,
                               before ? before->attributes : (ObAttributes){0}, false);
    if (exporter->mesh_of[index] != OB_NONE) {
        nwn_mesh_from_document(exporter, index, as_text);
    }
}

static void export_nodes(NwnExporter *exporter, NwnBlock *model, bool as_text) {
    ObJob *job = exporter->job;
    size_t count = exporter->model.nodes.count;
    NwnBlocks nodes = {exporter->blocks, count};
    for (int32_t i = 0; i < (int32_t)count; i++) {
        export_node(exporter, i, as_text);
        nodes.at[i]->parent = exporter->model.nodes.at[i].parent;
    }
    /* Only an unchanged tree may keep an order that has a child before its parent. */
    int32_t *indices = exporter->same_tree ? exporter->old_index : NULL;
    NwnStatements holders;
    OB_NEW(job, holders, count);
    for (size_t i = 0; i < count; i++) {
        holders.at[indices ? (size_t)indices[i] : i] =
            nwn_holder(NWN_NODE, nodes.at[i], model->before);
        nodes.at[i]->parent = indices && nodes.at[i]->parent != OB_NONE
                                  ? indices[nodes.at[i]->parent]
                                  : nodes.at[i]->parent;
    }
    nwn_set_all(job, model, NWN_NODE, holders);
}

/* Writes the lines that carry the model's name. */
static void export_frame(ObJob *job, NwnBlock *model, const char *supermodel,
                         const char *walkmesh) {
    static const NwnName of_model[] = {NWN_NEWMODEL, NWN_SUPERMODEL, NWN_BEGIN_GEOMETRY,
                                       NWN_END_GEOMETRY, NWN_DONEMODEL};
    static const NwnName of_tile[] = {NWN_BEGIN_WALKMESH, NWN_END_WALKMESH};
    const NwnName *names = walkmesh ? of_tile : of_model;
    bool is_framed =
        walkmesh && (model->before ? nwn_get(model, NWN_BEGIN_WALKMESH)->keyword != NULL
                                   : ob_same_name(walkmesh, ".wok"));
    size_t count = walkmesh ? is_framed * OB_COUNT(of_tile) : OB_COUNT(of_model);
    bool renamed = !model->before || strcmp(model->before->name, model->name) != 0;
    for (size_t i = 0; i < count; i++) {
        bool is_link = names[i] == NWN_SUPERMODEL;
        if (renamed || (is_link && strcmp(supermodel, nwn_word(model, NWN_SUPERMODEL)) != 0)) {
            nwn_set(
                job, model,
                nwn_words(job, &nwn_keywords[names[i]], model->name, is_link ? supermodel : NULL));
        }
    }
    if (renamed && !walkmesh) {
        nwn_validate_name(job, (ObCulprit){0}, "model", model->name, false);
    }
}

NwnBlock *nwn_from_document(NwnExporter *exporter, const char *walkmesh, bool as_text) {
    ObJob *job = exporter->job;
    const ObModel *model = &exporter->model;
    NwnBlock *block = exporter->file ? nwn_copy_block(job, exporter->file->model)
                                     : nwn_new_block(job, NWN_MODEL, "");
    if (!exporter->file || strcmp(model->name, exporter->before.name) != 0) {
        block->name = walkmesh ? ob_safe_stem(job, model->name) : model->name;
    }
    export_frame(job, block, ob_get_text(model->attributes, NWN_ATTR_SUPERMODEL, ""), walkmesh);
    nwn_settings_from_document(job, block, model->attributes, exporter->before.attributes, false);
    export_nodes(exporter, block, as_text);
    nwn_clips_from_document(exporter, block);
    return block;
}
