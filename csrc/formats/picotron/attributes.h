/* These are the attributes that only Picotron's formats know. */
#pragma once

#include "model/common_attributes.h"

// clang-format off
#define PICO_ATTRIBUTES(X) \
    /* This has each sprite's rectangle in the bank's image. */ \
    X(PICO_ATTR_CELLS, "cells", INTS, OB_ON_MODEL) \
    X(PICO_ATTR_SPRITE_FLAGS, "sprite_flags", INTS, OB_ON_MODEL) \
    /* This has each bank's number of sprites, or 0 if it was not read. One bank needs none. */ \
    X(PICO_ATTR_BANK_SIZES, "bank_sizes", INTS, OB_ON_MODEL) \
    /* An .anm's first bank was the .gfx of its own name. */ \
    X(PICO_ATTR_NAMESAKE_BANK, "namesake_bank", INTS, OB_ON_MODEL) \
    X(PICO_ATTR_GFX, "gfx", TEXT, OB_ON_MODEL) /* This is the path of an .anim's bank. */ \
    X(PICO_ATTR_GFX_KEY, "gfx_key", TEXT, OB_ON_MODEL) /* This is the key that holds that path. */ \
    /* This is the text of a POD that is plain data. */ \
    X(PICO_ATTR_POD, "pod", BYTES, OB_ON_MODEL) \
    /* A layer shows this at rest, or nothing if it is -1. */ \
    X(PICO_ATTR_SPRITE, "sprite", FLOATS, OB_ON_NODE) \
    /* This leads from the target to the folder `gfx` of the cartridge that it is in. */ \
    X(PICO_OPT_BANK_FOLDER, "bank_folder", TEXT, OB_ON_OPTIONS) \
    X(PICO_STAT_SPRITES, "sprites", INTS, OB_ON_STATS) \
    X(PICO_STAT_NON_EMPTY, "non_empty", INTS, OB_ON_STATS)
// clang-format on

PICO_ATTRIBUTES(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs pico_attributes(ObJob *job);
