/* Turns looks into glTF's materials. */
#pragma once

#include "formats/gltf/writer.h"

/* Adds a material for each look that a face shows or can show, and lists the variants. */
void gltf_add_materials(GltfModel *model);

/* Returns the light that an sRGB level stands for, within 0 and 1. */
float gltf_linear(float level);
