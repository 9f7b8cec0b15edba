/* A Quake MDL embeds its skins, all of one size, as indices into the game's palette. */
#include "formats/quake/attributes.h"
#include "formats/quake/mdl.h"
#include "formats/quake/tables.h"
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

static void put_image(MdlWriter *writer, ObImage image) {
    ObJob *job = writer->prepared.job;
    const ObWriteRequest *request = writer->prepared.request;
    QuakeTexel size = writer->header.skin_size;
    if (image.width != size.s || image.height != size.t) {
        ob_warn(
            job,
            "all skins of a Quake MDL have one size, so \"%s\" is scaled from %d x %d to %d x %d",
            image.name, image.width, image.height, size.s, size.t);
        image = ob_resize_image(job, &image, size.s, size.t);
    }
    bool holes = writer->header.flags & MDL_HOLES;
    bool was_here = writer->base && ob_in_range(image.origin, request->base->images.count);
    ObMatching matching = {
        .palette = quake_palette(job, holes),
        .usable = ob_get_int(request->options, QUAKE_OPT_FULLBRIGHT, 0) ? QUAKE_CLEAR_INDEX
                                                                        : QUAKE_FIRST_FULLBRIGHT,
        .clear_index = holes ? QUAKE_CLEAR_INDEX : OB_NONE,
        .before = was_here ? &request->base->images.at[image.origin] : NULL,
    };
    ObBytes pixels = ob_match_palette(job, &image, matching).pixels;
    ob_put(&writer->out, pixels.at, pixels.count);
}

static void put_skin(MdlWriter *writer, const ObMaterial *material) {
    bool was_here = writer->base && ob_in_range(material->origin, writer->base->skins.count);
    const MdlEntry *before = was_here ? &writer->base->skins.at[material->origin] : NULL;
    if (material->image_ends.count == 0) {
        ob_put_i32(&writer->out, 0);
    } else {
        ob_put_i32(&writer->out, before && before->type ? before->type : 1);
        ob_put_i32(&writer->out, (int32_t)material->image_ends.count);
        mdl_put_times(&writer->out, material->image_ends, before);
    }
    for (size_t i = 0; i < material->images.count; i++) {
        put_image(writer, writer->prepared.request->document->images.at[material->images.at[i]]);
    }
    if (material->images.count == 0) {
        size_t size = (size_t)writer->header.skin_size.s * (size_t)writer->header.skin_size.t;
        ob_warn(writer->prepared.job,
                "there is no image to embed for the skin \"%s\", so it is plain grey",
                material->name);
        memset(ob_extend(&writer->out, size), GREY_INDEX, size);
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
    for (size_t i = 0; i < model->materials.count; i++) {
        put_skin(writer, &model->materials.at[i]);
    }
    if (model->materials.count == 0) {
        put_skin(writer, &(ObMaterial){.name = model->name, .origin = OB_NONE});
    }
}
