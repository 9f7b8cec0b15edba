#include "base/cursor.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md5/md5.h"
#include "formats/quake/md5/skins.h"
#include "formats/quake/palettes.h"

enum { MOST_SKINS = 32, MOST_PICTURES = 4 };

void md5_ask_for_skins(ObJob *job, ObBytes file, ObTexts *names) {
    ObTexts shaders = md5_parse_shaders(job, file);
    ObNameMap asked = {0};
    for (size_t i = 0; i < shaders.count; i++) {
        if (*shaders.at[i] && ob_add_name(job, &asked, shaders.at[i], 0)) {
            OB_PUSH(job, *names, ob_print(job, "progs/%s_##_##", shaders.at[i]));
        }
    }
}

const bool *md5_shown_materials(ObJob *job, const ObModel *model) {
    bool *is_shown = ob_scratch(job, model->materials.count, sizeof *is_shown);
    for (size_t i = 0; model->materials.count > 0 && i < model->meshes.count; i++) {
        for (size_t face = 0; face < ob_face_count(&model->meshes.at[i]); face++) {
            is_shown[ob_material_of(&model->meshes.at[i], face)] = true;
        }
    }
    return is_shown;
}

typedef struct {
    ObJob *job;
    ObFiles companions;
    ObNameMap places; /* This has the index of each companion. */
    ObDocument *document;
    ObBytes palette;
} Finding;

static ObMaterial *add_material(const Finding *work, const char *name, const char *texture,
                                const char *shader) {
    ObModel *model = work->document->models.at;
    ObMaterial material = {name, (int32_t)model->materials.count, .texture = texture};
    if (shader) {
        ob_add_text(work->job, &material.attributes, QUAKE_ATTR_MD5_SHADER, shader);
    }
    OB_PUSH(work->job, model->materials, material);
    return &model->materials.at[material.origin];
}

/* An LMP has a width and a height, and then an index of Quake's palette for each pixel. */
static void add_lmp(Finding *work, const ObFile *file, ObMaterial *material) {
    int32_t size[2] = {0};
    ob_copy_bytes(size, file->bytes.at, file->bytes.count >= sizeof size ? sizeof size : 0);
    if (size[0] <= 0 || size[1] <= 0 ||
        (size_t)size[0] * (size_t)size[1] > file->bytes.count - sizeof size) {
        ob_warn(work->job, "companion-unreadable",
                "%s is left out: its %zu bytes hold no picture of %d x %d pixels", file->name,
                file->bytes.count, size[0], size[1]);
        return;
    }
    if (work->palette.count == 0) {
        const ObFile *palette = ob_find_file(work->companions, QUAKE_PALETTE_PATH);
        work->palette =
            mdl_palette(work->job, palette ? palette->bytes : (ObBytes){0}, false, false);
    }
    ObImage image = {material->name, (int32_t)work->document->images.count, size[0], size[1],
                     .palette = work->palette};
    image.pixels = (ObBytes){file->bytes.at + sizeof size, ob_pixel_count(&image)};
    OB_PUSH(work->job, work->document->images, image);
    OB_PUSH(work->job, material->images, image.origin);
}

/* Adds the picture that the engines would take, or returns false if there is none. */
static bool add_picture(Finding *work, const char *shader, size_t skin, size_t picture) {
    static const char *const kinds[] = {".png", ".tga", ".jpg", ".pcx", ".lmp"};
    const char *stem = ob_print(work->job, "%s_%02zu_%02zu", shader, skin, picture);
    for (size_t i = 0; i < OB_COUNT(kinds); i++) {
        const char *path = ob_print(work->job, "progs/%s%s", stem, kinds[i]);
        int32_t place = ob_value_named(&work->places, ob_file_name(path));
        if (place == OB_NONE) {
            continue;
        }
        bool is_lmp = i == OB_COUNT(kinds) - 1;
        ObMaterial *material = add_material(work, ob_file_name(stem), is_lmp ? "" : path, shader);
        if (picture > 0) {
            ob_add_int(work->job, &material->attributes, QUAKE_ATTR_JOINS_GROUP, 1);
        }
        if (is_lmp) {
            add_lmp(work, &work->companions.at[place], material);
        }
        return true;
    }
    return false;
}

static void add_shader(Finding *work, const char *shader) {
    size_t skin = 0;
    for (; *shader && skin < MOST_SKINS && add_picture(work, shader, skin, 0); skin++) {
        for (size_t i = 1; i < MOST_PICTURES && add_picture(work, shader, skin, i);) {
            i++;
        }
    }
    if (skin == 0) {
        const char *stem = ob_file_stem(work->job, shader);
        add_material(work, *stem ? stem : "material", shader, NULL);
    }
}

const int32_t *md5_read_skins(ObJob *job, const Md5MeshFile *file, ObFiles companions,
                              ObDocument *document) {
    Finding work = {job, companions, .document = document};
    const QuakeOriginal *original = document->original;
    int32_t *materials = ob_scratch(job, file->meshes.count, sizeof *materials);
    if (original->is_md2 && original->model && original->model->materials.count > 0) {
        for (size_t i = 0; file->meshes.count > 0 && i < original->model->materials.count; i++) {
            const char *path = original->model->materials.at[i].texture;
            const char *name = ob_file_name(path);
            add_material(&work, ob_file_stem(job, name),
                         ob_print(job, "%.*smd5/%s", (int)(name - path), path, name),
                         file->meshes.at[0].shader);
        }
        return materials;
    }
    for (size_t i = 0; i < companions.count; i++) {
        ob_add_name(job, &work.places, companions.at[i].name, (int32_t)i);
    }
    ObNameMap known = {0};
    for (size_t i = 0; i < file->meshes.count; i++) {
        const char *shader = file->meshes.at[i].shader;
        if (ob_add_name(job, &known, shader, (int32_t)document->models.at->materials.count)) {
            add_shader(&work, shader);
        }
        materials[i] = ob_value_named(&known, shader);
    }
    return materials;
}
