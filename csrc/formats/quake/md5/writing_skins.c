#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/colours.h"
#include "formats/quake/glow.h"
#include "formats/quake/md5/md5.h"
#include "formats/quake/md5/skins.h"
#include "image/palette.h"
#include "image/pixels.h"

enum { MOST_PICTURES = 4, PLAIN_SIZE = 8 };

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    ObCompanions *companions;
    const ObModel *model;
    QuakeOriginal original;
    QuakeColouring colouring;
    bool is_for_quake;
} Skinning;

static const char *stated_shader(const ObMaterial *material) {
    return ob_get_text(material->attributes, QUAKE_ATTR_MD5_SHADER, NULL);
}

static bool is_variant(const ObMaterial *material) {
    return ob_get_int(material->attributes, OB_ATTR_VARIANT, 0);
}

static ObImage picture_of(const Skinning *work, const ObMaterial *material, size_t number) {
    return material->images.count > 0
               ? work->request->document->images.at[material->images.at[number]]
               : ob_plain_image(work->job, material, PLAIN_SIZE);
}

/* Returns whether there are pixels to write. A material that only names its image has none. */
static bool has_pixels(const ObMaterial *material) {
    return material->images.count > 0 || (!*material->texture && material->origin == OB_NONE);
}

static const ObImage *earlier_picture(const Skinning *work, const ObImage *image) {
    const ObDocument *earlier = work->request->earlier;
    return earlier && ob_in_range(image->origin, earlier->images.count)
               ? &earlier->images.at[image->origin]
               : NULL;
}

static ObBytes as_png(const Skinning *work, ObImage image) {
    image.pixels = ob_rgba_pixels(work->job, &image);
    image.palette = (ObBytes){0};
    return ob_host_encoded(work->job, work->job->png, &image);
}

static ObBytes as_lmp(const Skinning *work, const ObMaterial *material, const ObImage *image) {
    ObImage indexed = quake_coloured(work->job, work->colouring, work->request->document->images,
                                     material, image, earlier_picture(work, image));
    ObBuffer out = {.job = work->job};
    ob_put_i32(&out, indexed.width);
    ob_put_i32(&out, indexed.height);
    ob_put(&out, indexed.pixels.at, indexed.pixels.count);
    /* Bytes that follow an unchanged picture stay too. */
    const ObFile *old =
        ob_find_file(work->request->companions, ob_print(work->job, "%s.lmp", image->name));
    bool is_same = old && old->bytes.count >= out.bytes.count &&
                   ob_same_bytes(old->bytes.at, out.bytes.at, out.bytes.count);
    return is_same ? old->bytes : out.bytes;
}

static void add_file(const Skinning *work, const char *stem, const char *extension,
                     ObCompanion file) {
    file.wanted = file.name = ob_print(work->job, "%s%s", stem, extension);
    OB_PUSH(work->job, *work->companions, file);
}

static void add_copy(const Skinning *work, const ObMaterial *material, const char *stem) {
    const ObCopy *copy = ob_copy_of(work->request, material->texture);
    const char *extension = copy ? strrchr(copy->name, '.') : NULL;
    if (extension) {
        add_file(work, stem, extension, (ObCompanion){.bytes = copy->bytes});
        quake_add_copied_layer(work->job, work->request, work->companions,
                               work->companions->count - 1, material->texture);
    }
}

/* Ironwail adds no fullbright layer to an MD5's skin, so only an LMP can glow there. Returns
 * whether the image has a mask, and loses no colour as one. */
static bool glows_in_palette(const Skinning *work, const ObMaterial *material,
                             const ObImage *image) {
    if (!work->is_for_quake || !OB_FIND_ATTRIBUTE(material->attributes, QUAKE_ATTR_MASK)) {
        return false;
    }
    ObImage nearest = ob_match_palette(
        work->job, image,
        (ObMatching){work->colouring.palette, OB_PALETTE_COLOURS, .clear_index = OB_NONE});
    for (size_t i = 0; i < ob_pixel_count(image); i++) {
        if (!ob_same_bytes(ob_pixel(&nearest, i), ob_pixel(image, i), 4)) {
            return false;
        }
    }
    return true;
}

/* An image in Quake's palette is an LMP, whose fullbright colours glow. The engines prefer a PNG to
 * any other kind, so that is what outdates a namesake. Any other image is a PNG, with an LMP for
 * the re-release. */
static void add_numbered(const Skinning *work, const ObMaterial *material, size_t number,
                         const char *stem) {
    if (!has_pixels(material)) {
        const char *own = ob_file_stem(work->job, material->texture);
        const ObFile *twin =
            ob_find_file(work->request->companions, ob_print(work->job, "%s.lmp", own));
        add_copy(work, material, stem);
        if (twin) {
            add_file(work, stem, ".lmp", (ObCompanion){.bytes = twin->bytes});
        }
        return;
    }
    ObImage image = picture_of(work, material, number);
    bool is_paletted =
        image.palette.count > 0 && ob_same_colours(image.palette, work->colouring.palette);
    is_paletted = is_paletted || glows_in_palette(work, material, &image);
    add_file(work, stem, ".png",
             (ObCompanion){.bytes = as_png(work, image),
                           .occasion = is_paletted ? OB_IF_HIDDEN : OB_ALWAYS});
    if (is_paletted || work->is_for_quake) {
        add_file(work, stem, ".lmp", (ObCompanion){.bytes = as_lmp(work, material, &image)});
    }
}

static void add_quake_skins(const Skinning *work, ObInts family, const char *shader) {
    size_t skin = 0;
    size_t picture = 0;
    for (size_t i = 0; i < family.count; i++) {
        const ObMaterial *material = &work->model->materials.at[family.at[i]];
        if (i > 0 && !ob_get_int(material->attributes, QUAKE_ATTR_JOINS_GROUP, 0)) {
            skin++;
            picture = 0;
        }
        for (size_t k = 0; k < OB_MAX(material->images.count, 1); k++, picture++) {
            if (picture < MOST_PICTURES) {
                add_numbered(
                    work, material, k,
                    ob_print(work->job, "%s_%02zu_%02zu", ob_file_name(shader), skin, picture));
            } else if (picture == MOST_PICTURES) {
                ob_warn_on(work->job, "skin-group-lost", OB_CULPRIT(MATERIAL, material->name),
                           "an MD5's skin has at most four pictures, so \"%s\" keeps only those",
                           material->name);
            }
        }
    }
}

/* Each skin has the name of the MD2's skin of its number, or else keeps its own. */
static const char *quake2_stem(const Skinning *work, ObInts family, size_t number) {
    const ObModel *original = work->original.is_md2 ? work->original.model : NULL;
    const ObDocument *given = work->request->whole;
    size_t index = (size_t)family.at[number];
    const ObMaterial *material = &work->model->materials.at[index];
    const char *name = *material->texture ? material->texture
                       : number == 0      ? "skin"
                                          : material->name;
    if (original && number < original->materials.count) {
        name = original->materials.at[number].texture;
    } else if (strcmp(given->format, "md2") == 0 && index < given->models.at->materials.count) {
        const ObMaterial *own = &given->models.at->materials.at[index];
        name = *own->texture ? own->texture : own->name;
    }
    return ob_new_stem(work->job, name);
}

static void add_quake2_skins(const Skinning *work, ObInts family) {
    ObNameMap taken = {0};
    for (size_t i = 0; i < family.count; i++) {
        const ObMaterial *material = &work->model->materials.at[family.at[i]];
        const char *stem = quake2_stem(work, family, i);
        if (!ob_add_name(work->job, &taken, stem, 0)) {
            continue;
        }
        if (has_pixels(material)) {
            add_file(work, stem, ".png",
                     (ObCompanion){.bytes = as_png(work, picture_of(work, material, 0))});
        } else {
            add_copy(work, material, stem);
        }
    }
}

/* Returns the shader of a material that names its image. One without an extension stays so. */
static const char *add_named(const Skinning *work, const ObMaterial *material) {
    ObJob *job = work->job;
    const char *path = material->texture;
    const char *name = ob_file_name(path);
    const ObCompanion *added = NULL;
    if (material->images.count > 0) {
        ObCompanion image = {ob_print(job, "%s.png", ob_new_stem(job, path)),
                             as_png(work, picture_of(work, material, 0)), .naming = OB_FREE_NAME};
        added = ob_add_companion(job, work->request, work->companions, image);
    } else {
        added = ob_add_copy(job, work->request, work->companions, path);
    }
    if (!added || (!added->is_renamed && (added->is_copy || !strchr(name, '.')))) {
        return path;
    }
    return added->is_renamed ? added->name
                             : ob_print(job, "%.*s%s", (int)(name - path), path, added->name);
}

/* Returns the material, and the skins that the game can show in its place. */
static ObInts family_of(const Skinning *work, size_t leader, const bool *is_shown, bool *is_taken) {
    const ObMaterial *materials = work->model->materials.at;
    const char *shader = stated_shader(&materials[leader]);
    /* A new skin that the faces show is still one of the old shader's. */
    for (size_t i = 0;
         !shader && is_variant(&materials[leader]) && i < work->model->materials.count; i++) {
        shader = is_variant(&materials[i]) ? stated_shader(&materials[i]) : NULL;
    }
    ObInts family = {0};
    for (size_t i = 0; i < work->model->materials.count; i++) {
        const char *own = stated_shader(&materials[i]);
        bool is_spare =
            !is_shown[i] && is_variant(&materials[i]) && (shader || is_variant(&materials[leader]));
        bool is_kin = own ? shader && strcmp(own, shader) == 0 : is_spare;
        if (i == leader || (is_kin && !is_taken[i])) {
            is_taken[i] = true;
            OB_PUSH(work->job, family, (int32_t)i);
        }
    }
    return family;
}

static bool is_painted(const Skinning *work, ObInts family) {
    for (size_t i = 0; i < family.count; i++) {
        const ObMaterial *material = &work->model->materials.at[family.at[i]];
        ObImage image = picture_of(work, material, 0);
        const ObImage *before = earlier_picture(work, &image);
        if (has_pixels(material) && !(before && OB_SAME(before->pixels, image.pixels))) {
            return true;
        }
    }
    return false;
}

/* A new shader is the model's path below progs. */
static const char *new_shader(const Skinning *work, ObNameMap *taken) {
    const char *folder = work->original.folder;
    const char *below = ob_starts_ignoring_case(folder, "progs/") ? strchr(folder, '/') + 1 : "";
    const char *first = ob_print(work->job, "%s%s", below, work->original.stem);
    const char *shader = first;
    for (size_t number = 2; !ob_add_name(work->job, taken, shader, 0); number++) {
        shader = ob_print(work->job, "%s_part%zu", first, number);
    }
    return md5_quotable(work->job, OB_CULPRIT(MATERIAL, shader));
}

/* A model under a new name keeps its shader, unless that would replace the old model's skins. */
static const char *add_family(const Skinning *work, ObInts family, ObNameMap *taken) {
    const ObMaterial *first = &work->model->materials.at[family.at[0]];
    const char *shader = stated_shader(first);
    const char *source = ob_get_text(work->request->options, OB_OPT_SOURCE, work->request->name);
    if (!shader || (!ob_same_name(source, work->request->name) && is_painted(work, family))) {
        shader = new_shader(work, taken);
        /* A player's MD2 names no skin, so only the shader can lead a reader to it. */
        if (md5_is_in_quake2(&work->original) &&
            !(work->original.model && work->original.model->materials.count > 0)) {
            shader = md5_quotable(work->job, OB_CULPRIT(MATERIAL, quake2_stem(work, family, 0)));
        }
    }
    bool has_own_names = stated_shader(first) && *first->texture &&
                         !ob_starts_ignoring_case(first->texture, "progs/");
    if (has_own_names || md5_is_in_quake2(&work->original)) {
        add_quake2_skins(work, family);
    } else {
        add_quake_skins(work, family, shader);
    }
    return shader;
}

ObTexts md5_write_skins(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    const ObModel *model = request->document->models.at;
    Skinning work = {job,
                     request,
                     companions,
                     model,
                     quake_original_of(job, request->name, request->companions),
                     quake_colouring(job, request, model),
                     md5_is_for_quake(job, request)};
    const bool *is_shown = md5_shown_materials(job, model);
    bool *is_taken = ob_scratch(job, model->materials.count, sizeof *is_taken);
    ObNameMap taken = {0};
    ObTexts shaders;
    OB_NEW(job, shaders, model->materials.count + 1);
    for (size_t i = 0; i < model->materials.count; i++) {
        const char *stated = stated_shader(&model->materials.at[i]);
        shaders.at[i] = stated ? stated : model->materials.at[i].texture;
        ob_add_name(job, &taken, shaders.at[i], 0);
    }
    bool has_family = false;
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        if (is_taken[i] || !is_shown[i]) {
            continue;
        }
        if (!stated_shader(material) && (*material->texture || !has_pixels(material))) {
            shaders.at[i] = md5_quotable(job, OB_CULPRIT(MATERIAL, add_named(&work, material)));
            continue;
        }
        ObInts family = family_of(&work, i, is_shown, is_taken);
        /* Quake II shows one skin on all meshes. */
        const char *shader = has_family && md5_is_in_quake2(&work.original)
                                 ? new_shader(&work, &taken)
                                 : add_family(&work, family, &taken);
        has_family = true;
        for (size_t k = 0; k < family.count; k++) {
            shaders.at[family.at[k]] = shader;
        }
    }
    shaders.at[model->materials.count] = new_shader(&work, &taken);
    return shaders;
}
