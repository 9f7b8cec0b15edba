#include "formats/nwn/printing.h"

#include "formats/nwn/body_parts.h"
#include "formats/nwn/ordering.h"

static void report_other_parents(ObJob *job, NwnBlocks nodes) {
    NwnBlocks read = {ob_scratch(job, nodes.count, sizeof(void *)), nodes.count};
    for (size_t i = 0; i < nodes.count; i++) {
        read.at[i] = ob_clone(job, nodes.at[i], 1, sizeof(NwnBlock));
        read.at[i]->parent = OB_NONE;
    }
    nwn_link_parents(job, read, true);
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.at[i]->parent != OB_NONE && read.at[i]->parent != nodes.at[i]->parent) {
            ob_warn_on(
                job, "parent-ambiguous", OB_CULPRIT(NODE, nodes.at[i]->name),
                "text names a node's parent, so the game hangs \"%s\" on the first node that "
                "is called \"%s\"; rename its parent",
                nodes.at[i]->name, nwn_word(nodes.at[i], NWN_PARENT));
        }
    }
}

/* Other compilers keep the nodes beyond an animroot, and the game then plays them. */
static void widen_animroot(ObJob *job, NwnBlock *clip) {
    const NwnKeyword *keyword = &nwn_keywords[NWN_ANIMROOT];
    NwnBlocks nodes = nwn_blocks(job, clip, NWN_NODE);
    const bool *beyond = nwn_beyond_animroot(job, clip, nodes);
    for (size_t i = 0; i < nodes.count && nwn_keeps(clip, keyword); i++) {
        if (beyond[i] && nodes.at[i]->before && nwn_has_keys(nodes.at[i]->before)) {
            ob_warn_on(
                job, "animroot-changed", OB_CULPRIT(CLIP, clip->name),
                "clip \"%s\" also moves \"%s\", which text would cut off, so its animroot is "
                "now the root",
                clip->name, nodes.at[i]->name);
            nwn_set(job, clip, nwn_words(job, keyword, nodes.at[0]->name, NULL));
        }
    }
}

void nwn_ready_for_text(const NwnExporter *exporter, NwnBlock *model) {
    ObJob *job = exporter->job;
    bool was_compiled = exporter->file && exporter->file->compiled;
    if (!was_compiled && exporter->same_tree) {
        return;
    }
    if (exporter->file) {
        nwn_declare_in_order(job, model, exporter->file);
    }
    NwnBlocks nodes = nwn_blocks(job, model, NWN_NODE);
    report_other_parents(job, nodes);
    for (size_t i = 0; i < nodes.count; i++) {
        const NwnBlock *node = nodes.at[i];
        if (node->type == NWN_SKIN && node->has_nameless_weights &&
            !nwn_get(node, NWN_WEIGHTS)->keyword) {
            nwn_refuse_nameless_weights(job, node);
        }
    }
    NwnBlocks clips = nwn_blocks(job, model, NWN_NEWANIM);
    for (size_t i = 0; was_compiled && i < clips.count; i++) {
        widen_animroot(job, clips.at[i]);
    }
}
