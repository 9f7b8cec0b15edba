/* These are the attributes and options that only Quake's formats know. */
#pragma once

#include "model/common_attributes.h"

// clang-format off
#define QUAKE_ATTRIBUTES(X) \
    /* UVs are stored on a grid of this size. */ \
    X(QUAKE_ATTR_SKIN_SIZE, "skin_size", INTS, OB_ON_MODEL | OB_ON_MATERIAL) \
    X(QUAKE_ATTR_HD, "hd", INTS, OB_ON_MODEL) /* An MD2 has 16 bits a coordinate. */ \
    X(QUAKE_ATTR_RAPO, "rapo", INTS, OB_ON_MODEL) /* An MDL has Hexen II's newer layout. */ \
    X(QUAKE_ATTR_FLAGS, "flags", INTS, OB_ON_MODEL) \
    X(QUAKE_ATTR_SYNC, "sync", INTS, OB_ON_MODEL) \
    X(QUAKE_ATTR_EYE, "eye", FLOATS, OB_ON_MODEL) \
    /* These two are what followed the model in its file. */ \
    X(QUAKE_ATTR_MD2_TRAILER, "md2_trailer", BYTES, OB_ON_MODEL) \
    X(QUAKE_ATTR_MDL_TRAILER, "mdl_trailer", BYTES, OB_ON_MODEL) \
    /* It is 0 if the MD2 does not name this skin. */ \
    X(QUAKE_ATTR_LISTED, "listed", INTS, OB_ON_MATERIAL) \
    /* It is a further picture of the MDL's skin before it. */ \
    X(QUAKE_ATTR_JOINS_GROUP, "joins_group", INTS, OB_ON_MATERIAL) \
    /* This is the index of the image that colours.h calls its mask. */ \
    X(QUAKE_ATTR_MASK, "mask", INTS, OB_ON_MATERIAL) \
    /* It goes into a file of this stem; see figure.h. */ \
    X(QUAKE_ATTR_FILE, "file", TEXT, OB_ON_MESH | OB_ON_MATERIAL) \
    X(QUAKE_ATTR_GROUP, "group", INTS, OB_ON_CLIP) /* It is an MDL's frame group. */ \
    X(QUAKE_ATTR_ROLE, "role", TEXT, OB_ON_CLIP) /* This is one of quake_role_names, or "AUTO". */ \
    /* It is a skin of the MD3's surface of this number. */ \
    X(QUAKE_ATTR_SURFACE, "surface", INTS, OB_ON_MATERIAL) \
    /* This lists how the names of its .skin files end, with a slash after each. */ \
    X(QUAKE_ATTR_SKIN_ENDINGS, "skin_endings", TEXT, OB_ON_MODEL) \
    /* These five are the keywords of a Quake III player's animation.cfg. */ \
    X(QUAKE_ATTR_SEX, "sex", TEXT, OB_ON_MODEL) \
    X(QUAKE_ATTR_FOOTSTEPS, "footsteps", TEXT, OB_ON_MODEL) \
    X(QUAKE_ATTR_HEAD_OFFSET, "head_offset", FLOATS, OB_ON_MODEL) \
    X(QUAKE_ATTR_FIXED_LEGS, "fixed_legs", INTS, OB_ON_MODEL) \
    X(QUAKE_ATTR_FIXED_TORSO, "fixed_torso", INTS, OB_ON_MODEL) \
    /* Only so many of its last frames repeat, unless this is 0. */ \
    X(QUAKE_ATTR_LOOP_FRAMES, "loop_frames", INTS, OB_ON_CLIP) \
    X(QUAKE_STAT_SURFACES, "surfaces", INTS, OB_ON_STATS) \
    X(QUAKE_STAT_TAGS, "tags", INTS, OB_ON_STATS) \
    /* With "WEAPON" or "PLAYER" the clips are put in that order. */ \
    X(QUAKE_OPT_ORDER, "order", TEXT, OB_ON_OPTIONS) \
    /* This is "MONSTER", "PLAYER", "VIEW_WEAPON" or "ITEM". */ \
    X(QUAKE_OPT_KIND, "kind", TEXT, OB_ON_OPTIONS) \
    X(QUAKE_OPT_KEEPS_ORIGIN, "keeps_origin", INTS, OB_ON_OPTIONS) /* Its kind does not move it. */ \
    X(QUAKE_OPT_ENGINE, "engine", TEXT, OB_ON_OPTIONS) /* This names one of engines.c. */ \
    /* A part's request has the name of its figure's own file here. */ \
    X(QUAKE_OPT_FIGURE, "figure", TEXT, OB_ON_OPTIONS) \
    /* Every new skin is named in the model, unless it is a player's. */ \
    X(QUAKE_OPT_NAMES_ALL, "names_all", INTS, OB_ON_OPTIONS) \
    X(QUAKE_OPT_HEADER, "header", INTS, OB_ON_OPTIONS) /* Game code for the frames is written too. */ \
    X(QUAKE_OPT_LARGEST_SKIN, "largest_skin", INTS, OB_ON_OPTIONS) \
    X(QUAKE_OPT_SKIN_FOLDER, "skin_folder", TEXT, OB_ON_OPTIONS) \
    /* This is the file that holds the palette of the target's game. */ \
    X(QUAKE_OPT_PALETTE, "palette", BYTES, OB_ON_OPTIONS) \
    /* New skins may use the colours that glow. */ \
    X(QUAKE_OPT_FULLBRIGHT, "fullbright", INTS, OB_ON_OPTIONS) \
    /* These two are further frames for a weapon's code. */ \
    X(QUAKE_OPT_FIRE, "fire", INTS, OB_ON_OPTIONS) \
    X(QUAKE_OPT_PAUSE, "pause", INTS, OB_ON_OPTIONS) \
    /* It is one of the pictures that the game shows for this shader of an MD5. */ \
    X(QUAKE_ATTR_MD5_SHADER, "md5_shader", TEXT, OB_ON_MATERIAL) \
    /* With 1 all of an MD5's clips go into one file, and with 0 each new one gets its own. */ \
    X(QUAKE_OPT_ONE_ANIMATION, "one_animation", INTS, OB_ON_OPTIONS) \
    /* A clip in a file of its own gets so many frames a second, if it has no rate. */ \
    X(QUAKE_OPT_RATE, "usual_rate", INTS, OB_ON_OPTIONS) \
    /* A skeleton that is fitted to vertex frames has at most so many. */ \
    X(QUAKE_OPT_BONES, "bones", INTS, OB_ON_OPTIONS) \
    X(QUAKE_STAT_WEAPON, "weapon", INTS, OB_ON_STATS) /* This has the last frame of each role. */
// clang-format on

QUAKE_ATTRIBUTES(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs quake_attributes(ObJob *job);
