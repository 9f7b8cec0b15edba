#include "formats/quake/md3_textures.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/glow.h"
#include "image/pixels.h"
#include "image/tga.h"

enum { PLAIN_SIZE = 4 };

/* Colours glow only in an MDL's skins and an MD5's LMPs, which are those that name no file. */
static bool has_fullbrights(const ObWriteRequest *request, const ObModel *model,
                            const ObMaterial *material) {
    const char *format = request->whole->format;
    bool is_lmp = strcmp(format, "md5") == 0 && !*material->texture;
    return request->is_from_kin && (is_lmp || strcmp(format, "quake-mdl") == 0) &&
           !ob_get_int(model->attributes, QUAKE_ATTR_RAPO, 0);
}

/* Returns the path by which the game finds a file that lies beside the model. */
static const char *path_of(ObJob *job, const ObWriteRequest *request, const char *texture,
                           const char *name) {
    const char *folder = quake_folder_in_game(job, request->companions);
    if (!*folder && !request->is_converted) {
        folder = ob_text_from_field(job, texture, (size_t)(ob_file_name(texture) - texture));
    } else if (!*folder && request->is_from_kin &&
               strcmp(request->whole->format, "quake-mdl") == 0) {
        folder = "progs/";
    }
    const char *path = ob_print(job, "%s%s", folder, name);
    return ob_same_name(path, texture) ? texture : path;
}

bool md3_is_for_quake3(ObJob *job, const ObWriteRequest *request, const Md3Part *part) {
    const char *engine = ob_get_text(request->options, QUAKE_OPT_ENGINE, "");
    const char *folder = quake_folder_in_game(job, request->companions);
    bool is_any = !*engine || ob_same_name(engine, "ALL");
    bool is_in_place = part->is_of_player || ob_starts_ignoring_case(folder, "models/");
    return !ob_ends_ignoring_case(part->name, ".md2") &&
           (ob_same_name(engine, "QUAKE3") || (is_any && is_in_place));
}

static const char *write_image(ObJob *job, const ObWriteRequest *request, const Md3Part *part,
                               const ObMaterial *material, const char *stem,
                               ObCompanions *companions) {
    ObImage image = material->images.count > 0
                        ? request->document->images.at[material->images.at[0]]
                        : ob_plain_image(job, material, PLAIN_SIZE);
    if (material->images.count > 1) {
        ob_warn_on(job, "skin-group-lost", OB_CULPRIT(MATERIAL, material->name),
                   "MD3 has no skin groups, so \"%s\" shows one image", material->name);
    }
    /* Quake III adds no layer, so its skins keep all their colours. */
    ObImage glow = md3_is_for_quake3(job, request, part)
                       ? (ObImage){0}
                       : quake_split_glow(job, request->document->images, material,
                                          has_fullbrights(request, &part->model, material), &image);
    const char *texture = material->texture;
    bool is_named = *ob_file_stem(job, texture) && !request->is_converted;
    /* The engines would prefer the PNG that it was painted from to a new TGA. */
    bool is_png = is_named && job->png && ob_ends_ignoring_case(texture, ".png");
    ObCompanion wanted = {
        ob_print(job, "%s.%s", is_named ? ob_new_stem(job, texture) : stem, is_png ? "png" : "tga"),
        is_png ? ob_host_encoded(job, job->png, &image) : ob_write_tga(job, &image, NULL),
        .naming = OB_FREE_NAME};
    ObCompanion *added = ob_add_companion(job, request, companions, wanted);
    const char *path = added->reference = path_of(job, request, texture, added->name);
    quake_add_layer(job, companions, (size_t)(added - companions->at), &glow);
    return path;
}

/* Takes along the file of an image that is only named, and returns the path that names it. */
static const char *copy_image(ObJob *job, const ObWriteRequest *request, const char *texture,
                              ObCompanions *companions) {
    ObCompanion *copy = *texture ? ob_add_lone_copy(job, request, companions, texture) : NULL;
    if (!copy) {
        return texture;
    }
    bool is_in_game = *quake_folder_in_game(job, request->companions);
    const char *path = texture;
    if (copy->is_renamed || (is_in_game && ob_copy_of(request, texture)->is_moved)) {
        path = copy->reference = path_of(job, request, texture, copy->name);
    }
    quake_add_copied_layer(job, request, companions, (size_t)(copy - companions->at), texture);
    return path;
}

void md3_write_textures(ObJob *job, const ObWriteRequest *request, const Md3Part *part,
                        bool is_alone, Md3Look *look, ObCompanions *companions) {
    const ObMaterial *materials = part->model.materials.at;
    const char *stem = ob_identifier(job, ob_new_stem(job, request->name));
    if (!is_alone) {
        const char *own = ob_identifier(job, materials[look->materials.at[0]].name);
        stem = ob_print(job, "%.12s_%.10s", stem, own);
    }
    for (size_t skin = look->textures.count; skin < look->materials.count; skin++) {
        const ObMaterial *material = &materials[look->materials.at[skin]];
        bool has_colours =
            material->images.count > 0 || (!*material->texture && material->origin == OB_NONE);
        const char *path = has_colours
                               ? write_image(job, request, part, material,
                                             ob_print(job, "%s_%zu", stem, skin), companions)
                               : copy_image(job, request, material->texture, companions);
        OB_PUSH(job, look->textures, path);
    }
}
