/* Adds textures, with their samplers and their images as PNG. Each is stored once. */
#pragma once

#include "formats/gltf/writer.h"

/* This says what is done to an image's pixels on the way. */
typedef enum {
    GLTF_AS_IT_IS,
    GLTF_WITHOUT_ALPHA,
    GLTF_WITH_HOLES, /* A hole takes its neighbour's colour, which filtering would show. */
    GLTF_BRIGHTNESS_AS_ALPHA,
    GLTF_WITH_BLUE, /* A normal map's blue follows from its red and green, which the games store. */
    GLTF_RED_EVERYWHERE,
} GltfTreatment;

GltfImages *gltf_new_images(ObJob *job);

/* Returns the texture that shows the image as the look is filtered. */
int32_t gltf_texture(GltfWriter *writer, const ObImage *image, GltfTreatment treatment,
                     const ObLook *look);
