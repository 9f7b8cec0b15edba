#include "formats/nwn/converting.h"

#include "anim/sample.h"
#include "base/text.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/names.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/splitting.h"
#include "formats/nwn/textures.h"
#include "formats/nwn/walkmesh_shapes.h"
#include "formats/nwn/walkmeshes.h"

static bool is_a(const ObNode *node, const char *type) {
    return strcmp(ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""), type) == 0;
}

ObModel nwn_with_drawn_meshes(ObJob *job, const ObModel *model) {
    ObInts drawn = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObNode *node = model->meshes.at[i].node == OB_NONE
                                 ? &(ObNode){0}
                                 : &model->nodes.at[model->meshes.at[i].node];
        if (ob_get_int(node->attributes, NWN_ATTR_RENDER, 1) && !is_a(node, "aabb")) {
            OB_PUSH(job, drawn, (int32_t)i);
        }
    }
    if (drawn.count < model->meshes.count) {
        ob_note(job, "hidden-meshes-lost", OB_NO_CULPRIT,
                "%zu meshes that the game does not draw are left out",
                model->meshes.count - drawn.count);
    }
    return ob_pick_meshes(job, model, drawn);
}

ObModel nwn_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ObModel left = nwn_with_drawn_meshes(job, model);
    for (const ObNode *node = model->nodes.at; node < model->nodes.at + model->nodes.count;
         node++) {
        if (is_a(node, "light") || is_a(node, "emitter") || is_a(node, "reference")) {
            ob_warn_on(job, "node-lost", OB_CULPRIT(NODE, node->name), "the %s \"%s\" is left out",
                       ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""), node->name);
        } else if (is_a(node, "danglymesh")) {
            ob_warn_on(job, "dangle-lost", OB_CULPRIT(NODE, node->name),
                       "the danglymesh \"%s\" becomes stiff", node->name);
        }
    }
    ob_warn(job, "settings-lost",
            "the game's own settings, such as alpha and glow, are left out, and their keys");
    OB_UNSHARE(job, left.materials);
    for (ObMaterial *each = left.materials.at; each < left.materials.at + left.materials.count;
         each++) {
        ObDoubles diffuse = ob_get_floats(each->attributes, NWN_ATTR_DIFFUSE);
        each->attributes = (ObAttributes){0};
        ob_add_floats(job, &each->attributes, OB_ATTR_COLOUR, diffuse.at, diffuse.count);
    }
    return left;
}

static const char *renamed(ObJob *job, const char *old, const char *name) {
    if (strcmp(old, name) != 0) {
        ob_note(job, "renamed", OB_CULPRIT(NODE, old),
                "names are single words of up to 31 bytes, and differ, so \"%s\" becomes \"%s\"",
                old, name);
    }
    return name;
}

static bool is_keyed(const ObModel *model, int32_t node) {
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (size_t i = 0; i < clip->tracks.count; i++) {
            if (ob_node_moved_by(model, &clip->tracks.at[i]) == node) {
                return true;
            }
        }
    }
    return false;
}

/* Returns the node of a new model that can be its root as it is, or OB_NONE. */
static int32_t own_root(const ObModel *model, const char *old_name) {
    const ObNode plain = ob_plain_node("", OB_NONE);
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        ObNode node = model->nodes.at[i];
        if (node.parent == OB_NONE &&
            (ob_same_name(node.name, model->name) || ob_same_name(node.name, old_name)) &&
            strcmp(ob_get_text(node.attributes, NWN_ATTR_NODE_TYPE, "dummy"), "dummy") == 0 &&
            glm_vec3_norm(node.translation) == 0 && fabsf(node.rotation[3]) == 1 &&
            glm_vec3_eqv(node.scale, (float *)plain.scale) && !is_keyed(model, i)) {
            return i;
        }
    }
    return OB_NONE;
}

/* The root is a dummy named like the model, which no clip moves. */
static ObModel with_root(ObJob *job, const ObModel *model, const char *old_name) {
    ObInts picks = {0};
    int32_t root = model->origin == OB_NONE ? own_root(model, old_name) : 0;
    if (model->origin == OB_NONE || model->nodes.count > 0) {
        OB_PUSH(job, picks, root);
    }
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        if (i != root) {
            OB_PUSH(job, picks, i);
        }
    }
    ObModel rooted = ob_pick_nodes(job, model, picks);
    if (model->origin == OB_NONE) {
        rooted.nodes.at[0].name = model->name;
    }
    ObNameMap taken = {0};
    for (ObNode *node = rooted.nodes.at; node < rooted.nodes.at + rooted.nodes.count; node++) {
        if (node->origin != OB_NONE) {
            ob_add_name(job, &taken, node->name, 0);
        }
    }
    for (ObNode *node = rooted.nodes.at; node < rooted.nodes.at + rooted.nodes.count; node++) {
        if (node->origin == OB_NONE) {
            node->name =
                renamed(job, node->name, nwn_claim_name(job, &taken, node->name, NWN_LONGEST_NAME));
            node->parent = node > rooted.nodes.at ? OB_MAX(node->parent, 0) : OB_NONE;
        }
    }
    for (ObMesh *mesh = rooted.meshes.at; mesh < rooted.meshes.at + rooted.meshes.count; mesh++) {
        if (mesh->origin != OB_NONE) {
            continue;
        }
        mesh->node = model->origin == OB_NONE ? OB_MAX(mesh->node, 0) : mesh->node;
        /* The writer finds a free name for a mesh's own node, and may add to it. */
        mesh->name = nwn_one_word(job, mesh->name, NWN_LONGEST_NAME - 4);
        mesh->name = mesh->node == 0 && ob_same_name(mesh->name, model->name) ? "body" : mesh->name;
    }
    return rooted;
}

static void convert_clips(ObJob *job, ObModel *model) {
    nwn_name_clips(job, model);
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        if (clip->origin != OB_NONE) {
            continue;
        }
        for (size_t i = 0; i < clip->tracks.count; i++) {
            clip->tracks.at[i] = ob_played_track(job, model, clip, &clip->tracks.at[i]);
        }
        OB_UNSHARE(job, clip->events);
        for (size_t i = 0; i < clip->events.count; i++) {
            clip->events.at[i].name = nwn_one_word(job, clip->events.at[i].name, NWN_LONGEST_NAME);
        }
    }
    model->wraps = false;
}

/* A model that says nothing of its kind is taken for what its walkmesh is made for. */
static void choose_kind(ObJob *job, ObModel *model) {
    const char *classification = "Character";
    for (size_t i = 0; i < model->meshes.count; i++) {
        classification = nwn_is_aabb(model, &model->meshes.at[i]) ? "Tile" : classification;
    }
    classification = nwn_walkmesh_holder(job, model, ".dwk") > 0 ? "Door" : classification;
    if (!OB_FIND_ATTRIBUTE(model->attributes, NWN_ATTR_CLASSIFICATION)) {
        ob_set_text(job, &model->attributes, NWN_ATTR_CLASSIFICATION, classification);
    }
    if (!OB_FIND_ATTRIBUTE(model->attributes, NWN_ATTR_KIND) &&
        nwn_walkmesh_holder(job, model, ".pwk") > 0) {
        ob_set_text(job, &model->attributes, NWN_ATTR_KIND, "PLACEABLE");
    }
}

/* A robe that names any wearer as its supermodel means the one that it is named for. */
static void follow_wearer(ObJob *job, ObModel *model) {
    const char *named = ob_get_text(model->attributes, NWN_ATTR_SUPERMODEL, "");
    if (nwn_is_robe(model->name) && nwn_is_body_part(ob_print(job, "%s_", named)) &&
        !strchr(named, '_')) {
        ob_set_text(job, &model->attributes, NWN_ATTR_SUPERMODEL,
                    ob_text_from_field(job, model->name, strcspn(model->name, "_")));
    }
}

ObModel nwn_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    (void)images;
    ObModel converted = *model;
    nwn_settle_surfaces(job, &converted, nwn_walkmesh_extension(request->name));
    converted = nwn_split_meshes(job, &converted);
    if (model->origin == OB_NONE) {
        converted.name = nwn_one_word(job, ob_file_stem(job, request->name), NWN_LONGEST_NAME);
    }
    nwn_fit_materials(job, &converted);
    converted = with_root(job, &converted, model->name);
    convert_clips(job, &converted);
    if (model->origin == OB_NONE) {
        choose_kind(job, &converted);
        follow_wearer(job, &converted);
        nwn_follow_name(job, &converted, model->name);
    }
    return converted;
}
