/* These are the attributes and options that only glTF knows. */
#pragma once

#include "model/attributes.h"

// clang-format off
#define GLTF_ATTRIBUTES(X) \
    /* These two name what the file had and the document lacks. No game would show the details. */ \
    X(GLTF_ATTR_UNREAD, "unread", TEXT, OB_ON_MODEL) \
    X(GLTF_ATTR_UNREAD_DETAILS, "unread_details", TEXT, OB_ON_MODEL) \
    /* The next five are as in ObLook. The mode is "OPAQUE", "MASK" or "BLEND". */ \
    X(GLTF_ATTR_TINT, "tint", FLOATS, OB_ON_MATERIAL) \
    X(GLTF_ATTR_ALPHA_MODE, "alpha_mode", TEXT, OB_ON_MATERIAL) \
    X(GLTF_ATTR_TWO_SIDED, "two_sided", INTS, OB_ON_MATERIAL) \
    X(GLTF_ATTR_PIXELATED, "pixelated", INTS, OB_ON_MATERIAL) \
    X(GLTF_ATTR_CLAMPED, "clamped", INTS, OB_ON_MATERIAL) \
    X(GLTF_OPT_JOIN, "join", INTS, OB_ON_OPTIONS) /* Rigid parts become one skinned mesh. */ \
    X(GLTF_OPT_QUANTIZE, "quantize", INTS, OB_ON_OPTIONS) /* It uses KHR_mesh_quantization. */ \
    /* This leads from the target to a folder of textures that several files share. */ \
    X(GLTF_OPT_TEXTURE_FOLDER, "texture_folder", TEXT, OB_ON_OPTIONS)
// clang-format on

GLTF_ATTRIBUTES(OB_DEFINE_NAME)
