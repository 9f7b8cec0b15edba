/* Turns clips into glTF's animations. */
#pragma once

#include "formats/gltf/writer.h"

/* Adds each clip once, with its extras. The model's nodes and meshes must be in the file. */
void gltf_add_animations(GltfModel *model);
