#include "formats/quake/converting.h"

#include "base/text.h"
#include "convert/atlas.h"
#include "convert/bake.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/mdl.h"
#include "image/pixels.h"

/* id's renderers take no taller skin. A frame's name also needs room for its number. */
enum { WIDEST = 512, TALLEST = 480, LONGEST_NAME = 12, NAME_TAIL = 4 };

ObModel quake_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    if (model->materials.count > 1 ||
        (model->materials.count > 0 && model->materials.at[0].images.count > 1)) {
        ob_warn(job, "only the first skin is kept");
    }
    if (ob_get_int(model->attributes, QUAKE_ATTR_FLAGS, 0) & ~MDL_HOLES) {
        ob_warn(job, "the model's flags, such as trails, are left out");
    }
    return *model;
}

static bool is_taken(const ObModel *model, size_t before, const char *name) {
    for (size_t i = 0; i < before; i++) {
        if (ob_same_name(model->clips.at[i].name, name)) {
            return true;
        }
    }
    return false;
}

/* Clips are told apart by their frames' names, less the digits at the end. */
static void name_clips(ObJob *job, ObModel *model) {
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        const char *own = *model->clips.at[i].name ? model->clips.at[i].name : "clip";
        size_t length = strlen(own);
        const char *stem =
            length <= LONGEST_NAME
                ? own
                : ob_print(job, "%.*s%s", LONGEST_NAME - NAME_TAIL, own, own + length - NAME_TAIL);
        const char *name = ob_print(job, ob_is_digit(stem[strlen(stem) - 1]) ? "%s_" : "%s", stem);
        for (size_t tries = 2; is_taken(model, i, name); tries++) {
            stem = ob_print(job, "%.*s%zu", LONGEST_NAME - NAME_TAIL, own, tries);
            name = ob_print(job, "%s_", stem);
        }
        if (stem != own) {
            ob_warn(job, "frame names are short and tell the clips, so \"%s\" becomes \"%s\"", own,
                    stem);
        }
        model->clips.at[i].name = name;
    }
}

/* Returns the material of all faces, if its image can be the skin as it is. */
static const ObMaterial *only_skin(const ObModel *model, ObImages images, ObInts largest) {
    const ObMesh *mesh = model->meshes.at;
    if (model->materials.count == 0 || ob_face_count(mesh) == 0) {
        return NULL;
    }
    const ObMaterial *material = &model->materials.at[ob_material_of(mesh, 0)];
    const ObImage *image = material->images.count > 0 ? &images.at[material->images.at[0]] : NULL;
    bool fits = image && image->width <= largest.at[0] && image->height <= largest.at[1] &&
                image->width % 4 == 0;
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        fits = fits && ob_material_of(mesh, face) == ob_material_of(mesh, 0);
    }
    ObFloats uvs = mesh->uv_sets.at[0].uvs;
    for (size_t i = 0; i < uvs.count; i++) {
        fits = fits && uvs.at[i] >= -1e-4F && uvs.at[i] <= 1 + 1e-4F;
    }
    return fits ? material : NULL;
}

static void give_one_skin(ObJob *job, const ObWriteRequest *request, ObImages *images,
                          ObModel *model) {
    ObInts largest = ob_get_ints(request->options, QUAKE_OPT_LARGEST_SKIN);
    largest = largest.count == 2 && largest.at[0] >= 16 && largest.at[1] >= 16
                  ? largest
                  : (ObInts){(int32_t[]){WIDEST, TALLEST}, 2};
    const ObMaterial *only = only_skin(model, *images, largest);
    ObMaterial skin = only ? *only : (ObMaterial){.name = model->name, .texture = ""};
    ObImage image = only ? images->at[only->images.at[0]]
                         : ob_make_atlas(job, *images, model, model->meshes.at,
                                         largest.at[0] / 4 * 4, largest.at[1]);
    /* Each model in a folder needs a skin of its own. */
    image.name = ob_file_stem(job, request->name);
    *images = (ObImages){ob_clone(job, &image, 1, sizeof image), 1};
    skin.origin = OB_NONE;
    skin.image_ends.count = 0;
    OB_NEW(job, skin.images, 1);
    model->materials.at = ob_clone(job, &skin, 1, sizeof skin);
    model->materials.count = 1;
    model->meshes.at[0].face_materials = (ObInts){0};
    for (size_t i = 0; i < ob_pixel_count(&image); i++) {
        if (ob_pixel(&image, i)[3] < 128 &&
            !(ob_get_int(model->attributes, QUAKE_ATTR_FLAGS, 0) & MDL_HOLES)) {
            ob_warn(job, "the skin has see-through pixels, which the game draws solid");
            break;
        }
    }
}

ObModel quake_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                          const ObModel *model) {
    ObModel named = *model;
    name_clips(job, &named);
    ObModel baked = ob_bake_frames(job, &named, QUAKE_FPS);
    for (size_t i = 0; i < baked.clips.count; i++) {
        baked.clips.at[i].name = model->clips.at[i].name;
    }
    ObMesh *mesh = baked.meshes.at;
    if (ob_face_count(mesh) == 0) {
        ob_fail(job, OB_CANT_HOLD, "\"%s\" has no faces to write", model->name);
    }
    /* With no clips, a single mesh's shapes are the frames. */
    if (model->clips.count == 0 && model->meshes.count == 1 && model->nodes.count == 0) {
        mesh->frames = model->meshes.at[0].frames;
    }
    if (ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4).count > 0) {
        ob_warn(job, "Quake's formats hold no vertex colours");
    }
    give_one_skin(job, request, images, &baked);
    return baked;
}
