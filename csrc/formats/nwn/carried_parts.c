#include "formats/nwn/carried_parts.h"

#include "anim/pose.h"
#include "base/text.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "formats/nwn/body_parts.h"
#include "formats/nwn/joints.h"
#include "formats/nwn/kinds.h"
#include "mesh/moving.h"

static int32_t carrier_in(const ObModel *model) {
    bool is_head = nwn_is_body_part(model->name) && ob_holds_ignoring_case(model->name, "_head");
    const char *name = is_head ? "head_g" : nwn_carrier_of(model->name);
    int32_t node = name && model->origin == OB_NONE ? nwn_node_named(model, name) : OB_NONE;
    return node > 0 && nwn_is_bone(&model->nodes.at[node]) ? node : OB_NONE;
}

static bool is_skeletons(const ObModel *model, int32_t node) {
    return node <= 0 || nwn_is_bone(&model->nodes.at[node]);
}

void nwn_take_off_skeleton(ObJob *job, ObModel *model) {
    int32_t carrier = carrier_in(model);
    if (carrier == OB_NONE) {
        return;
    }
    nwn_lower_sleeves(job, model);
    ObFloats rest = ob_rest_matrices(job, model);
    bool *is_weighted = ob_scratch(job, model->nodes.count, sizeof *is_weighted);
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        for (size_t i = 0; i < mesh->skin.slots.count; i++) {
            is_weighted[mesh->skin.nodes.at[mesh->skin.slots.at[i]]] = true;
        }
        if (is_skeletons(model, mesh->node)) {
            mat4 local;
            nwn_relative_matrix(rest, OB_MAX(mesh->node, 0), carrier, local);
            *mesh = ob_moved_mesh(job, mesh, (float *)local);
            mesh->node = 0;
        }
    }
    ObInts kept = {0};
    OB_PUSH(job, kept, 0);
    OB_UNSHARE(job, model->nodes);
    for (int32_t i = 1; i < (int32_t)model->nodes.count; i++) {
        if (is_skeletons(model, model->nodes.at[i].parent)) {
            nwn_place_node(&model->nodes.at[i], rest, i, carrier);
            model->nodes.at[i].parent = 0;
        }
        if (is_weighted[i] || !is_skeletons(model, i)) {
            OB_PUSH(job, kept, i);
        }
    }
    /* The part plays its creature's clips, and those that it was tried out with are none of its. */
    model->clips.count = 0;
    *model = ob_pick_nodes(job, model, kept);
}

void nwn_drop_creatures_nodes(const NwnExporter *exporter, NwnBlock *model) {
    if (exporter->model.origin != OB_NONE || !nwn_carrier_of(model->name) ||
        exporter->model.clips.count > 0) {
        return;
    }
    NwnBlocks nodes = nwn_blocks(exporter->job, model, NWN_NODE);
    NwnFamily family = nwn_family(exporter->job, nodes);
    NwnStatements kept = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        NwnBlock *node = nodes.at[i];
        bool is_loose = node->parent == 0 && family.first_child[i] == OB_NONE;
        if (!(is_loose && node->type == NWN_DUMMY &&
              nwn_is_bone(&exporter->model.nodes.at[node->node]))) {
            OB_PUSH(exporter->job, kept, nwn_holder(NWN_NODE, node, NULL));
        }
    }
    nwn_set_all(exporter->job, model, NWN_NODE, kept);
    nwn_link_parents(exporter->job, nwn_blocks(exporter->job, model, NWN_NODE), true);
}
