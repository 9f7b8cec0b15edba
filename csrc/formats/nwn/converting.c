#include "formats/nwn/converting.h"

#include "anim/sample.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"
#include "image/pixels.h"
#include "mesh/picking.h"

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

static const char *one_word(ObJob *job, const char *name, size_t longest) {
    char *word = ob_clone(job, *name ? name : "_", OB_MAX(strlen(name), 1) + 1, 1);
    for (size_t i = 0; word[i]; i++) {
        word[i] = (char)(i == longest                                ? 0
                         : (uint8_t)word[i] <= ' ' || word[i] == '#' ? '_'
                                                                     : word[i]);
        if (!word[i]) {
            break;
        }
    }
    return word;
}

/* Returns a name of one word that is none of `taken`, and adds it to those. */
static const char *claim(ObJob *job, ObTexts *taken, const char *wanted, size_t longest) {
    const char *name = one_word(job, wanted, longest);
    for (size_t i = 0, tries = 1; i < taken->count; i++) {
        if (ob_same_name(taken->at[i], name)) {
            const char *tail = ob_print(job, "_%zu", ++tries);
            name = ob_print(job, "%s%s", one_word(job, wanted, longest - strlen(tail)), tail);
            i = SIZE_MAX; /* The search starts again. */
        }
    }
    OB_PUSH(job, *taken, name);
    return name;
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
            node->name = renamed(job, node->name, claim(job, &taken, node->name, NWN_LONGEST_NAME));
            node->parent = node > rooted.nodes.at ? OB_MAX(node->parent, 0) : OB_NONE;
        }
    }
    for (ObMesh *mesh = rooted.meshes.at; mesh < rooted.meshes.at + rooted.meshes.count; mesh++) {
        if (mesh->origin != OB_NONE) {
            continue;
        }
        /* The writer finds a free name for a mesh's own node, and may add to it. */
        mesh->name = one_word(job, mesh->name, NWN_LONGEST_NAME - 4);
        mesh->name = mesh->node == 0 && ob_same_name(mesh->name, model->name) ? "body" : mesh->name;
    }
    return rooted;
}

/* Gives a mesh that was split off a node of its own if clips key the first part's properties, such
 * as alpha, since no child inherits those. */
static void share_keyed_properties(ObJob *job, ObModel *model, ObMesh *mesh) {
    int32_t added = (int32_t)model->nodes.count;
    bool is_keyed = false;
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        for (size_t i = clip->tracks.count; i-- > 0;) {
            ObTrack track = clip->tracks.at[i];
            if (track.channel == OB_PROPERTY && track.target == mesh->node) {
                track.target = added;
                OB_PUSH(job, clip->tracks, track);
                is_keyed = true;
            }
        }
    }
    if (is_keyed) {
        const ObNode *first = &model->nodes.at[mesh->node];
        ObNode node = ob_plain_node(ob_print(job, "%.24s_%d", first->name, added), mesh->node);
        node.attributes = first->attributes;
        OB_APPEND(job, model->nodes, node);
        mesh->node = added;
    }
}

static ObModel with_one_material_a_mesh(ObJob *job, const ObModel *model) {
    ObInts picks = {0};
    OB_ARRAY(ObInts) parts = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        ObInts *faces = ob_scratch(job, model->materials.count + 1, sizeof *faces);
        for (size_t face = 0; face < ob_face_count(mesh); face++) {
            OB_PUSH(job, faces[ob_material_of(mesh, face)], (int32_t)face);
        }
        for (size_t material = 0; material <= model->materials.count; material++) {
            bool stays_empty = material == 0 && mesh->origin != OB_NONE && ob_face_count(mesh) == 0;
            if (faces[material].count > 0 || stays_empty) {
                OB_PUSH(job, picks, (int32_t)i);
                OB_PUSH(job, parts, faces[material]);
            }
        }
    }
    ObModel split = ob_pick_meshes(job, model, picks);
    for (size_t i = 0; i < parts.count; i++) {
        ObMesh *mesh = &split.meshes.at[i];
        if (parts.at[i].count < ob_face_count(mesh)) {
            *mesh = ob_pick_faces(job, mesh, parts.at[i]);
        }
        if (mesh->origin == OB_NONE) {
            *mesh = ob_triangulated_mesh(job, mesh);
        }
        if (i > 0 && picks.at[i] == picks.at[i - 1]) {
            share_keyed_properties(job, &split, mesh);
        }
    }
    return split;
}

static int32_t power_of_two(int32_t size) {
    int32_t power = 1;
    while (power < size && power < INT32_MAX / 2) {
        power *= 2;
    }
    return power;
}

/* Each image that a face shows becomes a TGA. */
static void name_textures(ObJob *job, ObImages *images, ObModel *model) {
    bool *used = ob_scratch(job, model->materials.count + 1, sizeof *used);
    for (size_t i = 0; i < model->meshes.count; i++) {
        used[ob_material_of(&model->meshes.at[i], 0)] = true;
    }
    const char **names = ob_scratch(job, images->count, sizeof(void *));
    ObTexts taken = {0};
    OB_UNSHARE(job, *images);
    OB_UNSHARE(job, model->materials);
    for (const ObMaterial *old = model->materials.at;
         old < model->materials.at + model->materials.count; old++) {
        if (old->origin != OB_NONE) {
            OB_PUSH(job, taken, old->texture);
        }
        if (old->origin != OB_NONE && old->images.count > 0) {
            names[old->images.at[0]] = old->texture;
        }
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        ObMaterial *material = &model->materials.at[i];
        if (material->origin != OB_NONE) {
            continue;
        }
        material->images.count = OB_MIN(material->images.count, used[i]);
        material->image_ends.count = 0;
        ObDoubles colour = ob_get_floats(material->attributes, OB_ATTR_COLOUR);
        if (material->images.count == 0 && colour.count == 3 &&
            !OB_FIND_ATTRIBUTE(material->attributes, NWN_ATTR_DIFFUSE)) {
            ob_set_floats(job, &material->attributes, NWN_ATTR_DIFFUSE, colour);
        }
        if (material->images.count == 0) {
            continue;
        }
        int32_t index = material->images.at[0];
        ObImage *image = &images->at[index];
        if (!names[index]) {
            const char *wanted =
                *material->texture ? ob_safe_stem(job, material->texture) : model->name;
            names[index] = claim(job, &taken, wanted, NWN_LONGEST_FILE_NAME);
        }
        if (power_of_two(image->width) != image->width ||
            power_of_two(image->height) != image->height) {
            ob_warn(job, "the game wants textures in powers of two, so %s.tga is scaled up",
                    names[index]);
            *image = ob_resize_image(job, image, power_of_two(image->width),
                                     power_of_two(image->height));
        }
        material->texture = names[index];
    }
}

static void convert_clips(ObJob *job, ObModel *model) {
    ObTexts taken = {0};
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        if (clip->origin != OB_NONE) {
            OB_PUSH(job, taken, clip->name);
            continue;
        }
        clip->name = renamed(job, clip->name, claim(job, &taken, clip->name, NWN_LONGEST_NAME));
        for (size_t i = 0; i < clip->tracks.count; i++) {
            clip->tracks.at[i] = ob_played_track(job, model, clip, &clip->tracks.at[i]);
        }
        OB_UNSHARE(job, clip->events);
        for (size_t i = 0; i < clip->events.count; i++) {
            clip->events.at[i].name = one_word(job, clip->events.at[i].name, NWN_LONGEST_NAME);
        }
    }
    model->wraps = false;
}

ObModel nwn_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    ObModel converted = with_one_material_a_mesh(job, model);
    if (model->origin == OB_NONE) {
        converted.name = one_word(job, ob_file_stem(job, request->name), NWN_LONGEST_NAME);
    }
    converted = with_root(job, &converted);
    name_textures(job, images, &converted);
    convert_clips(job, &converted);
    if (model->origin == OB_NONE &&
        !OB_FIND_ATTRIBUTE(converted.attributes, NWN_ATTR_CLASSIFICATION)) {
        ob_set_text(job, &converted.attributes, NWN_ATTR_CLASSIFICATION, "Character");
    }
    return converted;
}
