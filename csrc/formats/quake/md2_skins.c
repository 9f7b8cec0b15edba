/* An MD2 names its skins, which are PCX files beside it. */
#include "base/buffer.h"
#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/flood_fill.h"
#include "formats/quake/kinds.h"
#include "formats/quake/md2.h"
#include "formats/quake/palettes.h"
#include "image/palette.h"
#include "image/pcx.h"
#include "image/pixels.h"
#include "image/tga.h"

enum { DEFAULT_SIZE = 256, ID_WIDEST = 640, ID_TALLEST = 480 };

/* The renderers ignore a PCX's own palette. Outside a game it is still the best clue to the one
 * that an imported skin is meant for. */
static ObBytes palette_for(ObJob *job, const ObWriteRequest *request, const ObMaterial *material,
                           const ObImage *image) {
    ObBytes file = ob_get_bytes(request->options, QUAKE_OPT_PALETTE);
    bool is_own = material->origin != OB_NONE && *material->texture && image->palette.count > 0;
    return file.count == 0 && is_own ? image->palette : md2_palette(job, file);
}

static ObMatching matching_for(ObJob *job, const ObWriteRequest *request,
                               const ObMaterial *material, const ObImage *image) {
    return (ObMatching){.palette = palette_for(job, request, material, image),
                        .usable = QUAKE_CLEAR_INDEX,
                        .allow_exact = image->palette.count > 0 && !request->is_converted,
                        .clear_index = OB_NONE};
}

ObImage md2_paletted(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                     const ObImage *image) {
    return ob_match_palette(job, image, matching_for(job, request, model->materials.at, image));
}

/* Returns the image as the PCX holds it. Software renderers need that in the header's size. */
static ObImage indexed(const Md2Writer *writer, const ObMaterial *material, ObImage image) {
    ObJob *job = writer->prepared.job;
    QuakeTexel size = writer->header.skin_size;
    ObMatching matching = matching_for(job, writer->prepared.request, material, &image);
    bool is_games = matching.allow_exact;
    bool is_real_size = size.s > 0 && size.t > 0 &&
                        ((size.s <= ID_WIDEST && size.t <= ID_TALLEST) ||
                         (size.s <= image.width && size.t <= image.height));
    if (is_real_size && !(is_games && material->origin != OB_NONE)) {
        image = ob_shrink_image(job, &image, size.s, size.t);
    }
    ObImage skin = ob_match_palette(job, &image, matching);
    quake_stop_flood(job, &skin, writer->prepared.mesh, is_games);
    return skin;
}

/* A file that the model does not name says in its header whose it is. */
static void sign(const Md2Writer *writer, ObCompanion *pcx) {
    ObJob *job = writer->prepared.job;
    const char *note =
        ob_print(job, "oldbones %.44s",
                 ob_identifier(job, ob_file_stem(job, writer->prepared.request->name)));
    memcpy(&pcx->bytes.at[OB_PCX_SPARE_AT], note, strlen(note));
    pcx->own_pattern = ob_print(job, ".{%d}%s\\x00.*", OB_PCX_SPARE_AT, note);
}

static bool loses_nothing(const ObImage *skin, const ObImage *image) {
    bool same = skin->width == image->width && skin->height == image->height;
    for (size_t i = 1; same && i < ob_pixel_count(image); i++) {
        same = ob_same_bytes(ob_pixel(skin, i), ob_pixel(image, i), 3);
    }
    return same;
}

/* A TGA that oldbones wrote belongs to whoever owns its PCX. */
static const char twin_note[] = "oldbones";
static const char twin_pattern[] = ".{18}oldbones\\x00.*";

/* Today's engines prefer a TGA of the skin's name, which has all its colours and pixels. */
static void add_twin(const Md2Writer *writer, const ObImage *skin, const ObImage *image,
                     size_t leader, ObCompanions *companions) {
    ObJob *job = writer->prepared.job;
    ObImage large = image->width < skin->width || image->height < skin->height
                        ? ob_resize_image(job, image, OB_MAX(image->width, skin->width),
                                          OB_MAX(image->height, skin->height))
                        : *image;
    ObCompanion twin = {.bytes = ob_write_tga(job, &large, twin_note),
                        .own_pattern = twin_pattern,
                        .occasion = loses_nothing(skin, image) ? OB_IF_HIDDEN : OB_ALWAYS};
    ob_add_follower(job, companions, leader, ".tga", twin);
}

static void add_icon(const Md2Writer *writer, const ObImage *image, size_t leader,
                     ObOccasion occasion, ObCompanions *companions) {
    ObJob *job = writer->prepared.job;
    ObImage portrait = md2_icon(&writer->prepared, image);
    ObBytes palette =
        palette_for(job, writer->prepared.request, &(ObMaterial){.origin = OB_NONE}, image);
    portrait = ob_match_palette(job, &portrait,
                                (ObMatching){palette, QUAKE_CLEAR_INDEX, false, OB_NONE, NULL, 0});
    ObCompanion icon = {.bytes = ob_write_pcx(job, &portrait), .occasion = occasion};
    sign(writer, &icon);
    ob_add_follower(job, companions, leader, "_i.pcx", icon);
}

static bool is_player(const Md2Writer *writer) {
    return md2_is_player(writer->prepared.request, &writer->prepared.model);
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

/* A player's skins are chosen in the game. Any other model would not show a new one unnamed. */
static bool is_listed(const Md2Writer *writer, const ObMaterial *material) {
    bool is_new = material->origin == OB_NONE && material->images.count > 0;
    return ob_get_int(material->attributes, QUAKE_ATTR_LISTED, 1) ||
           (is_new && ob_get_int(writer->prepared.request->options, QUAKE_OPT_NAMES_ALL, 0) &&
            !is_player(writer));
}

typedef struct {
    const Md2Writer *writer;
    size_t leader;
    ObCompanions *companions;
} CopiedSkin;

/* A copy needs a twin too if an outdated one would hide it, and a player's needs an icon. */
static void add_followers_of_copy(ObJob *job, void *data) {
    const CopiedSkin *copy = data;
    const Md2Writer *writer = copy->writer;
    ObImage image = ob_read_pcx(job, copy->companions->at[copy->leader].bytes, "skin");
    add_twin(writer, &image, &image, copy->leader, copy->companions);
    if (is_player(writer) && quake_kind(writer->prepared.request) == QUAKE_PLAYER) {
        add_icon(writer, &image, copy->leader, OB_IF_ABSENT, copy->companions);
    }
}

/* Takes along the file of an image that is only named, and returns the path that names it. */
static const char *copy_texture(const Md2Writer *writer, const char *texture,
                                ObCompanions *companions) {
    ObJob *job = writer->prepared.job;
    const ObWriteRequest *request = writer->prepared.request;
    const ObCompanion *copy = ob_add_copy(job, request, companions, texture);
    if (!copy) {
        return texture;
    }
    size_t index = (size_t)(copy - companions->at);
    bool is_in_game = *ob_get_text(request->options, QUAKE_OPT_SKIN_FOLDER, "");
    if (copy->is_renamed || (is_in_game && *texture && ob_copy_of(request, texture)->is_moved)) {
        /* Engines that read other kinds of image still want a path that ends in .pcx. */
        const char *dot = strrchr(ob_file_name(texture), '.');
        const char *name = ob_print(job, "%s%s", ob_file_stem(job, copy->name), dot ? dot : "");
        texture = companions->at[index].reference = path_of(writer, texture, name);
    }
    for (ObCompanion *each = &companions->at[index]; each < companions->at + companions->count;
         each++) {
        if (each->naming == OB_FOLLOWING_NAME && each->is_copy &&
            ob_same_name(each->spare_end, ".tga")) {
            each->occasion = OB_ALWAYS;
            each->own_pattern = twin_pattern;
        }
    }
    /* A file that is no PCX has neither. */
    ob_attempt(job, add_followers_of_copy, &(CopiedSkin){writer, index, companions});
    return texture;
}

/* Writes the material's image, and returns the path that names it. */
static const char *write_texture(Md2Writer *writer, const ObMaterial *material,
                                 ObCompanions *companions) {
    ObJob *job = writer->prepared.job;
    const ObWriteRequest *request = writer->prepared.request;
    /* The caller may only want the skin named, and then nothing about its file matters. */
    job->quiet = !ob_get_int(request->options, OB_OPT_WRITES_TEXTURES, 1);
    const ObImage *given = &request->document->images.at[material->images.at[0]];
    ObImage image = indexed(writer, material, *given);
    const char *texture = material->texture;
    const char *stem = ob_new_stem(job, *texture ? texture : image.name);
    ObCompanion wanted = {ob_print(job, "%s.pcx", *stem ? stem : "skin"), ob_write_pcx(job, &image),
                          .naming = OB_FREE_NAME};
    if (!is_listed(writer, material) || OB_FIND_ATTRIBUTE(request->options, QUAKE_OPT_FIGURE)) {
        sign(writer, &wanted);
    }
    ObCompanion *skin = ob_add_companion(job, request, companions, wanted);
    const char *path = skin->reference = path_of(writer, texture, skin->name);
    if (material->images.count > 1 || ob_get_int(material->attributes, QUAKE_ATTR_JOINS_GROUP, 0)) {
        ob_warn_on(job, "skin-group-lost", OB_CULPRIT(MATERIAL, material->name),
                   "MD2 has no skin groups, so \"%s\" shows one image", material->name);
    }
    QuakeTexel size = writer->header.skin_size;
    if (image.width != size.s || image.height != size.t) {
        ob_warn_on(job, "skin-size-differs", OB_CULPRIT(MATERIAL, material->name),
                   "%s is %d x %d, but the model's skin size is %d x %d; Quake II's software "
                   "renderers need them alike",
                   skin->name, image.width, image.height, size.s, size.t);
    }
    size_t index = (size_t)(skin - companions->at);
    add_twin(writer, &image, given, index, companions);
    if (is_player(writer)) {
        add_icon(writer, given, index, OB_IF_OWN, companions);
    }
    job->quiet = false;
    return path;
}

/* Takes along the skins that the game finds in the model's folder, without their names. */
static void copy_unnamed(const Md2Writer *writer, ObCompanions *companions) {
    const ObWriteRequest *request = writer->prepared.request;
    for (const ObCopy *copy = request->copies.at; copy < request->copies.at + request->copies.count;
         copy++) {
        bool is_taken = ob_copy_of(request, copy->texture) != copy || !*copy->texture;
        for (size_t i = 0; !is_taken && i < companions->count; i++) {
            is_taken = ob_same_name(companions->at[i].wanted, copy->name);
        }
        if (!is_taken) {
            copy_texture(writer, copy->texture, companions);
        }
    }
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
        const char *path = material->images.count > 0
                               ? write_texture(writer, material, companions)
                               : copy_texture(writer, material->texture, companions);
        if (is_listed(writer, material) && (*path || material->origin != OB_NONE)) {
            put_path(writer, material, path, &out);
            writer->header.skin_count++;
        }
    }
    if (writer->header.skin_count == 0 || is_player(writer)) {
        copy_unnamed(writer, companions);
    }
    writer->sections[MD2_SKINS] = out.bytes;
}
