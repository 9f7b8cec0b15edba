/* Describes the compiled encoding. Offsets count from the start of a header. */
#pragma once

#include "formats/nwn/body_parts.h"

enum {
    NWN_FILE_HEADER_SIZE = 12,
    NWN_NO_RAW = -1,

    /* These belong to a model or a clip. */
    NWN_NAME_AT = 0x08,
    NWN_NAME_SIZE = 64,
    NWN_ROOT_AT = 0x48,
    NWN_NODE_COUNT_AT = 0x4C,
    NWN_KIND_AT = 0x6C,
    NWN_CLASSIFICATION_AT = 0x72,
    NWN_FOG_AT = 0x73,
    NWN_CLIPS_AT = 0x78,
    NWN_BOUNDS_AT = 0x88,
    NWN_RADIUS_AT = 0xA0,
    NWN_SUPERMODEL_AT = 0xA8,
    NWN_EVENTS_AT = 0xB8,
    NWN_EVENT_SIZE = 36,

    /* These belong to a node. */
    NWN_PART_AT = 0x1C,
    NWN_NODE_NAME_AT = 0x20,
    NWN_NODE_NAME_SIZE = 32,
    NWN_CHILDREN_AT = 0x48,
    NWN_KEYS_AT = 0x54,
    NWN_KEY_DATA_AT = 0x60,
    NWN_FLAGS_AT = 0x6C,
    NWN_BEZIER_COLUMNS = 0x10,
    NWN_NO_COLUMNS = 0xFF, /* A bare `detonate` line has this. */
    NWN_FLARE_TEXTURES_AT = 0xA4,

    /* These belong to a mesh. */
    NWN_MESH_BOUNDS_AT = 0x84,
    NWN_RENDERHINT_AT = 0xE4,
    NWN_INDEX_COUNTS_AT = 0x204,
    NWN_INDEX_OFFSETS_AT = 0x210,
    NWN_MODE_AT = 0x224,
    NWN_TRIANGLES_MODE = 3,
    NWN_VERTEX_COUNT_AT = 0x230,
    NWN_TREE_AT = 0x270,
    NWN_BONES_AT = 0x2B0,
    NWN_OLD_BONES = 18,
    NWN_LARGEST_HEADER = NWN_BONES_AT + 2 * NWN_MOST_BONES,
};

typedef struct {
    uint32_t flags, size;
} NwnLayout;

extern const NwnLayout nwn_layouts[NWN_MATERIAL];

/* A compiled file stores each of these words as its index here. */
extern const char *const nwn_render_hints[4];
extern const char *const nwn_classifications[9];

typedef struct {
    uint32_t id;
    uint16_t rows, first_time, first_value;
    uint8_t columns, padding;
} NwnKey;

typedef struct {
    float plane[4];
    uint32_t surface;
    int16_t neighbours[3];
    uint16_t vertices[3];
} NwnFace;

_Static_assert(sizeof(NwnKey) == 12 && sizeof(NwnFace) == 32, "they are copied as they are stored");

static inline uint32_t nwn_controller_id(const NwnKeyword *keyword, bool other_ids) {
    return other_ids && keyword->other_controller ? keyword->other_controller : keyword->controller;
}

/* Returns whether all of a node's header has a meaning. In a clip only an animmesh's means more
 * than a dummy's. */
static inline bool nwn_has_whole_header(NwnType type, bool in_clip) {
    return !in_clip || type == NWN_ANIMMESH;
}

typedef struct {
    ObJob *job;
    ObBytes model, raw;
    bool other_ids; /* The file was compiled by nwnmdlcomp. */
} NwnSections;

NwnSections nwn_sections(ObJob *job, ObBytes file);

/* Returns `count` items at an offset of the model section. */
ObBytes nwn_slice(const NwnSections *file, uint32_t offset, uint32_t count, size_t size,
                  const char *what);

/* Returns the items of the array whose offset and count stand at `field`. */
ObBytes nwn_array(const NwnSections *file, const uint8_t *field, size_t size, const char *what);

typedef enum {
    NWN_S_FACES,
    NWN_S_POSITIONS,
    NWN_S_UVS,
    NWN_S_NORMALS = NWN_S_UVS + NWN_UV_SETS,
    NWN_S_COLOURS,
    NWN_S_TANGENTS,
    NWN_S_SIGNS,
    NWN_S_CONSTRAINTS,
    NWN_S_ANIMVERTS,
    NWN_S_ANIMTVERTS,
    NWN_S_WEIGHTS,
    NWN_S_SLOTS,
    NWN_S_SLOT_TABLE,
    NWN_S_BIND_ROTATIONS,
    NWN_S_BIND_OFFSETS,
    NWN_S_BONE_CONSTANTS,
    NWN_STREAMS
} NwnStream;

/* This says how a mesh's header points at a stream. */
typedef struct {
    const char *what;
    uint32_t scopes;
    uint16_t at;
    uint16_t count_at; /* It is 0 in the raw section, which has an item for each vertex. */
    uint8_t size;
    bool per_vertex; /* The count is of sets, each with an item for every vertex. */
    bool has_capacity;
} NwnStreamLayout;

extern const NwnStreamLayout nwn_stream_layouts[NWN_STREAMS];

typedef struct {
    size_t vertex_count;
    ObBytes of[NWN_STREAMS];
    ObBytes
        indices; /* The game draws these triangles, and has the faces for shadows and walking. */
} NwnStreams;

NwnStreams nwn_streams(const NwnSections *file, const uint8_t *header, NwnType type);

/* Returns the three vertices of each of those faces. */
ObInts nwn_corners_of(ObJob *job, ObBytes faces);

bool nwn_is_compiled(ObBytes bytes);
NwnFile nwn_decompile(ObJob *job, ObBytes bytes);
const char *nwn_compiled_name(ObJob *job, ObBytes bytes);
const char *nwn_compiled_supermodel(ObJob *job, ObBytes bytes);

/* Adds a statement with rows of `width` stored floats, if there are any. */
void nwn_add_floats(const NwnSections *file, NwnBlock *block, const NwnKeyword *keyword,
                    ObBytes floats, size_t width);

/* These add a mesh's statements, and a skin's once all nodes are known. If those are not the nodes
 * that it was compiled for, its weights stay nameless. */
void nwn_decompile_mesh(const NwnSections *file, NwnBlock *node);
void nwn_decompile_skin(const NwnSections *file, NwnBlock *node, NwnBlocks nodes);

/* Returns the compiled file. `base` may be NULL, and `rest` has the matrix of each of the
 * document's nodes. Unless `renumbered` is set, the tree is the base's and keeps its part
 * numbers. */
ObBytes nwn_compile(ObJob *job, const NwnFile *file, const NwnFile *base, ObFloats rest,
                    NwnBodyPart part, bool renumbered);
