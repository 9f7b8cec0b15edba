#include "formats/nwn/compiling.h"

#include "anim/pose.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/supermodels.h"
#include "formats/nwn/textures.h"

/* Compiling keeps no comments, nor any keyword that the game doesn't know. */
static void report_unknown_lines(ObJob *job, const NwnBlock *node) {
    static const char leftovers[] =
        " wirecolor center gizmo danglymesh showdispl displtype lightmapped clipu clipv clipw "
        "cliph update_sel render_sel blend_sel spawntype_sel p2p_type iconsize opacity chunky "
        "lensflares negativelight omni_light lightningsubdiv endlist ";
    for (size_t i = 0; i < node->statements.count; i++) {
        ObScanner scanner = {node->statements.at[i].text, 0, 0};
        for (ObBytes line; !node->statements.at[i].keyword && ob_next_line(&scanner, &line);) {
            ObBytes word = ob_next_word(&line);
            const char *spaced = ob_print(job, " %.*s ", (int)OB_MIN(word.count, 40), word.at);
            if (ob_lower(spaced[1]) >= 'a' && !ob_holds_ignoring_case(leftovers, spaced)) {
                ob_warn(job,
                        "the keyword%sof node \"%s\" is unknown, and a compiled model has no place "
                        "for it",
                        spaced, node->name);
            }
        }
    }
}

ObBytes nwn_compile_model(ObJob *job, const ObWriteRequest *request, const NwnExporter *exporter,
                          NwnFile *file) {
    const NwnFile *base = exporter->file;
    NwnBlocks nodes = nwn_blocks(job, file->model, NWN_NODE);
    for (size_t i = 0; i < nodes.count; i++) {
        report_unknown_lines(job, nodes.at[i]);
        if (nwn_is_mesh(nodes.at[i]->type) && !(base && base->compiled && nodes.at[i]->before)) {
            nwn_take_render_hint(job, nodes.at[i], request->companions);
        }
    }
    const char *supermodel = nwn_word(file->model, NWN_SUPERMODEL);
    bool renumbered = !(base && base->compiled && exporter->same_tree &&
                        ob_same_name(supermodel, nwn_word(base->model, NWN_SUPERMODEL)));
    if (renumbered) {
        NwnFiles chain = nwn_read_chain(job, file->model->name, supermodel, request->companions);
        if (*supermodel && chain.count == 0) {
            ob_warn(job, "without its supermodel the parts can't be numbered to match, so "
                         "inherited clips will play wrongly in the game");
        }
        nwn_number_parts(job, file, chain.count > 0 ? chain.at : NULL);
    }
    return nwn_compile(job, file, base, ob_rest_matrices(job, &exporter->model), renumbered);
}
