/* These are the attributes and options that only Cal3D's formats know. */
#pragma once

#include "model/common_attributes.h"

enum { CAL_FILED_PARTS = OB_ON_MODEL | OB_ON_MESH | OB_ON_MATERIAL | OB_ON_CLIP };

// clang-format off
#define CAL_ATTRIBUTES(X) \
    /* This is the file that the part came from. */ \
    X(CAL_ATTR_FILE, "file", TEXT, CAL_FILED_PARTS) \
    /* It has that file's origin, then its CalLayout. */ \
    X(CAL_ATTR_LAYOUT, "layout", INTS, CAL_FILED_PARTS) \
    /* These two say the same of a clip's morph tracks. */ \
    X(CAL_ATTR_MORPH_FILE, "morph file", TEXT, OB_ON_CLIP) \
    X(CAL_ATTR_MORPH_LAYOUT, "morph layout", INTS, OB_ON_CLIP) \
    /* These two say the same of each morph target. */ \
    X(CAL_ATTR_TARGET_FILE, "target * file", TEXT, OB_ON_MESH) \
    X(CAL_ATTR_TARGET_LAYOUT, "target * layout", INTS, OB_ON_MESH) \
    X(CAL_ATTR_CONFIG, "config", BYTES, OB_ON_MODEL) /* This is the .cfg as it was read. */ \
    X(CAL_ATTR_SCENE_LIGHT, "scene_light", FLOATS, OB_ON_MODEL) \
    X(CAL_ATTR_BONE_LIGHT, "bone_light", FLOATS, OB_ON_NODE) \
    X(CAL_ATTR_STORED, "stored", BYTES, OB_ON_NODE) /* This is the CalBone as it was read. */ \
    /* This is the material's number in the files. */ \
    X(CAL_ATTR_THREAD, "thread", INTS, OB_ON_MESH | OB_ON_MATERIAL) \
    X(CAL_ATTR_MASSES, "masses", BYTES, OB_ON_MESH) \
    X(CAL_ATTR_SPRINGS, "springs", BYTES, OB_ON_MESH) \
    X(CAL_ATTR_LOD_STEPS, "lod_steps", INTS, OB_ON_MESH) \
    X(CAL_ATTR_COLLAPSES, "collapses", BYTES, OB_ON_MESH) \
    X(CAL_ATTR_LOD_CORNERS, "lod_corners", BYTES, OB_ON_MESH) \
    /* These are as they were read, one a vertex. */ \
    X(CAL_ATTR_NORMALS, "normals", BYTES, OB_ON_MESH) \
    X(CAL_ATTR_UVS, "uvs #", BYTES, OB_ON_MESH) /* Each UV set is kept in the same way. */ \
    X(CAL_ATTR_AMBIENT_COLOUR, "ambient_colour", FLOATS, OB_ON_MATERIAL) \
    X(CAL_ATTR_DIFFUSE_COLOUR, "diffuse_colour", FLOATS, OB_ON_MATERIAL) \
    X(CAL_ATTR_SPECULAR_COLOUR, "specular_colour", FLOATS, OB_ON_MATERIAL) \
    X(CAL_ATTR_SPECULAR_POWER, "specular_power", FLOATS, OB_ON_MATERIAL) \
    X(CAL_ATTR_ALPHAS, "alphas", INTS, OB_ON_MATERIAL) /* These belong to those three colours. */ \
    X(CAL_ATTR_FOLDER, "folder", TEXT, OB_ON_MATERIAL) /* Its maps are relative to this. */ \
    X(CAL_ATTR_MAP, "map #", TEXT, OB_ON_MATERIAL) \
    X(CAL_ATTR_MAP_TYPE, "map type #", TEXT, OB_ON_MATERIAL) \
    X(CAL_OPT_VERSION, "version", INTS, OB_ON_OPTIONS) /* With 0 each file keeps its own. */ \
    /* A new .cfg notes this unit, and not the document's. */ \
    X(CAL_OPT_UNIT, "noted_unit", FLOATS, OB_ON_OPTIONS) \
    /* A vertex may have this many, or any number if it is 0. */ \
    X(CAL_OPT_MOST_WEIGHTS, "most_weights", INTS, OB_ON_OPTIONS)
// clang-format on

CAL_ATTRIBUTES(OB_DEFINE_NAME)

/* Implements ObFormat.attributes. */
ObAttributeSpecs cal_attributes(ObJob *job);

/* These two attributes note the file that something came from. */
typedef struct {
    ObTextName file;
    ObIntsName layout;
} CalFileNote;

#define CAL_OWN_FILE ((CalFileNote){CAL_ATTR_FILE, CAL_ATTR_LAYOUT})
#define CAL_MORPH_FILE ((CalFileNote){CAL_ATTR_MORPH_FILE, CAL_ATTR_MORPH_LAYOUT})

/* Returns the attributes that note the file of a mesh's morph target. */
CalFileNote cal_target_file(ObJob *job, const char *target);

/* These are a material's ambient, diffuse and specular colour, in the order of its file. */
extern const ObFloatsName *const cal_colour_names[3];
