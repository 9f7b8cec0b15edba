#include "formats/quake/one_skin.h"

#include <math.h>

#include "base/text.h"
#include "convert/atlas.h"
#include "formats/quake/attributes.h"
#include "formats/quake/colours.h"
#include "formats/quake/flood_fill.h"
#include "formats/quake/kinds.h"
#include "formats/quake/mdl.h"
#include "image/pixels.h"

/* A skin is USUAL_WIDTH wide at most if it is for all engines, and LARGEST each way if its engine
 * has no limit. An MD2's full-colour skin has up to FINEST times the pixels each way. */
enum { USUAL_WIDTH = 512, LARGEST = 2048, FINEST = 4, PLAIN_SIZE = 1 };

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    bool is_md2;
    ObImages *images;
    ObModel model; /* This is the model as it was given. */
    ObAtlasLimits limits;
    int32_t shown; /* This is the material that the variants replace, or OB_NONE. */

    /* The next fields describe the atlas, if there is one. */
    const ObAtlas *atlas;
    ObInts owners; /* This has a material for each of its sources. */
    ObImages sources;
    int32_t finer;
} Skinning;

static ObAtlasLimits limits_of(const Skinning *work) {
    ObInts given = ob_get_ints(work->request->options, QUAKE_OPT_LARGEST_SKIN);
    if (given.count == 2 && given.at[0] >= 16 && given.at[1] >= 16) {
        return (ObAtlasLimits){given.at[0] / 4 * 4, given.at[1], .most_pixels = INT32_MAX};
    }
    QuakeEngines engines = quake_engines(work->job, quake_file_type(&work->model, work->is_md2),
                                         work->request->options);
    int32_t tallest = OB_MIN(quake_lowest_limit(engines, QUAKE_MOST_ROWS, LARGEST), LARGEST);
    return (ObAtlasLimits){tallest < USUAL_WIDTH ? USUAL_WIDTH : LARGEST, tallest,
                           .most_pixels =
                               quake_lowest_limit(engines, QUAKE_MOST_PIXELS, INT32_MAX)};
}

static bool is_variant(const ObMaterial *material) {
    return ob_get_int(material->attributes, OB_ATTR_VARIANT, 0);
}

static bool has_colours(const ObMaterial *material) {
    return material->images.count > 0 || OB_FIND_ATTRIBUTE(material->attributes, OB_ATTR_COLOUR);
}

static bool suits_game(const Skinning *work, const ObImage *image) {
    const ObMesh *mesh = work->model.meshes.at;
    bool suits = image->width <= work->limits.widest && image->height <= work->limits.tallest &&
                 ob_pixel_count(image) <= (size_t)work->limits.most_pixels && image->width % 4 == 0;
    ObFloats uvs = mesh->uv_sets.at[0].uvs;
    for (size_t i = 0; i < uvs.count; i++) {
        suits = suits && uvs.at[i] >= -1e-4F && uvs.at[i] <= 1 + 1e-4F;
    }
    return suits && !quake_shows_first_texel(image, mesh);
}

/* Returns the material of all faces, if it can be the skin as it is. */
static int32_t only_skin(const Skinning *work) {
    const ObMesh *mesh = work->model.meshes.at;
    bool alone = work->model.materials.count > 0;
    for (size_t face = 0; alone && face < ob_face_count(mesh); face++) {
        alone = ob_material_of(mesh, face) == ob_material_of(mesh, 0);
    }
    if (!alone) {
        return OB_NONE;
    }
    const ObMaterial *material = &work->model.materials.at[ob_material_of(mesh, 0)];
    bool fits =
        material->images.count > 0 && suits_game(work, &work->images->at[material->images.at[0]]);
    /* An imported model's skin may only be named, or be left to the game. */
    bool is_as_before =
        work->model.origin != OB_NONE && !OB_FIND_ATTRIBUTE(material->attributes, OB_ATTR_COLOUR);
    return fits || is_as_before ? ob_material_of(mesh, 0) : OB_NONE;
}

static int32_t shown_variant(const ObModel *model) {
    for (size_t face = 0; model->materials.count > 0 && face < ob_face_count(model->meshes.at);
         face++) {
        const ObMaterial *material = &model->materials.at[ob_material_of(model->meshes.at, face)];
        if (is_variant(material) && has_colours(material)) {
            return ob_material_of(model->meshes.at, face);
        }
    }
    return OB_NONE;
}

/* Returns whether a material gives one of the skins. */
static bool is_skin(const Skinning *work, int32_t index, bool needs_atlas) {
    const ObMaterial *each = &work->model.materials.at[index];
    bool is_usable = has_colours(each) || (!needs_atlas && each->origin != OB_NONE);
    return index == work->shown ||
           (is_usable && is_variant(each) && is_variant(&work->model.materials.at[work->shown]));
}

static int32_t add_image(const Skinning *work, ObImage image) {
    OB_APPEND(work->job, *work->images, image);
    return (int32_t)work->images->count - 1;
}

static int32_t mask_index(const Skinning *work, const ObMaterial *material) {
    int32_t index = ob_get_int(material->attributes, QUAKE_ATTR_MASK, OB_NONE);
    return ob_in_range(index, work->images->count) ? index : OB_NONE;
}

/* Returns one of a material's images, or its colour, with as much detail as its mask has. */
static ObImage image_of(const Skinning *work, const ObMaterial *material, size_t number) {
    ObImage image = material->images.count > 0 ? work->images->at[material->images.at[number]]
                                               : ob_plain_image(work->job, material, PLAIN_SIZE);
    int32_t mask = mask_index(work, material);
    if (mask != OB_NONE && ob_pixel_count(&work->images->at[mask]) > ob_pixel_count(&image)) {
        const ObImage *finer = &work->images->at[mask];
        return ob_resize_image(work->job, &image, finer->width, finer->height);
    }
    return image;
}

static bool share_source(const Skinning *work, int32_t a, int32_t b) {
    const ObMaterial *materials = work->model.materials.at;
    return a != work->shown && b != work->shown && materials[a].images.count > 0 &&
           materials[b].images.count > 0 &&
           materials[a].images.at[0] == materials[b].images.at[0] &&
           mask_index(work, &materials[a]) == mask_index(work, &materials[b]);
}

/* All skins must share one layout, which is made for the largest of the variants. */
static void lay_out(Skinning *work, ObMesh *mesh) {
    ObJob *job = work->job;
    const ObMaterial *materials = work->model.materials.at;
    int32_t *source_of = ob_scratch(job, work->model.materials.count, sizeof *source_of);
    for (int32_t i = 0; i < (int32_t)work->model.materials.count; i++) {
        size_t source = 0;
        while (source < work->owners.count && !share_source(work, work->owners.at[source], i)) {
            source++;
        }
        source_of[i] = (int32_t)source;
        if (source == work->owners.count) {
            OB_PUSH(job, work->owners, i);
            OB_PUSH(job, work->sources, image_of(work, &materials[i], 0));
        }
    }
    for (int32_t i = 0; work->shown != OB_NONE && i < (int32_t)work->model.materials.count; i++) {
        ObImage *largest = &work->sources.at[source_of[work->shown]];
        const ObImage *own = &work->sources.at[source_of[i]];
        if (is_skin(work, i, true) && ob_pixel_count(own) > ob_pixel_count(largest)) {
            *largest = *own;
        }
    }
    work->atlas = ob_lay_out_atlas(job, work->sources, source_of, mesh, work->limits);
    double scale = ob_atlas_scale(work->atlas);
    work->finer = work->is_md2 ? (int32_t)fmin(ceil(1 / scale), FINEST) : 1;
    if (scale * work->finer < 1) {
        ob_note(job, "texture-scaled", OB_NO_CULPRIT,
                "the textures are scaled to %.0f%% to fit one skin", 100 * scale * work->finer);
    }
}

/* Draws the atlas with that image of a variant in the shown one's place. An MDL's gets a mask. */
static int32_t add_atlas(const Skinning *work, const ObMaterial *variant, size_t number,
                         ObAttributes *attributes) {
    ObImages colours = work->sources;
    ObImages masks = work->sources;
    OB_UNSHARE(work->job, colours);
    OB_UNSHARE(work->job, masks);
    QuakeColouring colouring = quake_colouring(work->job, work->request, &work->model);
    const char *name = work->model.name;
    for (size_t i = 0; i < colours.count; i++) {
        const ObMaterial *material = &work->model.materials.at[work->owners.at[i]];
        if (variant && work->owners.at[i] == work->shown) {
            material = variant;
            colours.at[i] = image_of(work, variant, number);
            name = colours.at[i].name;
        }
        if (!work->is_md2 && number == 0) {
            /* An imported skin has its own game's palette, which may be a mod's. */
            QuakeColouring own = colouring;
            bool is_embedded = material->origin != OB_NONE && !*material->texture &&
                               colours.at[i].palette.count > 0;
            own.palette = is_embedded ? colours.at[i].palette : own.palette;
            masks.at[i] = quake_mask_of(work->job, own, *work->images, material, &colours.at[i]);
        }
    }
    if (!work->is_md2 && number == 0) {
        ob_add_int(work->job, attributes, QUAKE_ATTR_MASK,
                   add_image(work, ob_paint_atlas(work->atlas, masks, 1)));
    }
    ObImage atlas = ob_paint_atlas(work->atlas, colours, work->finer);
    atlas.name = name;
    return add_image(work, atlas);
}

/* Returns the skin that a material gives. An atlas is a new file, so it keeps no path. */
static ObMaterial skin_of(const Skinning *work, const ObMaterial *material) {
    ObMaterial skin = *material;
    if (!is_variant(material)) {
        skin.images.count = OB_MIN(skin.images.count, 1);
        skin.image_ends.count = 0;
    }
    size_t count = OB_MAX(skin.images.count, 1);
    if (work->atlas) {
        skin = (ObMaterial){skin.name, OB_NONE, "", .image_ends = skin.image_ends};
        if (ob_get_int(material->attributes, QUAKE_ATTR_JOINS_GROUP, 0)) {
            ob_add_int(work->job, &skin.attributes, QUAKE_ATTR_JOINS_GROUP, 1);
        }
        for (size_t i = 0; i < count; i++) {
            int32_t image = add_atlas(work, material, i, &skin.attributes);
            OB_PUSH(work->job, skin.images, image);
        }
    } else if (skin.images.count == 0 && has_colours(material)) {
        const ObMaterial *shown = &work->model.materials.at[work->shown];
        ObImage plain = ob_plain_image(work->job, material, PLAIN_SIZE);
        ObImage like = shown->images.count > 0 ? work->images->at[shown->images.at[0]] : plain;
        int32_t image =
            add_image(work, ob_resize_image(work->job, &plain, like.width, like.height));
        skin.images = (ObInts){ob_clone(work->job, &image, 1, sizeof image), 1};
    }
    return skin;
}

static void report_holes(ObJob *job, const ObModel *model, const ObImage *image) {
    bool is_drawn_solid = !(ob_get_int(model->attributes, QUAKE_ATTR_FLAGS, 0) & MDL_HOLES);
    if (is_drawn_solid && ob_least_alpha(image) < 128) {
        ob_warn(job, "alpha-lost", "the skin has see-through pixels, which the game draws solid");
    }
}

static void name_skin(const Skinning *work, ObMaterial *skin, const char *name) {
    ObImage image = work->images->at[skin->images.at[0]];
    image.name = name;
    OB_UNSHARE(work->job, skin->images);
    skin->images.at[0] = add_image(work, image);
}

/* A new first skin is named after the model's file, since each model in a folder needs its own. A
 * Quake II player's are named after their materials, since the game's menu lists them. */
static void finish(const Skinning *work, ObModel *model) {
    ObMaterial *skins = model->materials.at;
    ObImage first = work->images->at[skins->images.at[0]];
    name_skin(work, skins, ob_file_stem(work->job, work->request->name));
    bool is_player = work->is_md2 && md2_is_player(work->request, model);
    for (size_t i = 0; is_player && i < model->materials.count; i++) {
        char *name =
            (char *)ob_identifier(work->job, work->shown == OB_NONE ? "skin" : skins[i].name);
        for (char *letter = name; *letter; letter++) {
            *letter = (char)ob_lower(*letter);
        }
        if (skins[i].images.count > 0) {
            name_skin(work, &skins[i], strcmp(name, "none") == 0 ? "skin" : name);
        }
    }
    ObInts size = ob_get_ints(model->attributes, QUAKE_ATTR_SKIN_SIZE);
    if (model->origin != OB_NONE || size.count != 2 || size.at[0] <= 0 || size.at[1] <= 0) {
        int32_t own[] = {first.width / work->finer, first.height / work->finer};
        ob_set_ints(work->job, &model->attributes, QUAKE_ATTR_SKIN_SIZE,
                    (ObInts){ob_clone(work->job, own, 2, sizeof *own), 2});
    }
    report_holes(work->job, model, &first);
}

void quake_give_one_skin(ObJob *job, const ObWriteRequest *request, bool is_md2, ObImages *images,
                         ObModel *model) {
    if (model->materials.count == 0 && model->origin != OB_NONE) {
        return;
    }
    Skinning work = {job, request, is_md2, images, *model, .finer = 1};
    if (model->materials.count == 0) {
        OB_APPEND(job, work.model.materials, ((ObMaterial){model->name, OB_NONE, .texture = ""}));
    }
    work.limits = limits_of(&work);
    int32_t only = only_skin(&work);
    work.shown = only == OB_NONE ? shown_variant(&work.model) : only;
    ObMesh *mesh = ob_clone(job, model->meshes.at, 1, sizeof *mesh);
    if (only == OB_NONE) {
        lay_out(&work, mesh);
    }
    model->materials.count = 0;
    for (int32_t i = 0; work.shown != OB_NONE && i < (int32_t)work.model.materials.count; i++) {
        if (is_skin(&work, i, work.atlas)) {
            ObMaterial skin = skin_of(&work, &work.model.materials.at[i]);
            OB_PUSH(job, model->materials, skin);
        }
    }
    if (work.shown == OB_NONE) {
        ObMaterial skin = {.name = model->name, .origin = OB_NONE, .texture = ""};
        int32_t image = add_atlas(&work, NULL, 0, &skin.attributes);
        OB_PUSH(job, skin.images, image);
        OB_PUSH(job, model->materials, skin);
    }
    mesh->face_materials = (ObInts){0};
    model->meshes.at = mesh;
    if (only == OB_NONE || model->origin == OB_NONE) {
        finish(&work, model);
    }
}
