/* A Quake MDL embeds its skins, all of one size, as indices into the game's palette. */
#include "formats/quake/attributes.h"
#include "formats/quake/colours.h"
#include "formats/quake/flood_fill.h"
#include "formats/quake/mdl.h"
#include "formats/quake/palettes.h"
#include "image/palette.h"
#include "image/pixels.h"

enum { PLAIN_SIZE = 256, LARGEST_PLAIN = 1024, GREY_INDEX = 8 };

void mdl_put_times(ObBuffer *out, ObDoubles ends, const MdlEntry *before) {
    if (before && OB_SAME(ends, before->ends)) {
        ob_put(out, before->times.at, before->times.count);
        return;
    }
    for (size_t i = 0; i < ends.count; i++) {
        ob_put_f32(out, (float)ends.at[i]);
    }
}

static QuakeTexel choose_skin_size(const MdlWriter *writer) {
    const ObModel *model = &writer->prepared.model;
    for (size_t i = 0; i < model->materials.count; i++) {
        if (model->materials.at[i].images.count > 0) {
            const ObImage *image =
                &writer->prepared.request->document->images.at[model->materials.at[i].images.at[0]];
            return (QuakeTexel){image->width, image->height};
        }
    }
    QuakeTexel size = quake_skin_size(model);
    bool usable = size.s > 0 && size.t > 0 && size.s <= LARGEST_PLAIN && size.t <= LARGEST_PLAIN;
    return usable ? size : (QuakeTexel){PLAIN_SIZE, PLAIN_SIZE};
}

/* An MDL's own indices are chosen anew only between two games whose palettes are both known. */
static bool keeps_indices(const MdlWriter *writer, const ObImage *image, ObBytes palette) {
    const ObWriteRequest *request = writer->prepared.request;
    bool is_own = !request->is_converted && image->origin != OB_NONE && image->palette.count > 0 &&
                  strcmp(request->document->format, "quake-mdl") == 0;
    return is_own && (ob_same_colours(image->palette, palette) ||
                      !ob_find_file(request->companions, QUAKE_PALETTE_PATH));
}

static void put_image(MdlWriter *writer, const ObMaterial *material, ObImage image) {
    ObJob *job = writer->prepared.job;
    const ObWriteRequest *request = writer->prepared.request;
    QuakeTexel size = writer->header.skin_size;
    if (image.width != size.s || image.height != size.t) {
        ob_warn_on(
            job, "texture-scaled", OB_CULPRIT(MATERIAL, image.name),
            "all skins of a Quake MDL have one size, so \"%s\" is scaled from %d x %d to %d x %d",
            image.name, image.width, image.height, size.s, size.t);
        image = ob_resize_image(job, &image, size.s, size.t);
    }
    QuakeColouring colouring = quake_colouring(job, request, &writer->prepared.model);
    bool keeps = keeps_indices(writer, &image, colouring.palette);
    bool was_here = keeps && writer->base && ob_in_range(image.origin, request->base->images.count);
    bool is_unedited = keeps && ob_is_indexed(&image);
    image.palette = is_unedited ? colouring.palette : image.palette;
    ObImage skin = quake_coloured(job, colouring, request->document->images, material, &image,
                                  was_here ? &request->base->images.at[image.origin] : NULL);
    skin.palette = colouring.palette;
    if (!is_unedited) {
        quake_stop_flood(job, &skin, writer->prepared.mesh,
                         image.palette.count > 0 && !request->is_converted);
    }
    ob_put(&writer->out, skin.pixels.at, skin.pixels.count);
}

ObImage mdl_paletted(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                     const ObImage *image) {
    QuakeColouring colouring = quake_colouring(job, request, model);
    return quake_coloured(job, colouring, request->document->images, model->materials.at, image,
                          NULL);
}

/* Returns the end of each picture's turn in the skin that so many materials make up. */
static ObDoubles ends_of(ObJob *job, const ObMaterial *materials, size_t count) {
    ObDoubles ends = {0};
    for (const ObMaterial *each = materials; each < materials + count; each++) {
        double start = ends.count > 0 ? ends.at[ends.count - 1] : 0;
        for (size_t i = 0; i < each->image_ends.count; i++) {
            OB_PUSH(job, ends, start + each->image_ends.at[i]);
        }
        if (each->image_ends.count == 0 && count > 1) {
            OB_PUSH(job, ends, start + 1.0 / QUAKE_FPS);
        }
    }
    return ends;
}

static void put_pictures(MdlWriter *writer, const ObMaterial *material) {
    for (size_t i = 0; i < material->images.count; i++) {
        put_image(writer, material,
                  writer->prepared.request->document->images.at[material->images.at[i]]);
    }
    if (material->images.count == 0) {
        size_t size = (size_t)writer->header.skin_size.s * (size_t)writer->header.skin_size.t;
        ob_warn_on(writer->prepared.job, "skin-grey", OB_CULPRIT(MATERIAL, material->name),
                   "there is no image to embed for the skin \"%s\", so it is plain grey",
                   material->name);
        uint8_t *pixels = ob_extend(&writer->out, size);
        memset(pixels + 1, GREY_INDEX, size - 1); /* The first texel stops the flood fill. */
    }
}

static void put_skin(MdlWriter *writer, const ObMaterial *materials, size_t count) {
    bool was_here = writer->base && ob_in_range(materials->origin, writer->base->skins.count);
    const MdlEntry *before = was_here ? &writer->base->skins.at[materials->origin] : NULL;
    ObDoubles ends = ends_of(writer->prepared.job, materials, count);
    if (ends.count == 0) {
        ob_put_i32(&writer->out, 0);
    } else {
        ob_put_i32(&writer->out, before && before->type ? before->type : 1);
        ob_put_i32(&writer->out, (int32_t)ends.count);
        mdl_put_times(&writer->out, ends, before);
    }
    for (size_t i = 0; i < count; i++) {
        put_pictures(writer, &materials[i]);
    }
    writer->header.skin_count++;
}

void mdl_write_skins(MdlWriter *writer) {
    const ObModel *model = &writer->prepared.model;
    if (model->materials.count == 0 && writer->base && writer->base->skins.count == 0) {
        writer->header.skin_size = writer->base->header.skin_size;
        return;
    }
    writer->header.skin_size = choose_skin_size(writer);
    for (size_t first = 0, end = 1; first < model->materials.count; end++) {
        if (end == model->materials.count ||
            !ob_get_int(model->materials.at[end].attributes, QUAKE_ATTR_JOINS_GROUP, 0)) {
            put_skin(writer, &model->materials.at[first], end - first);
            first = end;
        }
    }
    if (model->materials.count == 0) {
        put_skin(writer, &(ObMaterial){.name = model->name, .origin = OB_NONE}, 1);
    }
}
