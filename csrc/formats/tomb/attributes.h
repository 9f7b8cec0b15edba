/* These are the attributes and options that only Tomb Raider's formats know. */
#pragma once

#include "formats/tomb/clip_attributes.h"
#include "model/common_attributes.h"

// clang-format off
#define TOMB_ATTRIBUTES(X) \
    X(TOMB_ATTR_GAME, "game", INTS, OB_ON_MODEL | OB_ON_OPTIONS) \
    X(TOMB_ATTR_SLOT, "slot", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_SLOT_NAME, "slot_name", TEXT, OB_ON_MODEL) /* This is the slot to move it to. */ \
    X(TOMB_ATTR_STATIC, "static", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_STATIC_FLAGS, "static_flags", INTS, OB_ON_MODEL) \
    /* This and the next are a static's boxes. */ \
    X(TOMB_ATTR_VISIBILITY, "visibility", FLOATS, OB_ON_MODEL) \
    X(TOMB_ATTR_COLLISION, "collision", FLOATS, OB_ON_MODEL) \
    X(TOMB_ATTR_ANIMATIONS, "animations", INTS, OB_ON_MODEL) /* It had this many in its file. */ \
    /* Links count from the clip's own number. */ \
    X(TOMB_ATTR_RELATIVE_LINKS, "relative_links", INTS, OB_ON_MODEL) \
    /* This is what else its file holds, in words. */ \
    X(TOMB_ATTR_EXTRAS, "extras", TEXT, OB_ON_MODEL) \
    /* It is lit by its vertex colours. */ \
    X(TOMB_ATTR_SHADED, "shaded", INTS, OB_ON_MESH | OB_ON_MATERIAL) \
    X(TOMB_ATTR_BLEND_MODE, "blend_mode", INTS, OB_ON_MATERIAL) \
    X(TOMB_ATTR_TWO_SIDED, "two_sided", INTS, OB_ON_MATERIAL) \
    TOMB_CLIP_ATTRIBUTES(X) \
    /* This is the wad among the companions to add the models to. */ \
    X(TOMB_OPT_INTO, "into", TEXT, OB_ON_OPTIONS) \
    X(TOMB_OPT_MODEL, "model", INTS, OB_ON_OPTIONS) /* This is the only one for a graph. */ \
    X(TOMB_OPT_SAMPLE, "sample", TEXT, OB_ON_OPTIONS) /* This is the file of a sound to add. */ \
    X(TOMB_OPT_NUMBER, "number", INTS, OB_ON_OPTIONS) /* This is that sound's number. */ \
    X(TOMB_STAT_MOVEABLES, "moveables", INTS, OB_ON_STATS) \
    X(TOMB_STAT_STATICS, "statics", INTS, OB_ON_STATS) \
    X(TOMB_STAT_ANIMATIONS, "animations", INTS, OB_ON_STATS) \
    X(TOMB_STAT_STATE_CHANGES, "state_changes", INTS, OB_ON_STATS)
// clang-format on

TOMB_ATTRIBUTES(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs tomb_attributes(ObJob *job);
