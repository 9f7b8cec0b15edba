#include "formats/quake/one_skin.h"

#include "base/text.h"
#include "convert/atlas.h"
#include "formats/quake/attributes.h"
#include "formats/quake/mdl.h"
#include "image/pixels.h"

/* id's renderers take no taller skin. */
enum { WIDEST = 512, TALLEST = 480 };

typedef struct {
    ObJob *job;
    ObImages *images;
    ObModel model; /* This is the model as it was given. */
    ObInts largest;
    int32_t shown; /* This is the material that the variants replace, or OB_NONE. */
} Skinning;

static bool is_variant(const ObMaterial *material) {
    return ob_get_int(material->attributes, OB_ATTR_VARIANT, 0);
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
    const ObImage *image =
        material->images.count > 0 ? &work->images->at[material->images.at[0]] : NULL;
    bool fits = image && image->width <= work->largest.at[0] &&
                image->height <= work->largest.at[1] && image->width % 4 == 0;
    ObFloats uvs = mesh->uv_sets.at[0].uvs;
    for (size_t i = 0; i < uvs.count; i++) {
        fits = fits && uvs.at[i] >= -1e-4F && uvs.at[i] <= 1 + 1e-4F;
    }
    /* An imported model's skin may only be named, or be left to the game. */
    bool is_as_before =
        work->model.origin != OB_NONE && !OB_FIND_ATTRIBUTE(material->attributes, OB_ATTR_COLOUR);
    return fits || is_as_before ? ob_material_of(mesh, 0) : OB_NONE;
}

static int32_t shown_variant(const ObModel *model) {
    for (size_t face = 0; model->materials.count > 0 && face < ob_face_count(model->meshes.at);
         face++) {
        const ObMaterial *material = &model->materials.at[ob_material_of(model->meshes.at, face)];
        if (is_variant(material) && material->images.count > 0) {
            return ob_material_of(model->meshes.at, face);
        }
    }
    return OB_NONE;
}

static int32_t add_image(const Skinning *work, ObImage image) {
    OB_APPEND(work->job, *work->images, image);
    return (int32_t)work->images->count - 1;
}

/* Draws an atlas with that image in place of the shown one, and gives `mesh` the atlas's UVs. */
static int32_t add_atlas(const Skinning *work, int32_t variant, ObMesh *mesh) {
    ObModel model = work->model;
    ObImages images = *work->images;
    const char *name = model.name;
    if (variant != OB_NONE) {
        /* Images of one size give one layout, which all skins must share. */
        OB_UNSHARE(work->job, images);
        ObImage *shown = &images.at[model.materials.at[work->shown].images.at[0]];
        name = images.at[variant].name;
        *shown = ob_resize_image(work->job, &images.at[variant], shown->width, shown->height);
    }
    *mesh = model.meshes.at[0];
    ObImage atlas = ob_make_atlas(work->job, images, &model, mesh, work->largest.at[0] / 4 * 4,
                                  work->largest.at[1]);
    atlas.name = name;
    return add_image(work, atlas);
}

/* Returns the skin that a material gives. An atlas is a new file, so it keeps no path. */
static ObMaterial skin_of(const Skinning *work, ObMaterial material, bool needs_atlas,
                          ObMesh *mesh) {
    if (!needs_atlas) {
        return material;
    }
    material.origin = OB_NONE;
    material.texture = "";
    material.attributes = (ObAttributes){0};
    OB_UNSHARE(work->job, material.images);
    for (size_t i = 0; i < material.images.count; i++) {
        material.images.at[i] = add_atlas(work, material.images.at[i], mesh);
    }
    return material;
}

static void report_holes(ObJob *job, const ObModel *model, const ObImage *image) {
    bool is_drawn_solid = !(ob_get_int(model->attributes, QUAKE_ATTR_FLAGS, 0) & MDL_HOLES);
    for (size_t i = 0; is_drawn_solid && i < ob_pixel_count(image); i++) {
        if (ob_pixel(image, i)[3] < 128) {
            ob_warn(job, "the skin has see-through pixels, which the game draws solid");
            return;
        }
    }
}

/* Names a new first skin after the model's file, since each model in a folder needs its own. */
static void finish_first(const Skinning *work, const ObWriteRequest *request, ObModel *model) {
    ObMaterial *skin = model->materials.at;
    ObImage image = work->images->at[skin->images.at[0]];
    image.name = ob_file_stem(work->job, request->name);
    OB_UNSHARE(work->job, skin->images);
    skin->images.at[0] = add_image(work, image);
    ObInts size = ob_get_ints(model->attributes, QUAKE_ATTR_SKIN_SIZE);
    if (model->origin != OB_NONE || size.count != 2 || size.at[0] <= 0 || size.at[1] <= 0) {
        int32_t own[] = {image.width, image.height};
        ob_set_ints(work->job, &model->attributes, QUAKE_ATTR_SKIN_SIZE,
                    (ObInts){ob_clone(work->job, own, 2, sizeof *own), 2});
    }
    report_holes(work->job, model, &image);
}

void quake_give_one_skin(ObJob *job, const ObWriteRequest *request, ObImages *images,
                         ObModel *model) {
    ObInts largest = ob_get_ints(request->options, QUAKE_OPT_LARGEST_SKIN);
    largest = largest.count == 2 && largest.at[0] >= 16 && largest.at[1] >= 16
                  ? largest
                  : (ObInts){(int32_t[]){WIDEST, TALLEST}, 2};
    Skinning work = {job, images, *model, largest, OB_NONE};
    int32_t only = only_skin(&work);
    work.shown = only == OB_NONE ? shown_variant(model) : only;
    ObMesh mesh = model->meshes.at[0];
    model->materials.count = 0;
    for (int32_t i = 0; work.shown != OB_NONE && i < (int32_t)work.model.materials.count; i++) {
        const ObMaterial *each = &work.model.materials.at[i];
        bool is_skin = each->images.count > 0 || (only != OB_NONE && each->origin != OB_NONE);
        if (i == work.shown ||
            (is_skin && is_variant(each) && is_variant(&work.model.materials.at[work.shown]))) {
            ObMaterial skin = skin_of(&work, *each, only == OB_NONE, &mesh);
            if (!is_variant(each)) {
                skin.images.count = OB_MIN(skin.images.count, 1);
                skin.image_ends.count = 0;
            }
            OB_PUSH(job, model->materials, skin);
        }
    }
    if (model->origin != OB_NONE && work.model.materials.count == 0) {
        return;
    }
    if (work.shown == OB_NONE) {
        ObMaterial skin = {.name = model->name, .origin = OB_NONE, .texture = ""};
        OB_PUSH(job, skin.images, add_atlas(&work, OB_NONE, &mesh));
        OB_PUSH(job, model->materials, skin);
    }
    mesh.face_materials = (ObInts){0};
    model->meshes.at[0] = mesh;
    if (only == OB_NONE || model->origin == OB_NONE) {
        finish_first(&work, request, model);
    }
}
