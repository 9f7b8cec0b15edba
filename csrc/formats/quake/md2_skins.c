/* An MD2 names its skins, which are PCX files beside it. */
#include "base/buffer.h"
#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md2.h"
#include "formats/quake/tables.h"
#include "image/palette.h"
#include "image/pcx.h"

enum { DEFAULT_SIZE = 256, ID_WIDEST = 640, ID_TALLEST = 480 };

static ObImage indexed(const Md2Writer *writer, const ObImage *image) {
    ObJob *job = writer->prepared.job;
    ObBytes game = ob_get_bytes(writer->prepared.request->options, QUAKE_OPT_PALETTE);
    ObMatching matching = {game.count == OB_PALETTE_BYTES ? game : image->palette,
                           QUAKE_CLEAR_INDEX, true, OB_NONE, NULL};
    if (matching.palette.count == 0) {
        matching.palette = ob_choose_palette(job, image, matching.usable);
        ob_warn(job,
                "the skin \"%s\" has a palette of its own, which id's renderers ignore; export "
                "into a game folder that has pics/colormap.pcx to use theirs",
                image->name);
    }
    return ob_match_palette(job, image, matching);
}

/* A model does not name a player's skins, so such a file says in its header whose it is. */
static void sign(ObJob *job, const char *model_name, ObCompanion *skin) {
    const char *note =
        ob_print(job, "oldbones %.44s", ob_identifier(job, ob_file_stem(job, model_name)));
    memcpy(&skin->bytes.at[OB_PCX_SPARE_AT], note, strlen(note));
    skin->own_pattern = ob_print(job, ".{%d}%s\\x00.*", OB_PCX_SPARE_AT, note);
}

/* Returns the path by which the game finds a file that lies beside the model. */
static const char *path_of(const Md2Writer *writer, const char *texture, const char *name) {
    ObJob *job = writer->prepared.job;
    const char *folder = ob_get_text(writer->prepared.request->options, QUAKE_OPT_SKIN_FOLDER, "");
    if (!*folder) {
        folder = ob_text_from_field(job, texture, (size_t)(ob_file_name(texture) - texture));
    }
    const char *path = ob_print(job, "%s%s", folder, name);
    return ob_same_name(path, texture) ? texture : path;
}

static bool is_listed(const ObMaterial *material) {
    return ob_get_int(material->attributes, QUAKE_ATTR_LISTED, 1);
}

/* Takes along the file of an image that is only named, and returns the path that names it. */
static const char *copy_texture(const Md2Writer *writer, const ObMaterial *material,
                                ObCompanions *companions) {
    ObJob *job = writer->prepared.job;
    const char *texture = material->texture;
    ObCompanion *copy = ob_add_copy(job, writer->prepared.request, companions, texture);
    if (!copy || !copy->is_renamed) {
        return texture;
    }
    /* Engines that read other kinds of image still want a path that ends in .pcx. */
    const char *dot = strrchr(ob_file_name(texture), '.');
    const char *name = ob_print(job, "%s%s", ob_file_stem(job, copy->name), dot ? dot : "");
    copy->reference = path_of(writer, texture, name);
    return copy->reference;
}

/* Writes the material's image, and returns the path that names it. */
static const char *write_texture(Md2Writer *writer, const ObMaterial *material,
                                 ObCompanions *companions) {
    ObJob *job = writer->prepared.job;
    const ObWriteRequest *request = writer->prepared.request;
    /* The caller may only want the skin named, and then nothing about its file matters. */
    job->quiet = !ob_get_int(request->options, OB_OPT_WRITES_TEXTURES, 1);
    ObImage image = indexed(writer, &request->document->images.at[material->images.at[0]]);
    const char *texture = material->texture;
    const char *stem = ob_safe_stem(job, *texture ? texture : image.name);
    ObCompanion wanted = {ob_print(job, "%s.pcx", *stem ? stem : "skin"), ob_write_pcx(job, &image),
                          .naming = OB_FREE_NAME};
    if (!is_listed(material)) {
        sign(job, request->name, &wanted);
    }
    ObCompanion *skin = ob_add_companion(job, request, companions, wanted);
    const char *name = skin->name;
    if (material->images.count > 1) {
        ob_warn(job, "MD2 has no skin groups, so only the first image of \"%s\" is written",
                material->name);
    }
    if (image.width > ID_WIDEST || image.height > ID_TALLEST) {
        ob_warn(job, "%s is %d x %d: the limit in id's Quake II is 640 x 480", name, image.width,
                image.height);
    }
    QuakeTexel size = writer->header.skin_size;
    if (image.width != size.s || image.height != size.t) {
        ob_warn(job,
                "%s is %d x %d, but the model's skin size is %d x %d; Quake II's software "
                "renderers need them alike",
                name, image.width, image.height, size.s, size.t);
    }
    job->quiet = false;
    skin->reference = path_of(writer, texture, name);
    return skin->reference;
}

static void put_path(const Md2Writer *writer, const ObMaterial *material, const char *path,
                     ObBuffer *out) {
    int32_t origin = material->origin;
    const ObModel *base = writer->prepared.base_model;
    if (base && ob_in_range(origin, base->materials.count) &&
        strcmp(base->materials.at[origin].texture, path) == 0) {
        ob_put(out, writer->base->sections[MD2_SKINS].at + (size_t)origin * MD2_SKIN_SIZE,
               MD2_SKIN_SIZE);
        return;
    }
    if (strlen(path) > MD2_SKIN_SIZE) {
        ob_fail_on(out->job, OB_CANT_HOLD, OB_CULPRIT(MATERIAL, material->name),
                   "the skin path \"%s\" has %zu bytes, but MD2 holds %d; shorten it", path,
                   strlen(path), MD2_SKIN_SIZE);
    }
    ob_copy_bytes(ob_extend(out, MD2_SKIN_SIZE), path, strlen(path));
}

static QuakeTexel choose_skin_size(const QuakePrepared *prepared) {
    QuakeTexel size = quake_skin_size(&prepared->model);
    const ObDocument *document = prepared->request->document;
    if (prepared->base || (size.s > 0 && size.t > 0)) {
        return size;
    }
    return document->images.count > 0
               ? (QuakeTexel){document->images.at[0].width, document->images.at[0].height}
               : (QuakeTexel){DEFAULT_SIZE, DEFAULT_SIZE};
}

void md2_write_skins(Md2Writer *writer, ObCompanions *companions) {
    const ObModel *model = &writer->prepared.model;
    writer->header.skin_size = choose_skin_size(&writer->prepared);
    ObBuffer out = {.job = writer->prepared.job};
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        const char *path = material->images.count > 0 ? write_texture(writer, material, companions)
                                                      : copy_texture(writer, material, companions);
        /* A player's skins are chosen by the game, not named in the model. */
        if (is_listed(material) && (*path || material->origin != OB_NONE)) {
            put_path(writer, material, path, &out);
            writer->header.skin_count++;
        }
    }
    writer->sections[MD2_SKINS] = out.bytes;
}
