#include "formats/nwn/kinds.h"

#include "base/text.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"

static bool has_clip(const ObModel *model, const char *const *names) {
    for (; *names; names++) {
        for (size_t i = 0; i < model->clips.count; i++) {
            if (ob_same_name(model->clips.at[i].name, *names)) {
                return true;
            }
        }
    }
    return false;
}

const char *nwn_kind_of(const ObModel *model) {
    const char *classification = ob_get_text(model->attributes, NWN_ATTR_CLASSIFICATION, "");
    if (ob_same_name(classification, "tile") || ob_same_name(classification, "door")) {
        return ob_same_name(classification, "tile") ? "TILE" : "DOOR";
    }
    if (ob_starts_ignoring_case(classification, "effect")) {
        return "EFFECT";
    }
    if (has_clip(model, (const char *[]){"pause1", "walk", "run", NULL})) {
        return "FULL";
    }
    if (has_clip(model, (const char *[]){"cpause1", "cwalk", "crun", NULL})) {
        return "SIMPLE";
    }
    return ob_starts_ignoring_case(model->name, "plc_") ||
                   has_clip(model,
                            (const char *[]){"default", "on", "off", "open", "close", "die", NULL})
               ? "PLACEABLE"
               : "OTHER";
}

bool nwn_is_creature(const char *kind) {
    return strcmp(kind, "FULL") == 0 || strcmp(kind, "SIMPLE") == 0;
}

bool nwn_is_body_part(const char *name) {
    bool gendered = ob_starts_ignoring_case(name, "pm") || ob_starts_ignoring_case(name, "pf");
    size_t digits = gendered && name[2] ? strspn(name + 3, "0123456789") : 0;
    return digits > 0 && name[3 + digits] == '_';
}

bool nwn_is_robe(const char *name) {
    return nwn_is_body_part(name) &&
           (ob_holds_ignoring_case(name, "_robe") || ob_holds_ignoring_case(name, "_cloak"));
}

int32_t nwn_node_named(const ObModel *model, const char *name) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (ob_same_name(model->nodes.at[i].name, name)) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

const NwnHook nwn_hooks[] = {
    {"PLACEABLE", "_ground", false},
    {"PLACEABLE", "_impact", false},
    {"PLACEABLE", "_hand", false},
    {"PLACEABLE", "_head", false},
    {"PLACEABLE", "_head_hit", false},
    {"DOOR", "grnd", false},
    {"DOOR", "impc", false},
    {"DOOR", "head", false},
    {"DOOR", "hhit", false},
    {"TILE", "ml1", true},
    {"TILE", "ml2", true},
    {"TILE", "sl1", true},
    {"TILE", "sl2", true},
    {"TILE", "a", true},
};

const size_t nwn_hook_count = OB_COUNT(nwn_hooks);

const char *nwn_hook_name(ObJob *job, const NwnHook *hook, const char *model) {
    /* The game takes a placeable's name to start with plc_, and skips four letters. */
    size_t skipped = strcmp(hook->kind, "PLACEABLE") == 0 ? OB_MIN(strlen(model), 4) : 0;
    return ob_print(job, "%s%s", model + skipped, hook->ending);
}

bool nwn_is_marker(const ObModel *model, int32_t node) {
    bool is_free = true;
    for (size_t i = 0; i < model->nodes.count; i++) {
        is_free = is_free && model->nodes.at[i].parent != node;
    }
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        is_free = is_free && mesh->node != node;
        for (size_t i = 0; i < mesh->skin.nodes.count; i++) {
            is_free = is_free && mesh->skin.nodes.at[i] != node;
        }
    }
    return is_free;
}

/* Returns the new node that stands for the hook, or OB_NONE. It is called like `_grnd`, with or
 * without a name of the model before that. A marker may have any name there. */
static int32_t new_hook(ObJob *job, const ObModel *model, const NwnHook *hook,
                        const char *old_name) {
    const char *ending = *hook->ending == '_' ? hook->ending : ob_print(job, "_%s", hook->ending);
    int32_t marker = OB_NONE;
    for (int32_t i = 1; i < (int32_t)model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        /* Blender adds a number like .001 to a name that is taken. */
        const char *name = ob_file_stem(job, node->name);
        if (node->origin != OB_NONE || !ob_ends_ignoring_case(name, ending)) {
            continue;
        }
        const char *start = ob_text_from_field(job, name, strlen(name) - strlen(ending));
        if (!*start || ob_same_name(start, old_name) || ob_same_name(start, model->name)) {
            return i;
        }
        if (marker == OB_NONE && strlen(hook->ending) > 1 && nwn_is_marker(model, i)) {
            marker = i;
        }
    }
    return marker;
}

static void rename_node(ObJob *job, ObModel *model, int32_t node, const char *name) {
    OB_UNSHARE(job, model->nodes);
    OB_UNSHARE(job, model->meshes);
    OB_UNSHARE(job, model->clips);
    const char *old = model->nodes.at[node].name;
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        if (ob_same_name(ob_get_text(clip->attributes, NWN_ATTR_ANIMROOT, ""), old)) {
            ob_set_text(job, &clip->attributes, NWN_ATTR_ANIMROOT, name);
        }
    }
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        mesh->name = mesh->node == node && ob_same_name(mesh->name, old) ? name : mesh->name;
    }
    model->nodes.at[node].name = name;
}

void nwn_follow_name(ObJob *job, ObModel *model, const char *old_name) {
    if (model->nodes.count > 0 && strcmp(model->name, old_name) != 0 &&
        ob_same_name(model->nodes.at[0].name, old_name)) {
        rename_node(job, model, 0, model->name);
    }
    const char *kind = ob_get_text(model->attributes, NWN_ATTR_KIND, "OTHER");
    const char *guess = nwn_kind_of(model);
    bool is_classified = strcmp(guess, "DOOR") == 0 || strcmp(guess, "TILE") == 0;
    kind = is_classified || strcmp(kind, "OTHER") == 0 ? guess : kind;
    /* A placeable needs no clip and no usual name, so a model of no known kind may be one. */
    bool is_unknown = strcmp(kind, "OTHER") == 0;
    for (const NwnHook *hook = nwn_hooks; hook < nwn_hooks + nwn_hook_count; hook++) {
        const char *name = nwn_hook_name(job, hook, model->name);
        if (strcmp(hook->kind, is_unknown ? "PLACEABLE" : kind) != 0 ||
            nwn_node_named(model, name) != OB_NONE || strlen(name) > NWN_LONGEST_NAME) {
            continue;
        }
        int32_t node = nwn_node_named(model, nwn_hook_name(job, hook, old_name));
        node = node > 0 || is_unknown ? node : new_hook(job, model, hook, old_name);
        if (node > 0) {
            rename_node(job, model, node, name);
        }
    }
}

/* Marks the new children of the root that a clip changes, or changes anything below. */
static bool *moving_parts(ObJob *job, const ObModel *model) {
    bool *moves = ob_scratch(job, model->nodes.count + 1, sizeof *moves);
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (size_t i = 0; i < clip->tracks.count; i++) {
            int32_t node = ob_node_moved_by(model, &clip->tracks.at[i]);
            while (node > 0 && model->nodes.at[node].parent > 0) {
                node = model->nodes.at[node].parent;
            }
            if (node > 0 && model->nodes.at[node].origin == OB_NONE) {
                moves[node] = true;
            }
        }
    }
    for (const NwnHook *hook = nwn_hooks; hook < nwn_hooks + nwn_hook_count; hook++) {
        moves[OB_MAX(nwn_node_named(model, nwn_hook_name(job, hook, model->name)), 0)] = false;
    }
    return moves;
}

void nwn_gather_moving_parts(ObJob *job, ObModel *model) {
    bool *moves = moving_parts(job, model);
    const char *name = ob_print(job, "%sa", model->name);
    int32_t dummy = nwn_node_named(model, name);
    ObNode node = dummy == OB_NONE ? ob_plain_node(name, 0) : model->nodes.at[dummy];
    bool is_at_origin = node.parent == 0 && glm_vec3_norm(node.translation) == 0 &&
                        fabsf(node.rotation[3]) == 1 && node.scale[0] == 1;
    if (!is_at_origin || strlen(name) > NWN_LONGEST_NAME ||
        !memchr(moves, true, model->nodes.count)) {
        return;
    }
    if (dummy == OB_NONE) {
        dummy = (int32_t)model->nodes.count;
        OB_APPEND(job, model->nodes, node);
    }
    OB_UNSHARE(job, model->nodes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        model->nodes.at[i].parent = moves[i] ? dummy : model->nodes.at[i].parent;
    }
    *model = ob_with_parents_first(job, model);
}
