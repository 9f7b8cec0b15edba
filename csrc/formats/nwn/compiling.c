#include "formats/nwn/compiling.h"

#include "anim/pose.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/ordering.h"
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
                ob_warn_on(
                    job, "keyword-lost", nwn_culprit(node),
                    "the keyword%sof node \"%s\" is unknown, and a compiled model has no place "
                    "for it",
                    spaced, node->name);
            }
        }
    }
}

static bool calls_for_tangents(const NwnBlock *node) {
    const char *hint = nwn_word(node, NWN_RENDERHINT);
    return ob_same_name(hint, nwn_render_hints[2]) || ob_same_name(hint, nwn_render_hints[3]);
}

/* A hint in the MTR file calls for tangents too, but is not compiled. A mesh that was compiled
 * before has had its say. */
static bool needs_tangents(ObJob *job, const NwnBlock *node, ObFiles companions,
                           bool was_compiled) {
    if (was_compiled && node->before) {
        return calls_for_tangents(node) || (nwn_keeps(node, &nwn_keywords[NWN_RENDERHINT]) &&
                                            nwn_get(node->before, NWN_TANGENTS)->keyword);
    }
    NwnBlock *hinted = nwn_copy_block(job, node);
    nwn_take_render_hint(job, hinted, companions);
    return calls_for_tangents(hinted);
}

/* The game goes by the file's name, but a model may be on its way to that. */
static const char *part_name(ObJob *job, const char *target, const char *model) {
    const char *stem = ob_file_stem(job, target);
    return nwn_creature_file(job, stem) ? stem : model;
}

const char *nwn_creature_to_bind(ObJob *job, const ObModel *model, const char *target) {
    return nwn_creature_file(job, part_name(job, target, model->name));
}

ObBytes nwn_compile_model(ObJob *job, const ObWriteRequest *request, const NwnExporter *exporter,
                          NwnFile *file) {
    const NwnFile *base = exporter->file;
    NwnBlocks nodes = nwn_blocks(job, file->model, NWN_NODE);
    bool has_skin = false;
    for (NwnBlock **node = nodes.at; node < nodes.at + nodes.count; node++) {
        report_unknown_lines(job, *node);
        (*node)->needs_tangents =
            nwn_is_mesh((*node)->type) &&
            needs_tangents(job, *node, request->companions, base && base->compiled);
        has_skin |= (*node)->type == NWN_SKIN;
    }
    const char *supermodel = nwn_word(file->model, NWN_SUPERMODEL);
    bool renumbered = !(base && base->compiled && exporter->same_tree &&
                        ob_same_name(supermodel, nwn_word(base->model, NWN_SUPERMODEL)));
    if (renumbered && base && (base->compiled || !exporter->same_tree)) {
        nwn_declare_in_order(job, file->model, base);
    }
    if (renumbered) {
        NwnFiles chain = nwn_read_chain(job, file->model->name, supermodel, request->companions);
        if (*supermodel && chain.count == 0) {
            ob_warn(job, "parts-unnumbered",
                    "without its supermodel the parts can't be numbered to match, so "
                    "inherited clips will play wrongly in the game");
        }
        nwn_number_parts(job, file, chain.count > 0 ? chain.at : NULL);
    }
    NwnBodyPart part =
        has_skin ? nwn_find_creature(job, part_name(job, request->name, file->model->name),
                                     request->companions)
                 : (NwnBodyPart){0};
    return nwn_compile(job, file, base, ob_rest_matrices(job, &exporter->model), part, renumbered);
}
