/* These are the attributes that only Picotron's formats know. */
#pragma once

#include "model/common_attributes.h"

// clang-format off
#define PICO_ATTRIBUTES(X) \
    /* This has each sprite's rectangle in the bank's image. */ \
    X(PICO_ATTR_CELLS, "cells", INTS, OB_ON_MODEL) \
    X(PICO_ATTR_SPRITE_FLAGS, "sprite_flags", INTS, OB_ON_MODEL) \
    X(PICO_ATTR_GFX, "gfx", TEXT, OB_ON_MODEL) /* This is the path of an .anim's bank. */ \
    X(PICO_ATTR_GFX_KEY, "gfx_key", TEXT, OB_ON_MODEL) /* This is the key that holds that path. */ \
    /* This is the text of a POD that is plain data. */ \
    X(PICO_ATTR_POD, "pod", BYTES, OB_ON_MODEL) \
    /* A layer shows this at rest, or nothing if it is -1. */ \
    X(PICO_ATTR_SPRITE, "sprite", FLOATS, OB_ON_NODE) \
    X(PICO_STAT_SPRITES, "sprites", INTS, OB_ON_STATS) \
    X(PICO_STAT_NON_EMPTY, "non_empty", INTS, OB_ON_STATS)
// clang-format on

PICO_ATTRIBUTES(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs pico_attributes(ObJob *job);
