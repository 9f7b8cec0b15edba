/* These are the attributes and options that only glTF knows. */
#pragma once

#include "model/attributes.h"

// clang-format off
#define GLTF_ATTRIBUTES(X) \
    X(GLTF_OPT_JOIN, "join", INTS, OB_ON_OPTIONS) /* Rigid parts become one skinned mesh. */ \
    X(GLTF_OPT_QUANTIZE, "quantize", INTS, OB_ON_OPTIONS) /* It uses KHR_mesh_quantization. */ \
    /* This leads from the target to a folder of textures that several files share. */ \
    X(GLTF_OPT_TEXTURE_FOLDER, "texture_folder", TEXT, OB_ON_OPTIONS)
// clang-format on

GLTF_ATTRIBUTES(OB_DEFINE_NAME)
