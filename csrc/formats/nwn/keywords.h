/* Lists everything that a file can say, and where a compiled file keeps it. */
#pragma once

#include <math.h>

#include "formats/format.h"

/* These are the types of node, then the other kinds of block. */
typedef enum {
    NWN_DUMMY,
    NWN_TRIMESH,
    NWN_SKIN,
    NWN_DANGLY,
    NWN_ANIMMESH,
    NWN_AABB,
    NWN_LIGHT,
    NWN_EMITTER,
    NWN_REFERENCE,
    NWN_CAMERA,
    NWN_NODE_TYPES,
    NWN_MODEL = NWN_NODE_TYPES,
    NWN_CLIP,
    NWN_MATERIAL, /* This is no block, but marks a mesh's keywords that belong to its material. */
    NWN_SCOPES
} NwnType;

#define NWN_IN(type) (1U << NWN_##type)
#define NWN_IN_MESHES                                                                              \
    (NWN_IN(TRIMESH) | NWN_IN(SKIN) | NWN_IN(DANGLY) | NWN_IN(ANIMMESH) | NWN_IN(AABB))
#define NWN_IN_NODES ((1U << NWN_NODE_TYPES) - 1)

extern const char *const nwn_type_names[NWN_SCOPES];

typedef enum {
    NWN_SPECIAL, /* Code handles it by name. */
    NWN_BOOL,
    NWN_INT,
    NWN_FLOATS,
    NWN_WORD, /* The word stands on the keyword's own line. */
    NWN_ROWS,
    NWN_INT_ROWS,
    NWN_LINES, /* This and the two before it are lists. */
} NwnShape;

typedef struct {
    const char *name;
    uint32_t scopes;
    NwnShape shape;
    uint8_t width;
    uint16_t controller;       /* This is its id, if it can be keyed. */
    uint16_t other_controller; /* This is nwnmdlcomp's id, where that differs. */
    uint16_t at, size;         /* These locate it in a compiled header. */
    uint16_t bit;              /* A flag is this bit of the word there. */
    float fallback;
    const char *attribute; /* This is its name in the document, where that differs. */
    const char *alias;
} NwnKeyword;

/* These are the keywords that code names. Those from NWN_FIRST_SETTING on are plain attributes. */
typedef enum {
    NWN_NODE,
    NWN_PARENT,
    NWN_POSITION,
    NWN_ORIENTATION,
    NWN_SCALE,
    NWN_VERTS,
    NWN_FACES,
    NWN_TVERTS,
    NWN_TVERTS1,
    NWN_TVERTS2,
    NWN_TVERTS3,
    NWN_TEXINDICES1,
    NWN_TEXINDICES2,
    NWN_TEXINDICES3,
    NWN_NORMALS,
    NWN_TANGENTS,
    NWN_COLORS,
    NWN_MIRRORLIST,
    NWN_WEIGHTS,
    NWN_CONSTRAINTS,
    NWN_TREE,
    NWN_ANIMVERTS,
    NWN_ANIMTVERTS,
    NWN_BITMAP,
    NWN_DETONATE,
    NWN_UNKNOWN_CONTROLLER,
    NWN_NEWMODEL,
    NWN_SUPERMODEL,
    NWN_BEGIN_GEOMETRY,
    NWN_END_GEOMETRY,
    NWN_BEGIN_WALKMESH,
    NWN_END_WALKMESH,
    NWN_NEWANIM,
    NWN_DONEMODEL,
    NWN_LENGTH,
    NWN_EVENT,
    NWN_FIRST_SETTING,
    NWN_CLASSIFICATION = NWN_FIRST_SETTING,
    NWN_IGNOREFOG,
    NWN_ANIMATION_SCALE,
    NWN_ANIMROOT,
    NWN_RENDERHINT,
    NWN_MATERIALNAME,
    NWN_SAMPLEPERIOD,
    NWN_TEXTURENAMES,
    NWN_P2P_SEL,
    NWN_TRANSTIME,
} NwnName;

enum { NWN_UV_SETS = 4, NWN_MOST_WEIGHTS = 4, NWN_MOST_BONES = 64, NWN_LOOSEST = 255 };
/* Before the Enhanced Edition, a skin had at most so many bones. */
enum { NWN_OLD_MOST_BONES = 17 };
/* Every version of the game draws the first number in a mesh, and only the latest the second. */
enum { NWN_OLD_MOST_TRIANGLES = 10922, NWN_MOST_TRIANGLES = 21845 };
enum { NWN_LONGEST_NAME = 31, NWN_LONGEST_FILE_NAME = 16 };

/* These are the columns of `faces`, after its three vertices. */
enum { NWN_FACE_SMOOTHING = 3, NWN_FACE_TEXELS = 4, NWN_FACE_SURFACE = 7, NWN_FACE_WIDTH = 8 };

extern const NwnKeyword nwn_keywords[];
extern const size_t nwn_keyword_count;

#define NWN_EACH_SETTING(keyword)                                                                  \
    for (const NwnKeyword *(keyword) = &nwn_keywords[NWN_FIRST_SETTING];                           \
         (keyword) < nwn_keywords + nwn_keyword_count; (keyword)++)

static inline bool nwn_applies(const NwnKeyword *keyword, NwnType type) {
    return keyword->scopes >> type & 1;
}

static inline bool nwn_is_mesh(NwnType type) {
    return NWN_IN_MESHES >> type & 1;
}

static inline const char *nwn_attribute_name(const NwnKeyword *keyword) {
    return keyword->attribute ? keyword->attribute : keyword->name;
}

static inline bool nwn_is_uniform(const float *scale) {
    return fabsf(scale[1] - scale[0]) + fabsf(scale[2] - scale[0]) <= 1e-4F * fabsf(scale[0]);
}

/* Returns the keyword that a word spells, or NULL if none of `scopes` has it. */
const NwnKeyword *nwn_find_keyword(ObBytes word, uint32_t scopes);
const NwnKeyword *nwn_keyword_named(const char *name, NwnType type);
const NwnKeyword *nwn_find_controller(const char *name);

/* Returns the type of node that a word names. A word that names none is a dummy. */
NwnType nwn_type_named(const char *word);

float nwn_fallback(const NwnKeyword *keyword, NwnType type);

ObSettings nwn_settings(ObJob *job);
