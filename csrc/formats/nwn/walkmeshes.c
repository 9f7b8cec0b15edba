#include "formats/nwn/walkmeshes.h"

#include "anim/pose.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/surfaces.h"
#include "formats/nwn/walkmesh_shapes.h"
#include "formats/nwn/wok.h"

int32_t nwn_walkmesh_holder(ObJob *job, const ObModel *model, const char *extension) {
    const char *ending = ob_print(job, "_%s", extension + 1);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        /* Blender adds a number like .001 to a name that is taken. */
        if (node->origin == OB_NONE &&
            ob_ends_ignoring_case(ob_file_stem(job, node->name), ending)) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

/* Returns the name from the first place on where it has one of the two words, or NULL. */
static const char *tail_from(ObJob *job, const char *name, const char *first, const char *second) {
    for (name = ob_file_stem(job, name); *name; name++) {
        if (ob_starts_ignoring_case(name, first) || ob_starts_ignoring_case(name, second)) {
            return name;
        }
    }
    return NULL;
}

/* The game skips a fixed number of letters at the start of a name, and then compares the rest. So
 * the name keeps its own start only if that is as long, and else gets the end of the model's. */
static const char *game_name(ObJob *job, const char *model, const char *name, bool is_door) {
    const char *tail =
        is_door ? tail_from(job, name, "wg_", "dp_") : tail_from(job, name, "use01", "use02");
    if (!tail) {
        return name;
    }
    char *rest = (char *)ob_print(job, "%s%s", is_door ? "_DWK_" : "pwk_", tail);
    for (char *letter = rest + strlen(rest) - strlen(tail); *letter; letter++) {
        *letter = (char)ob_lower(*letter);
    }
    size_t skipped = is_door ? 2 : 4;
    if (strlen(name) == skipped + strlen(rest) && ob_ends_ignoring_case(name, rest)) {
        return ob_print(job, "%.*s%s", (int)skipped, name, rest);
    }
    const char *start = ob_identifier(job, ob_print(job, is_door ? "00%s" : "000%s_", model));
    return ob_print(job, "%s%s", start + strlen(start) - skipped, rest);
}

/* Returns what hangs under the holder as a walkmesh, and leaves the model without it. */
static ObModel take_walkmesh(ObJob *job, ObModel *model, int32_t holder, const char *extension) {
    bool is_door = strcmp(extension, ".dwk") == 0;
    const char *parent = ob_print(job, "%s_%s", model->name, is_door ? "DWK" : "pwk");
    ObModel walkmesh = {ob_print(job, "%s%s", model->name, extension), OB_NONE,
                        .is_companion = true};
    ObInts taken = {0};
    ObInts left = {0};
    for (int32_t i = 0; i < (int32_t)model->meshes.count; i++) {
        ObInts *list = ob_is_within(model, model->meshes.at[i].node, holder) ? &taken : &left;
        OB_PUSH(job, *list, i);
    }
    /* A door has a mesh for each of its states, and the game reads only one of a placeable. */
    size_t together = is_door ? 1 : taken.count;
    for (size_t i = 0; i < taken.count; i += together) {
        ObMesh shape = nwn_shape_of(job, model, (ObInts){&taken.at[i], together}, NWN_NONWALK);
        shape.name = is_door ? game_name(job, model->name, shape.name, true) : shape.name;
        nwn_add_shape(job, &walkmesh, parent, shape, "trimesh");
    }
    ObFloats rest = ob_rest_matrices(job, model);
    ObInts nodes = {0};
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        const char *name = model->nodes.at[i].name;
        if (!ob_is_within(model, i, holder)) {
            OB_PUSH(job, nodes, i);
        } else if (i != holder && nwn_is_marker(model, i)) {
            nwn_add_place(job, &walkmesh, parent, game_name(job, model->name, name, is_door),
                          &rest.at[16 * (size_t)i]);
        }
    }
    *model = ob_pick_meshes(job, model, left);
    *model = ob_pick_nodes(job, model, nodes);
    return walkmesh;
}

/* A walkmesh's nodes name a parent that goes by the model's name. */
static void follow_name(ObJob *job, ObModel *walkmesh, const char *name, const char *old_name) {
    walkmesh->name = ob_print(job, "%s%s", name, nwn_walkmesh_extension(walkmesh->name));
    OB_UNSHARE(job, walkmesh->nodes);
    for (ObNode *node = walkmesh->nodes.at; node < walkmesh->nodes.at + walkmesh->nodes.count;
         node++) {
        const char *parent = ob_get_text(node->attributes, NWN_ATTR_OUTER_PARENT, "");
        if (*old_name && ob_starts_ignoring_case(parent, old_name)) {
            ob_set_text(job, &node->attributes, NWN_ATTR_OUTER_PARENT,
                        ob_print(job, "%s%s", name, parent + strlen(old_name)));
        }
    }
}

/* Returns the walkmesh of that kind, which is added without nodes if there is none. */
static ObModel *walkmesh_for(ObJob *job, NwnModels *all, const char *extension) {
    for (ObModel *each = all->at; each < all->at + all->count; each++) {
        if (strcmp(nwn_walkmesh_extension(each->name), extension) == 0) {
            return each;
        }
    }
    OB_PUSH(job, *all, (ObModel){.name = extension, .origin = OB_NONE});
    return &all->at[all->count - 1];
}

NwnModels nwn_walkmeshes(ObJob *job, const ObWriteRequest *request, ObModel *model,
                         const char *old_name) {
    bool is_renamed = !ob_same_name(model->name, old_name);
    NwnModels all = {0};
    for (size_t i = 1; i < request->document->models.count; i++) {
        ObModel walkmesh = request->document->models.at[i];
        if (!walkmesh.is_companion || !nwn_walkmesh_extension(walkmesh.name)) {
            ob_fail(job, OB_CANT_HOLD,
                    "a file holds one model and its walkmeshes, whose names end in .wok, .pwk or "
                    ".dwk, but \"%s\" does not",
                    walkmesh.name);
        }
        nwn_settle_surfaces(job, &walkmesh, true);
        if (is_renamed) {
            follow_name(job, &walkmesh, model->name, old_name);
        }
        OB_PUSH(job, all, walkmesh);
    }
    for (const char *const *extension = (const char *[]){".pwk", ".dwk", NULL}; *extension;
         extension++) {
        int32_t holder = nwn_walkmesh_holder(job, model, *extension);
        if (holder <= 0) {
            continue;
        }
        ObModel *walkmesh = walkmesh_for(job, &all, *extension);
        if (walkmesh->meshes.count > 0) {
            ob_warn_on(
                job, "walkmesh-replaced", OB_CULPRIT(NODE, model->nodes.at[holder].name),
                "what hangs under \"%s\" is the model's %s, so the imported one is left out; "
                "delete one of them",
                model->nodes.at[holder].name, *extension);
        }
        *walkmesh = take_walkmesh(job, model, holder, *extension);
    }
    ObModel *wok = walkmesh_for(job, &all, ".wok");
    nwn_agree_with_wok(job, request, model, wok, is_renamed);
    all.count -= !wok->is_companion;
    return all;
}
