#include "formats/nwn/to_document.h"

#include "base/numbers.h"
#include "base/vectors.h"
#include "formats/nwn/attributes.h"

static void add_attribute(ObJob *job, ObAttributes *attributes, const NwnStatement *statement) {
    const NwnKeyword *keyword = statement->keyword;
    const char *name = nwn_attribute_name(keyword);
    ObDoubles numbers = nwn_rest_values(statement);
    if (keyword->shape == NWN_WORD || keyword->shape == NWN_LINES) {
        ObBuffer lines = {.job = job};
        for (size_t i = 0; i < statement->words.count; i++) {
            ob_put(&lines, "\n", i > 0);
            ob_put(&lines, statement->words.at[i], strlen(statement->words.at[i]));
        }
        ob_put_u8(&lines, 0);
        ob_add_text(job, attributes, (ObTextName){name}, (const char *)lines.bytes.at);
    } else if (numbers.count > 0 && keyword->shape <= NWN_INT) {
        int32_t number = ob_to_int(numbers.at[0]);
        ob_add_int(job, attributes, (ObIntsName){name},
                   keyword->shape == NWN_BOOL ? number != 0 : number);
    } else if (numbers.count > 0) {
        ob_add_floats(job, attributes, (ObFloatsName){name}, numbers.at, numbers.count);
        /* The game has floats, and so has Blender. */
        for (size_t i = 0; i < numbers.count; i++) {
            attributes->at[attributes->count - 1].floats.at[i] = ob_to_float(numbers.at[i]);
        }
    }
}

ObAttributes nwn_attributes_of(ObJob *job, const NwnBlock *block, bool of_material) {
    ObAttributes attributes = {0};
    NWN_EACH_SETTING (keyword) {
        if (nwn_applies(keyword, block->type) &&
            nwn_applies(keyword, NWN_MATERIAL) == of_material &&
            nwn_find(block, keyword)->keyword) {
            add_attribute(job, &attributes, nwn_find(block, keyword));
        }
    }
    return attributes;
}

void nwn_unit_rotation(const double *numbers, float *rotation) {
    double length = sqrt(numbers[0] * numbers[0] + numbers[1] * numbers[1] +
                         numbers[2] * numbers[2] + numbers[3] * numbers[3]);
    for (size_t i = 0; i < 4; i++) {
        rotation[i] = length > 0 ? (float)(numbers[i] / (fabs(length - 1) < 1e-6 ? 1 : length))
                                 : (float)(i == 3);
    }
}

static void add_node(NwnBuilder *builder, NwnBlock *block) {
    ObJob *job = builder->job;
    ObModel *model = builder->model;
    block->node = (int32_t)model->nodes.count++;
    ObNode *node = &model->nodes.at[block->node];
    *node = (ObNode){.name = block->name,
                     .origin = block->node,
                     .rotation = {0, 0, 0, 1},
                     .attributes = nwn_attributes_of(job, block, false)};
    node->parent = block->parent == OB_NONE ? OB_NONE : builder->nodes.at[block->parent]->node;
    const NwnStatement *position = nwn_get(block, NWN_POSITION);
    glm_vec3_copy(nwn_columns(job, position, 1, position->keying != NWN_PLAIN, 3).at,
                  node->translation);
    glm_vec3_fill(node->scale, ob_to_float(nwn_number(block, NWN_SCALE)));
    if (nwn_get(block, NWN_ORIENTATION)->numbers.count > 0) {
        nwn_unit_rotation(nwn_rest_values(nwn_get(block, NWN_ORIENTATION)).at, node->rotation);
    }
    ob_add_text(job, &node->attributes, NWN_ATTR_NODE_TYPE, nwn_type_names[block->type]);
    if (block->parent == OB_NONE && *nwn_word(block, NWN_PARENT)) {
        ob_add_text(job, &node->attributes, NWN_ATTR_OUTER_PARENT, nwn_word(block, NWN_PARENT));
    }
}

static void add_nodes(NwnBuilder *builder) {
    NwnBlocks nodes = builder->nodes;
    bool in_order = true;
    for (size_t i = 0; i < nodes.count; i++) {
        in_order = in_order && nodes.at[i]->parent < (int32_t)i;
    }
    const int32_t *order = in_order ? NULL : nwn_preorder(builder->job, nodes);
    builder->model->nodes.at = ob_alloc(builder->job, nodes.count, sizeof(ObNode));
    for (size_t i = 0; i < nodes.count; i++) {
        add_node(builder, nodes.at[order ? (size_t)order[i] : i]);
    }
    ob_validate_nodes(builder->job, builder->model);
}

NwnBuilder nwn_nodes_to_document(ObJob *job, const NwnFile *file, ObModel *model) {
    NwnBuilder builder = {
        .job = job, .model = model, .nodes = nwn_blocks(job, file->model, NWN_NODE)};
    builder.names = nwn_index_names(job, builder.nodes);
    add_nodes(&builder);
    return builder;
}

NwnBuilder nwn_model_to_document(ObJob *job, const NwnFile *file, ObModel *model) {
    NwnBuilder builder = nwn_nodes_to_document(job, file, model);
    model->attributes = nwn_attributes_of(job, file->model, false);
    ob_add_text(job, &model->attributes, NWN_ATTR_SUPERMODEL,
                nwn_word(file->model, NWN_SUPERMODEL));
    nwn_meshes_to_document(&builder);
    NwnBlocks clips = nwn_blocks(job, file->model, NWN_NEWANIM);
    for (size_t i = 0; i < clips.count; i++) {
        nwn_clip_to_document(&builder, clips.at[i], NULL, 1);
    }
    return builder;
}
