/* These few attributes mean the same in every game. */
#pragma once

#include "model/attributes.h"

// clang-format off
#define OB_COMMON_ATTRIBUTES(X) \
    /* This is its plain colour, if it has no texture. */ \
    X(OB_ATTR_COLOUR, "colour", FLOATS, OB_ON_MATERIAL) \
    /* It is one of the skins that the game can show in each other's place. */ \
    X(OB_ATTR_VARIANT, "variant", INTS, OB_ON_MATERIAL) \
    /* No face shows it: it is a further texture of this material, in this slot. */ \
    X(OB_ATTR_MAP_OF, "map_of", INTS, OB_ON_MATERIAL) \
    /* It is a clip or skin whose nodes only stand in for a rig's. */ \
    X(OB_ATTR_NEEDS_RIG, "needs_rig", INTS, OB_ON_MODEL) \
    /* It is a skin or clip to put onto an existing rig. */ \
    X(OB_ATTR_JOINS_RIG, "joins_rig", INTS, OB_ON_MODEL) \
    /* Its file has these ObAxes, from which the reader stood it up. */ \
    X(OB_ATTR_AXES, "axes", INTS, OB_ON_MODEL) \
    X(OB_ATTR_BORROWED, "borrowed", INTS, OB_ON_MESH) /* ObFormat.assemble explains this. */ \
    /* Its skin blends rotations, not points, so a bent joint stays as thick. */ \
    X(OB_ATTR_KEEPS_VOLUME, "keeps_volume", INTS, OB_ON_MESH) \
    /* Links call it by this, if that is not its origin. */ \
    X(OB_ATTR_NUMBER, "number", INTS, OB_ON_CLIP) \
    /* Its keys were vertex frames of these names, each of which ends in a line feed. */ \
    X(OB_ATTR_FRAME_NAMES, "frame_names", TEXT, OB_ON_CLIP) \
    /* It is a bone that reaches so far along its Y axis. */ \
    X(OB_ATTR_BONE_LENGTH, "bone_length", FLOATS, OB_ON_NODE) \
    /* It has gained a skeleton or a mesh, so even its own game's writer needs `from_common`. */ \
    X(OB_ATTR_REBUILT, "rebuilt", INTS, OB_ON_MODEL) \
    /* These are the indices of the only ones to write. */ \
    X(OB_OPT_MODELS, "models", INTS, OB_ON_OPTIONS) \
    /* These are the same among the first model's clips. */ \
    X(OB_OPT_CLIPS, "clips", INTS, OB_ON_OPTIONS) \
    X(OB_OPT_FACING, "facing", INTS, OB_ON_OPTIONS) /* This replaces the source format's. */ \
    /* This is the name of the file that was read. */ \
    X(OB_OPT_SOURCE, "source", TEXT, OB_ON_OPTIONS) \
    /* This is the file among the companions to add the models to. */ \
    X(OB_OPT_INTO, "into", TEXT, OB_ON_OPTIONS) \
    X(OB_OPT_CHECKS, "checks", INTS, OB_ON_OPTIONS) /* With 0 the result is not checked. */ \
    /* With 1 the base is only compared with, and all is encoded anew. */ \
    X(OB_OPT_FRESH, "fresh", INTS, OB_ON_OPTIONS) \
    /* The checks take the model for this kind, such as "DOOR", which the artist has chosen. */ \
    X(OB_OPT_MADE_AS, "made_as", TEXT, OB_ON_OPTIONS) \
    /* The speeds by which the game moves a model become keys of its root too. */ \
    X(OB_OPT_ROOT_MOTION, "root_motion", INTS, OB_ON_OPTIONS) \
    /* It is 0 if the caller will not write them. */ \
    X(OB_OPT_WRITES_TEXTURES, "writes_textures", INTS, OB_ON_OPTIONS)
// clang-format on

OB_COMMON_ATTRIBUTES(OB_DEFINE_NAME)
