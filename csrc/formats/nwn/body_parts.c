#include "formats/nwn/body_parts.h"

#include "anim/pose.h"
#include "base/text.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/ordering.h"
#include "formats/nwn/supermodels.h"

/* Heads, robes and cloaks are not among these, since the game binds them to their own nodes. */
static const struct {
    const char *part, *carrier;
} carriers[] = {
    {"neck", "neck_g"},      {"chest", "torso_g"},    {"pelvis", "pelvis_g"},
    {"belt", "belt_g"},      {"shol", "lshoulder_g"}, {"shor", "rshoulder_g"},
    {"bicepl", "lbicep_g"},  {"bicepr", "rbicep_g"},  {"forel", "lforearm_g"},
    {"forer", "rforearm_g"}, {"handl", "lhand_g"},    {"handr", "rhand_g"},
    {"legl", "lthigh_g"},    {"legr", "rthigh_g"},    {"shinl", "lshin_g"},
    {"shinr", "rshin_g"},    {"footl", "lfoot_g"},    {"footr", "rfoot_g"},
};

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* A part's name has a p, the sex, the race and the build, and then the part and its number. */
const char *nwn_carrier_of(const char *model) {
    if (strlen(model) < 4 || ob_lower(*model) != 'p' || count_digits(model + 3) == 0) {
        return NULL;
    }
    const char *rest = model + 3 + count_digits(model + 3);
    for (size_t i = 0; *rest == '_' && i < OB_COUNT(carriers); i++) {
        if (ob_starts_ignoring_case(rest + 1, carriers[i].part)) {
            const char *number = rest + 1 + strlen(carriers[i].part);
            return *number && !number[count_digits(number)] ? carriers[i].carrier : NULL;
        }
    }
    return NULL;
}

const char *nwn_creature_file(ObJob *job, const char *model) {
    return nwn_carrier_of(model)
               ? ob_print(job, "%.*s.mdl", 3 + (int)count_digits(model + 3), model)
               : NULL;
}

NwnSkeleton nwn_skeleton(ObJob *job, NwnBlocks nodes, NwnFamily family, ObFloats rest) {
    const int32_t *order = nwn_walk(job, family, nodes.count);
    NwnSkeleton skeleton = {.nodes = {ob_scratch(job, nodes.count, sizeof(void *)), nodes.count},
                            .rest = rest};
    for (size_t i = 0; i < nodes.count; i++) {
        skeleton.nodes.at[i] = nodes.at[order[i]];
    }
    skeleton.names = nwn_index_names(job, skeleton.nodes);
    return skeleton;
}

NwnBodyPart nwn_find_creature(ObJob *job, const char *model, ObFiles companions) {
    NwnBodyPart part = {.creature_file = nwn_creature_file(job, model)};
    const ObFile *found = part.creature_file ? ob_find_file(companions, part.creature_file) : NULL;
    NwnFile file = found ? nwn_read_companion(job, found) : (NwnFile){0};
    if (file.model) {
        ObModel creature = {0};
        NwnBlocks nodes = nwn_nodes_to_document(job, &file, &creature).nodes;
        NwnFamily family = nwn_rooted_family(job, nodes);
        if (!file.compiled) {
            nwn_sort_children(job, nodes, &family, false);
        }
        part.creature = nwn_skeleton(job, nodes, family, ob_rest_matrices(job, &creature));
        part.carrier = OB_MAX(nwn_first_named(&part.creature.names, nwn_carrier_of(model)), 0);
    }
    return part;
}

static NwnBlocks nameless_skins(ObJob *job, const NwnFile *file) {
    NwnBlocks nodes = nwn_blocks(job, file->model, NWN_NODE);
    NwnBlocks skins = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.at[i]->has_nameless_weights) {
            OB_PUSH(job, skins, nodes.at[i]);
        }
    }
    return skins;
}

const char *nwn_creature_needed(ObJob *job, ObBytes bytes) {
    const char *name =
        nwn_is_compiled(bytes) ? nwn_creature_file(job, nwn_compiled_name(job, bytes)) : NULL;
    if (!name) {
        return NULL;
    }
    NwnFile file = nwn_decompile(job, bytes);
    return nameless_skins(job, &file).count > 0 ? name : NULL;
}

void nwn_name_creatures_weights(ObJob *job, const NwnFile *file, ObFiles companions) {
    NwnBlocks skins = nameless_skins(job, file);
    if (skins.count == 0) {
        return;
    }
    NwnBodyPart part = nwn_find_creature(job, file->model->name, companions);
    NwnSections sections = nwn_sections(job, file->original);
    for (size_t i = 0; i < skins.count; i++) {
        nwn_decompile_skin(&sections, skins.at[i], part.creature.nodes);
        if (skins.at[i]->has_nameless_weights) {
            ob_warn_on(job, "creature-missing", OB_CULPRIT(MESH, skins.at[i]->name),
                       "the skin \"%s\" was compiled for a creature that was not found, so its "
                       "weights have no names; put %s beside the model or in a search folder",
                       skins.at[i]->name, part.creature_file ? part.creature_file : "that");
        }
    }
}

void nwn_refuse_nameless_weights(ObJob *job, const NwnBlock *skin) {
    ob_fail_on(job, OB_CANT_HOLD, nwn_culprit(skin),
               "the skin \"%s\" would lose its weights, which have no names without the creature "
               "that it was compiled for; read it again with that, such as pmh0.mdl, beside it or "
               "in a search folder",
               skin->name);
}
