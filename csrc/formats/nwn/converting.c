#include "formats/nwn/converting.h"

#include "anim/sample.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"
#include "formats/nwn/names.h"
#include "formats/nwn/splitting.h"
#include "formats/nwn/textures.h"

static bool is_a(const ObNode *node, const char *type) {
    return strcmp(ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""), type) == 0;
}

ObModel nwn_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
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
        ob_warn(job, "%zu meshes that the game does not draw are left out",
                model->meshes.count - drawn.count);
    }
    for (const ObNode *node = model->nodes.at; node < model->nodes.at + model->nodes.count;
         node++) {
        if (is_a(node, "light") || is_a(node, "emitter") || is_a(node, "reference")) {
            ob_warn(job, "the %s \"%s\" is left out",
                    ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""), node->name);
        } else if (is_a(node, "danglymesh")) {
            ob_warn(job, "the danglymesh \"%s\" becomes stiff", node->name);
        }
    }
    ob_warn(job, "the game's own settings, such as alpha and glow, are left out, and their keys");
    ObModel left = ob_pick_meshes(job, model, drawn);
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
        ob_warn(job,
                "names are single words of up to 31 bytes, and differ, so \"%s\" becomes \"%s\"",
                old, name);
    }
    return name;
}

/* The root is a dummy named like the model, which no clip moves. */
static ObModel with_root(ObJob *job, const ObModel *model) {
    ObInts picks = {0};
    for (int32_t i = model->origin == OB_NONE ? OB_NONE : 0; i < (int32_t)model->nodes.count; i++) {
        OB_PUSH(job, picks, i);
    }
    ObModel rooted = ob_pick_nodes(job, model, picks);
    ObTexts taken = {0};
    for (ObNode *node = rooted.nodes.at; node < rooted.nodes.at + rooted.nodes.count; node++) {
        if (node->origin != OB_NONE) {
            OB_PUSH(job, taken, node->name);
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
        /* The writer finds a free name for a mesh's own node, and may add to it. */
        mesh->name = nwn_one_word(job, mesh->name, NWN_LONGEST_NAME - 4);
        mesh->name = mesh->node == 0 && ob_same_name(mesh->name, model->name) ? "body" : mesh->name;
    }
    return rooted;
}

static void convert_clips(ObJob *job, ObModel *model) {
    ObTexts taken = {0};
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        if (clip->origin != OB_NONE) {
            OB_PUSH(job, taken, clip->name);
            continue;
        }
        clip->name =
            renamed(job, clip->name, nwn_claim_name(job, &taken, clip->name, NWN_LONGEST_NAME));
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

ObModel nwn_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    ObModel converted = nwn_split_meshes(job, model);
    if (model->origin == OB_NONE) {
        converted.name = nwn_one_word(job, ob_file_stem(job, request->name), NWN_LONGEST_NAME);
    }
    (void)images;
    nwn_fit_materials(job, &converted);
    converted = with_root(job, &converted);
    convert_clips(job, &converted);
    if (model->origin == OB_NONE &&
        !OB_FIND_ATTRIBUTE(converted.attributes, NWN_ATTR_CLASSIFICATION)) {
        ob_set_text(job, &converted.attributes, NWN_ATTR_CLASSIFICATION, "Character");
    }
    return converted;
}
