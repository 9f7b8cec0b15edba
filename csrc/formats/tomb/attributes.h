/* These are the attributes and options that only Tomb Raider's formats know. */
#pragma once

#include "formats/tomb/clip_attributes.h"
#include "model/common_attributes.h"

// clang-format off
#define TOMB_ATTRIBUTES(X) \
    X(TOMB_ATTR_GAME, "game", INTS, OB_ON_MODEL | OB_ON_OPTIONS | OB_ON_STATS) \
    X(TOMB_ATTR_SLOT, "slot", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_SLOT_NAME, "slot_name", TEXT, OB_ON_MODEL) /* This is the slot to move it to. */ \
    X(TOMB_ATTR_STATIC, "static", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_STATIC_FLAGS, "static_flags", INTS, OB_ON_MODEL) \
    /* This and the next are a static's boxes. */ \
    X(TOMB_ATTR_VISIBILITY, "visibility", FLOATS, OB_ON_MODEL) \
    X(TOMB_ATTR_COLLISION, "collision", FLOATS, OB_ON_MODEL) \
    /* These are a static's settings in a .wad2. A light is a position, a radius in sectors and an
     * intensity. */ \
    X(TOMB_ATTR_SHATTER, "shatter", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_SHATTER_SOUND, "shatter_sound", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_AMBIENT_LIGHT, "ambient_light", INTS, OB_ON_MODEL) \
    X(TOMB_ATTR_LIGHTS, "lights", FLOATS, OB_ON_MODEL) \
    X(TOMB_ATTR_ANIMATIONS, "animations", INTS, OB_ON_MODEL) /* It had this many in its file. */ \
    /* Links count from the clip's own number. */ \
    X(TOMB_ATTR_RELATIVE_LINKS, "relative_links", INTS, OB_ON_MODEL) \
    /* This is what else its file holds, in words. */ \
    X(TOMB_ATTR_EXTRAS, "extras", TEXT, OB_ON_MODEL) \
    /* It is lit by its vertex colours. */ \
    X(TOMB_ATTR_SHADED, "shaded", INTS, OB_ON_MESH | OB_ON_MATERIAL) \
    /* This is its collision sphere's centre and radius, and the box of the vertices that had it. */ \
    X(TOMB_ATTR_SPHERE, "sphere", FLOATS, OB_ON_MESH) \
    X(TOMB_ATTR_SPHERE_BOX, "sphere_box", FLOATS, OB_ON_MESH) \
    /* It has no faces, but gives its node a sphere: the centre, and a point on the surface. */ \
    X(TOMB_ATTR_IS_SPHERE, "is_sphere", INTS, OB_ON_MESH) \
    X(TOMB_ATTR_IS_SKIN, "is_skin", INTS, OB_ON_MESH) /* It was its moveable's skinned mesh. */ \
    X(TOMB_ATTR_HIDDEN, "hidden", INTS, OB_ON_MESH) /* It is not drawn beside a skinned mesh. */ \
    /* A compiled level has it where its moveable has no mesh. */ \
    X(TOMB_ATTR_PLACEHOLDER, "placeholder", INTS, OB_ON_MESH) \
    X(TOMB_ATTR_SHARP, "sharp", INTS, OB_ON_MESH) /* The artist has marked edges as sharp. */ \
    X(TOMB_ATTR_BLEND_MODE, "blend_mode", INTS, OB_ON_MATERIAL) \
    X(TOMB_ATTR_TWO_SIDED, "two_sided", INTS, OB_ON_MATERIAL) \
    TOMB_CLIP_ATTRIBUTES(X) \
    /* wad2_contents.h explains these. */ \
    X(TOMB_ATTR_NOTES, "notes", TEXT, OB_ON_DOCUMENT) \
    X(TOMB_ATTR_SAVED, "saved", INTS, OB_ON_DOCUMENT) \
    X(TOMB_ATTR_SPRITES, "sprites", INTS, OB_ON_DOCUMENT) \
    X(TOMB_ATTR_SET_NAME, "animated_texture_name#", TEXT, OB_ON_DOCUMENT) \
    X(TOMB_ATTR_SET_SETTINGS, "animated_texture#", FLOATS, OB_ON_DOCUMENT) \
    X(TOMB_ATTR_SET_FRAMES, "animated_texture_frames#", FLOATS, OB_ON_DOCUMENT) \
    /* With this every mesh gets the sphere that fits it. */ \
    X(TOMB_OPT_FIT_SPHERES, "fit_spheres", INTS, OB_ON_OPTIONS) \
    /* This is the wad that they came from, if its companions are not those of `source`. */ \
    X(TOMB_OPT_FROM, "from", TEXT, OB_ON_OPTIONS) \
    X(TOMB_OPT_MODEL, "model", INTS, OB_ON_OPTIONS) /* This is the only one for a graph. */ \
    X(TOMB_OPT_SAMPLE, "sample", TEXT, OB_ON_OPTIONS) /* This is the file of a sound to add. */ \
    X(TOMB_OPT_NUMBER, "number", INTS, OB_ON_OPTIONS) /* This is that sound's number. */ \
    X(TOMB_STAT_ROOMS, "rooms", INTS, OB_ON_STATS) \
    X(TOMB_STAT_PAGES, "pages", INTS, OB_ON_STATS) \
    X(TOMB_STAT_OBJECT_TEXTURES, "object_textures", INTS, OB_ON_STATS) \
    X(TOMB_STAT_MOVEABLES, "moveables", INTS, OB_ON_STATS) \
    X(TOMB_STAT_STATICS, "statics", INTS, OB_ON_STATS) \
    X(TOMB_STAT_ANIMATIONS, "animations", INTS, OB_ON_STATS) \
    X(TOMB_STAT_STATE_CHANGES, "state_changes", INTS, OB_ON_STATS)
// clang-format on

TOMB_ATTRIBUTES(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs tomb_attributes(ObJob *job);
