/* These are the attributes of Neverwinter Nights besides the settings in keywords.c. */
#pragma once

#include "model/common_attributes.h"

// clang-format off
#define NWN_ATTRIBUTES(X) \
    /* Its joints, keys and shadows were made for the game, and the writer leaves them so. */ \
    X(NWN_ATTR_IS_FITTED, "is_fitted", INTS, OB_ON_MODEL) \
    X(NWN_ATTR_SUPERMODEL, "supermodel", TEXT, OB_ON_MODEL) \
    /* This is a guess at whose standard clips it has. */ \
    X(NWN_ATTR_KIND, "kind", TEXT, OB_ON_MODEL) \
    /* This says whether the writer adds meshes that cast the skins' shadow. */ \
    X(NWN_ATTR_SHADOW_MESHES, "shadow_meshes", INTS, OB_ON_MODEL) \
    /* Its skins are split to the bones that the game held before the Enhanced Edition. */ \
    X(NWN_ATTR_FOR_ORIGINAL_GAME, "for_original_game", INTS, OB_ON_MODEL) \
    /* It has the axes of an artist's bone, which the writer replaces. */ \
    X(NWN_ATTR_IS_BONE, "is_bone", INTS, OB_ON_NODE) \
    X(NWN_ATTR_NODE_TYPE, "node_type", TEXT, OB_ON_NODE) \
    /* This is a root's parent, which is in another file. */ \
    X(NWN_ATTR_OUTER_PARENT, "outer_parent", TEXT, OB_ON_NODE) \
    /* This is the supermodel that numbers this part otherwise. */ \
    X(NWN_ATTR_DIFFERS_FROM, "differs_from", TEXT, OB_ON_NODE) \
    /* No face shows it: it is the texture of this emitter, or of one of this light's flares. */ \
    X(NWN_ATTR_IS_FOR_NODE, "is_for_node", INTS, OB_ON_MATERIAL) \
    X(NWN_ATTR_MATERIALS, "materials", INTS, OB_ON_NODE) /* These are those that are for it. */ \
    /* Its image is a PLT's shades and layers. */ \
    X(NWN_ATTR_IS_LAYERED, "is_layered", INTS, OB_ON_MATERIAL) \
    /* The game has a texture of this name, which this one was or takes the place of. */ \
    X(NWN_ATTR_FORMER_NAME, "former_name", TEXT, OB_ON_MATERIAL) \
    /* It was imported with an MTR file of this stem and these bytes. */ \
    X(NWN_ATTR_MTR_NAME, "mtr_name", TEXT, OB_ON_MATERIAL) \
    X(NWN_ATTR_MTR, "mtr", BYTES, OB_ON_MATERIAL) \
    X(NWN_ATTR_TXI, "txi", BYTES, OB_ON_MATERIAL) /* This is its texture's TXI file. */ \
    /* This many have more weights than the game takes. */ \
    X(NWN_ATTR_CROWDED_VERTICES, "crowded_vertices", INTS, OB_ON_MESH)

/* These are the settings of keywords.c that code asks for by name. A test compares the two. */
#define NWN_NAMED_SETTINGS(X) \
    X(NWN_ATTR_CLASSIFICATION, "classification", TEXT, OB_ON_MODEL) \
    X(NWN_ATTR_ANIMATIONSCALE, "animationscale", FLOATS, OB_ON_MODEL) \
    X(NWN_ATTR_TRANSTIME, "transtime", FLOATS, OB_ON_CLIP) \
    X(NWN_ATTR_ANIMROOT, "animroot", TEXT, OB_ON_CLIP) \
    X(NWN_ATTR_RENDER, "render", INTS, OB_ON_NODE) \
    X(NWN_ATTR_SHADOW, "shadow", INTS, OB_ON_NODE) \
    X(NWN_ATTR_ALPHA, "alpha", FLOATS, OB_ON_NODE) \
    X(NWN_ATTR_SELFILLUMCOLOR, "selfillumcolor", FLOATS, OB_ON_NODE) \
    X(NWN_ATTR_COLOR, "color", FLOATS, OB_ON_NODE) \
    X(NWN_ATTR_MULTIPLIER, "multiplier", FLOATS, OB_ON_NODE) \
    X(NWN_ATTR_RADIUS, "radius", FLOATS, OB_ON_NODE) \
    X(NWN_ATTR_TEXTURE, "texture", TEXT, OB_ON_NODE) \
    X(NWN_ATTR_TEXTURENAMES, "texturenames", TEXT, OB_ON_NODE) \
    X(NWN_ATTR_DIFFUSE, "diffuse", FLOATS, OB_ON_MATERIAL) \
    X(NWN_ATTR_MATERIALNAME, "materialname", TEXT, OB_ON_MATERIAL) \
    X(NWN_ATTR_RENDERHINT, "renderhint", TEXT, OB_ON_MATERIAL) \
    X(NWN_ATTR_TEXTURE1, "texture1", TEXT, OB_ON_MATERIAL) \
    X(NWN_ATTR_TEXTURE2, "texture2", TEXT, OB_ON_MATERIAL)
// clang-format on

NWN_ATTRIBUTES(OB_DEFINE_NAME)
NWN_NAMED_SETTINGS(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs nwn_attributes(ObJob *job);
