/* Defines the functions of _core that work on textures. _core.pyi documents them. */
#include "python/functions.h"

#include "image/coverage.h"
#include "image/dds.h"
#include "image/keywords.h"
#include "image/pcx.h"
#include "image/pixels.h"
#include "image/plt.h"
#include "image/tga.h"

static void do_read_pcx(ObJob *job, Data *data) {
    data->image = ob_read_pcx(job, data->file.bytes, data->file.name);
}

static void do_read_tga(ObJob *job, Data *data) {
    data->image = ob_read_tga(job, data->file.bytes, data->file.name);
}

static void do_read_dds(ObJob *job, Data *data) {
    data->image = ob_read_dds(job, data->file.bytes, data->file.name);
}

static void do_read_plt(ObJob *job, Data *data) {
    data->image = ob_read_plt(job, data->file.bytes, data->file.name);
}

static void do_texture_keywords(ObJob *job, Data *data) {
    data->keywords = ob_texture_keywords(job, data->file.bytes);
}

static void do_with_keywords(ObJob *job, Data *data) {
    data->text = ob_with_keywords(job, data->file.bytes, data->keywords);
}

static void do_covered_pixels(ObJob *job, Data *data) {
    data->text = ob_covered_pixels(job, data->uvs, data->image.width, data->image.height);
}

static void do_image_of_floats(ObJob *job, Data *data) {
    data->image = ob_image_of_floats(job, data->floats, data->image.width, data->image.height);
}

static void do_with_levels(ObJob *job, Data *data) {
    data->image = ob_with_levels(job, &data->image, data->text);
}

FUNCTION(read_pcx, false, RECORD(image, image), FILE_BYTES)
FUNCTION(read_tga, false, RECORD(image, image), FILE_BYTES)
FUNCTION(read_dds, false, RECORD(image, image), FILE_BYTES)
FUNCTION(read_plt, false, RECORD(image, image), FILE_BYTES)
FUNCTION(texture_keywords, false, FIELD(Data, keywords, FIELD_TEXT_PAIRS),
         FIELD(Data, file.bytes, FIELD_BLOB))
FUNCTION(with_keywords, false, FIELD(Data, text, FIELD_BLOB), FIELD(Data, file.bytes, FIELD_BLOB),
         FIELD(Data, keywords, FIELD_TEXT_PAIRS))
FUNCTION(covered_pixels, false, FIELD(Data, text, FIELD_BLOB), FIELD(Data, uvs, FIELD_FLOATS),
         INT(image.width), INT(image.height))
FUNCTION(image_of_floats, false, RECORD(image, image), FIELD(Data, floats, FIELD_FLOATS),
         INT(image.width), INT(image.height))
FUNCTION(with_levels, false, RECORD(image, image), RECORD(image, image),
         FIELD(Data, text, FIELD_BLOB))

PyMethodDef image_functions[] = {
    ENTRY(read_pcx),         ENTRY(read_tga),
    ENTRY(read_dds),         ENTRY(read_plt),
    ENTRY(texture_keywords), ENTRY(with_keywords),
    ENTRY(covered_pixels),   ENTRY(image_of_floats),
    ENTRY(with_levels),      {0},
};
