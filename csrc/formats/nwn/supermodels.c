#include "formats/nwn/supermodels.h"

#include "base/numbers.h"
#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/text.h"

enum { MOST_SUPERMODELS = 64 };

NwnFile nwn_read_file(ObJob *job, ObBytes bytes) {
    return nwn_is_compiled(bytes) ? nwn_decompile(job, bytes) : nwn_parse(job, bytes);
}

static void read_in_place(ObJob *job, void *file) {
    *(NwnFile *)file = nwn_read_file(job, ((NwnFile *)file)->original);
}

NwnFile nwn_read_companion(ObJob *job, const ObFile *file) {
    NwnFile read = {.original = file->bytes};
    size_t first = job->warning_count;
    if (!ob_attempt(job, read_in_place, &read)) {
        ob_warn(job, "companion-unreadable", "%s is left out: %s", file->name, job->error.message);
        return read;
    }
    for (size_t i = first; i < job->warning_count; i++) {
        ob_name_source(&job->warnings[i], file->name);
    }
    return read;
}

NwnFiles nwn_read_chain(ObJob *job, const char *model, const char *supermodel, ObFiles companions) {
    NwnFiles chain = {0};
    ObTexts names = {0};
    OB_PUSH(job, names, model);
    for (const char *name = supermodel; *name;
         name = nwn_word(chain.at[chain.count - 1].model, NWN_SUPERMODEL)) {
        const char *child = names.at[names.count - 1];
        bool seen = false;
        for (size_t i = 0; i < names.count; i++) {
            seen = seen || ob_same_name(names.at[i], name);
        }
        const ObFile *file = ob_find_file(companions, ob_print(job, "%s.mdl", name));
        if (seen) {
            ob_warn(job, "supermodel-cycle",
                    "the supermodels go round in a cycle: %s leads back to %s", child, name);
            break;
        }
        if (!file) {
            ob_warn(job, "supermodel-missing",
                    "%s.mdl, the supermodel of %s, was not found; put it beside the model or in a "
                    "search folder",
                    name, child);
            break;
        }
        if (chain.count == MOST_SUPERMODELS) {
            ob_fail(job, OB_OVER_LIMIT, "it passes the limit of 64 supermodels in a chain");
        }
        NwnFile read = nwn_read_companion(job, file);
        if (!read.model) {
            break;
        }
        read.model->name = *read.model->name ? read.model->name : name;
        OB_PUSH(job, names, name);
        OB_PUSH(job, chain, read);
    }
    for (size_t i = chain.count; i-- > 0;) {
        if (!chain.at[i].compiled) {
            nwn_number_parts(job, &chain.at[i], i + 1 < chain.count ? &chain.at[i + 1] : NULL);
        }
    }
    return chain;
}

/* We bind by name, but the game goes by number. */
static void compare_part_numbers(NwnBuilder *builder, const NwnFile *owner, const bool *keyed) {
    NwnBlocks theirs = nwn_blocks(builder->job, owner->model, NWN_NODE);
    NwnNames names = nwn_index_names(builder->job, theirs);
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const NwnBlock *node = builder->nodes.at[i];
        int32_t other = nwn_first_named(&names, node->name);
        if (keyed[node->node] && other != OB_NONE && theirs.at[other]->part != node->part) {
            first = first ? first : node->name;
            count++;
            ob_set_text(builder->job, &builder->model->nodes.at[node->node].attributes,
                        NWN_ATTR_DIFFERS_FROM, owner->model->name);
        }
    }
    if (first) {
        ob_warn_on(builder->job, "part-numbers-differ", OB_CULPRIT(NODE, first),
                   "%zu part numbers disagree with those of %s, first that of \"%s\"; the game may "
                   "leave those nodes still",
                   count, owner->model->name, first);
    }
}

void nwn_inherit_clips(NwnBuilder *builder, NwnFiles chain) {
    ObJob *job = builder->job;
    const ObClips *clips = &builder->model->clips;
    /* A clip is scaled by every model on its way down from its owner, but not by the owner. */
    ObDoubles own = ob_get_floats(builder->model->attributes, NWN_ATTR_ANIMATIONSCALE);
    float scale = own.count > 0 ? (float)own.at[0] : 1;
    for (const NwnFile *owner = chain.at; owner < chain.at + chain.count; owner++) {
        NwnBlocks blocks = nwn_blocks(job, owner->model, NWN_NEWANIM);
        bool *keyed = ob_scratch(job, builder->nodes.count, sizeof *keyed);
        for (size_t i = 0; i < blocks.count; i++) {
            bool known = false;
            for (size_t k = 0; !known && k < clips->count; k++) {
                known = ob_same_name(clips->at[k].name, blocks.at[i]->name);
            }
            if (known) {
                continue;
            }
            nwn_clip_to_document(builder, blocks.at[i], owner, scale);
            ObTracks tracks = clips->at[clips->count - 1].tracks;
            for (size_t k = 0; k < tracks.count; k++) {
                keyed[tracks.at[k].target] |= !ob_moves_vertices(&tracks.at[k]);
            }
        }
        compare_part_numbers(builder, owner, keyed);
        scale = ob_to_float(scale * nwn_number(owner->model, NWN_ANIMATION_SCALE));
    }
}
