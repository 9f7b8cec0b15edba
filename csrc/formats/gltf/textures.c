#include "formats/gltf/textures.h"

#include <math.h>

#include "base/text.h"
#include "formats/companions.h"
#include "formats/gltf/attributes.h"
#include "image/pixels.h"

enum { NEAREST = 9728, LINEAR, NEAREST_MIPMAP_LINEAR = 9986, LINEAR_MIPMAP_LINEAR };
enum { CLAMP_TO_EDGE = 33071, LONGEST_STEM = 48 };

/* A sampler's kind is made of these bits. */
enum { PIXELATED = 1, CLAMPED = 2, WITHOUT_MIPMAPS = 4, SAMPLER_KINDS = 8 };

/* Each map has an index into the file's list, by a text that describes what is there. */
struct GltfImages {
    ObNameMap by_source, by_content, textures;
    int32_t samplers[SAMPLER_KINDS]; /* Each is an index plus one, or 0. */
};

GltfImages *gltf_new_images(ObJob *job) {
    return ob_alloc(job, 1, sizeof(GltfImages));
}

static void brightness_as_alpha(uint8_t *rgba) {
    int brightness = OB_MAX(OB_MAX(rgba[0], rgba[1]), rgba[2]);
    for (size_t i = 0; brightness > 0 && i < 3; i++) {
        rgba[i] = (uint8_t)((rgba[i] * UINT8_MAX + brightness / 2) / brightness);
    }
    rgba[3] = (uint8_t)((brightness * rgba[3] + UINT8_MAX / 2) / UINT8_MAX);
}

static void treat_colour(GltfTreatment treatment, uint8_t *rgba) {
    if (treatment == GLTF_BRIGHTNESS_AS_ALPHA) {
        brightness_as_alpha(rgba);
    } else if (treatment == GLTF_RED_EVERYWHERE) {
        memset(rgba, rgba[0], 4);
    } else if (treatment == GLTF_WITH_HOLES) {
        memset(rgba, 0, rgba[3] == 0 ? 3 : 0);
    } else {
        rgba[3] = UINT8_MAX;
    }
    if (treatment == GLTF_WITH_BLUE) {
        float x = (float)rgba[0] / 127.5F - 1;
        float y = (float)rgba[1] / 127.5F - 1;
        rgba[2] = (uint8_t)(128 + 127.5F * sqrtf(OB_MAX(1 - x * x - y * y, 0)) * 0.999F);
    }
}

static void fill_edges_of_holes(const ObImage *image) {
    size_t row = 4 * (size_t)image->width;
    uint8_t *pixels = image->pixels.at;
    for (size_t i = 0; i < image->pixels.count; i += 4) {
        const size_t neighbours[] = {i - 4, i + 4, i - row, i + row};
        for (size_t k = 0; pixels[i + 3] == 0 && k < OB_COUNT(neighbours); k++) {
            if (neighbours[k] < image->pixels.count && pixels[neighbours[k] + 3] > 0) {
                memcpy(&pixels[i], &pixels[neighbours[k]], 3);
            }
        }
    }
}

static ObImage treated(ObJob *job, const ObImage *image, GltfTreatment treatment) {
    ObImage result = *image;
    if (treatment == GLTF_AS_IT_IS) {
        return result;
    }
    ObBytes *colours = ob_is_indexed(image) ? &result.palette : &result.pixels;
    OB_UNSHARE(job, *colours);
    for (size_t i = 0; i < colours->count; i += 4) {
        treat_colour(treatment, &colours->at[i]);
    }
    if (treatment == GLTF_WITH_HOLES && !ob_is_indexed(image)) {
        fill_edges_of_holes(&result);
    }
    return result;
}

/* A shared file has its content in its name. So it never replaces another, and models that show the
 * same find it there. */
static const char *add_file(GltfWriter *writer, const char *name, ObBytes png, const char *folder) {
    ObJob *job = writer->job;
    const char *stem = ob_new_stem(job, ob_print(job, "%s.", ob_cut_text(job, name, LONGEST_STEM)));
    ObCompanion file = {ob_print(job, "%s.png", stem), png, .naming = OB_FREE_NAME};
    if (folder) {
        file.wanted = ob_print(job, "%s_%08x.png", stem, (unsigned)(gltf_hash(png) >> 32));
        file.folder = folder;
    }
    name = ob_add_companion(job, writer->request, writer->companions, file)->name;
    return folder && *folder ? ob_print(job, "%s/%s", folder, name) : name;
}

/* An image that had no file is named after its model, which would keep others from sharing it. */
static int32_t add_image(GltfWriter *writer, const ObImage *image, bool is_of_file) {
    ObJob *job = writer->job;
    const char *content =
        ob_print(job, "%d %llx %llx", image->width, (unsigned long long)gltf_hash(image->pixels),
                 (unsigned long long)gltf_hash(image->palette));
    int32_t index = ob_value_named(&writer->images->by_content, content);
    if (index != OB_NONE) {
        return index;
    }
    ObJson *json = gltf_add(writer, "images", &index);
    ob_add_name(job, &writer->images->by_content, content, index);
    const char *name = gltf_unique_name(job, &writer->image_names, image->name, image->name);
    const char *folder = ob_get_text(writer->request->options, GLTF_OPT_TEXTURE_FOLDER, NULL);
    ObBytes png = ob_host_encoded(job, job->png, image);
    ob_json_text(json, "name", name);
    if (writer->embeds_images && !folder) {
        ob_json_int(json, "bufferView", gltf_add_view(writer, png));
        ob_json_text(json, "mimeType", "image/png");
    } else {
        ob_json_text(
            json, "uri",
            gltf_uri(job, add_file(writer, folder && !is_of_file ? "texture" : name, png, folder)));
    }
    return index;
}

/* The smaller copies of a packed image would blend its parts into each other. */
static int32_t sampler_for(GltfWriter *writer, const ObLook *look) {
    int32_t *known =
        &writer->images->samplers[look->is_pixelated * PIXELATED + look->is_clamped * CLAMPED +
                                  look->is_on_page * WITHOUT_MIPMAPS];
    if (*known == 0) {
        ObJson *sampler = gltf_add(writer, "samplers", known);
        int32_t near = look->is_pixelated ? NEAREST : LINEAR;
        int32_t far = look->is_pixelated ? NEAREST_MIPMAP_LINEAR : LINEAR_MIPMAP_LINEAR;
        ob_json_int(sampler, "magFilter", near);
        ob_json_int(sampler, "minFilter", look->is_on_page ? near : far);
        if (look->is_clamped) {
            ob_json_int(sampler, "wrapS", CLAMP_TO_EDGE);
            ob_json_int(sampler, "wrapT", CLAMP_TO_EDGE);
        }
        ++*known;
    }
    return *known - 1;
}

int32_t gltf_texture(GltfWriter *writer, const ObImage *image, GltfTreatment treatment,
                     const ObLook *look) {
    ObJob *job = writer->job;
    GltfImages *known = writer->images;
    const char *source =
        ob_print(job, "%p %p %d", (void *)image->pixels.at, (void *)image->palette.at, treatment);
    if (ob_value_named(&known->by_source, source) == OB_NONE) {
        ObImage result = treated(job, image, treatment);
        ob_add_name(job, &known->by_source, source,
                    add_image(writer, &result, image->origin == OB_NONE && !look->is_on_page));
    }
    int32_t stored = ob_value_named(&known->by_source, source);
    int32_t sampler = sampler_for(writer, look);
    const char *pair = ob_print(job, "%d %d", stored, sampler);
    int32_t index = ob_value_named(&known->textures, pair);
    if (index == OB_NONE) {
        ObJson *texture = gltf_add(writer, "textures", &index);
        ob_json_int(texture, "source", stored);
        ob_json_int(texture, "sampler", sampler);
        ob_add_name(job, &known->textures, pair, index);
    }
    return index;
}
