/* Defines a part's values as its file has them, in either encoding. Rotations are conjugated, v
 * runs downward, and bones go by their ids. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

typedef enum {
    CAL_SKELETON,
    CAL_MESH,
    CAL_ANIMATION,
    CAL_MATERIAL,
    CAL_MORPH_ANIMATION,
    CAL_KIND_COUNT
} CalKind;

/* Each kind has this middle letter in its magic and its extension. */
#define CAL_LETTERS "SMARP"
/* A key with this translation means the bone's own. */
#define CAL_AT_REST 1e10F

enum { CAL_USUAL_VERSION = 700, CAL_USUAL_XML_VERSION = 1000, CAL_MOST_UV_SETS = 8 };

typedef struct {
    int32_t xml, version;
    int32_t lit;    /* Bones have lights, and vertices have colours. */
    int32_t morphs; /* A submesh holds its morphs. */
    /* The morphs are counted and are relative to the vertices, and their tracks go by id. */
    int32_t offsets;
    int32_t packed, flags;
} CalLayout;

typedef struct {
    float translation[3], rotation[4];
} CalTransform;

typedef struct {
    CalTransform local, space;
    int32_t parent, light;
    float light_colour[3];
    ObInts children;
} CalBone;

typedef struct {
    int32_t bone;
    float weight;
} CalInfluence;

typedef struct {
    float position[3], normal[3], colour[3], mass;
    /* These are the vertex that it merges into, and the faces that go with it. */
    int32_t collapse[2];
    float *uvs;
    OB_ARRAY(CalInfluence) influences;
} CalVertex;

typedef struct {
    int32_t ends[2];
    float stiffness, length;
} CalSpring;

/* This is one vertex of a morph. Its values are absolute in every layout. */
typedef struct {
    int32_t vertex;
    float position[3], normal[3];
    float *uvs;
} CalBlend;

typedef struct {
    const char *name;
    OB_ARRAY(CalBlend) blends;
} CalMorph;

typedef struct {
    int32_t material, lod_steps;
    size_t uv_sets;
    OB_ARRAY(CalVertex) vertices;
    OB_ARRAY(CalSpring) springs;
    OB_ARRAY(CalMorph) morphs;
    ObInts corners;
} CalSubmesh;

typedef struct {
    float time;
    CalTransform transform;
    float weight;
} CalKey;

typedef OB_ARRAY(CalKey) CalKeys;

/* A piece is a bone, a submesh or a track. It keeps its bytes while its values stay the same. */
typedef struct {
    /* This is its index. A track has its bone here, or its morph if that has no name. */
    int32_t id;
    const char *name; /* This names a bone, or a track's morph. */
    ObBytes source;
    CalBone bone;
    CalSubmesh submesh;
    CalKeys keys;
    int32_t mesh;     /* A morph that goes by id is of this mesh. */
    ObInts submeshes; /* Such a morph is of these submeshes. */
} CalPiece;

typedef struct {
    const char *file, *type;
} CalMap;

typedef struct {
    CalKind kind;
    CalLayout layout;
    const char *file;
    ObBytes stored; /* These are the file's bytes. */
    ObBytes bytes;  /* These are the same, but XML is plain UTF-8. */
    int32_t origin; /* This is its index among the base's parts, or OB_NONE. */
    bool is_target; /* It is a mesh that is a shape of the mesh before it. */
    OB_ARRAY(CalPiece) pieces;
    float ambient[3]; /* This is the light of a skeleton's scene. */
    float duration;
    uint8_t colours[3][4]; /* A material has an ambient, a diffuse and a specular colour. */
    float shininess;
    OB_ARRAY(CalMap) maps;
    ObCulprit culprit; /* This is the mesh or clip that a part to be written was made from. */
} CalPart;

typedef OB_ARRAY(CalPart) CalParts;

static inline bool cal_is_imvu(int32_t version) {
    return version >= 911 && version <= 919;
}

static inline bool cal_has_packing_word(CalLayout layout) {
    return layout.version == 919 || layout.version >= 1300;
}

static inline bool cal_has_flags(CalLayout layout) {
    return layout.version == 1200 || layout.version > 1300 ||
           (layout.version == 1300 && layout.lit);
}

static inline bool cal_is_quantised(CalLayout layout) {
    return layout.version == 1200 && (layout.flags & 1);
}

static inline bool cal_share_a_submesh(ObInts a, ObInts b) {
    for (size_t i = 0; i < a.count * b.count; i++) {
        if (a.at[i / b.count] == b.at[i % b.count]) {
            return true;
        }
    }
    return false;
}

/* Returns what a file of that version holds. `early` chooses the first of the two layouts of
 * 1300. */
CalLayout cal_layout(bool xml, int32_t version, bool early);

bool cal_is_binary(ObBytes bytes);
bool cal_is_xml(ObBytes bytes);
void cal_read_binary(ObJob *job, CalPart *part);
void cal_read_xml(ObJob *job, CalPart *part);
CalPart cal_read_part(ObJob *job, const char *file, ObBytes bytes);

/* Reads a CalPart that has only its file and its bytes, as work for ob_attempt. */
void cal_read_in_place(ObJob *job, void *data);

/* These write a file bit by bit. Its head is all that comes before the pieces. */
void cal_put_binary_head(ObBuffer *out, const CalPart *part, size_t count);
void cal_put_binary_piece(ObBuffer *out, const CalPart *part, const CalPiece *piece);
void cal_put_xml_head(ObBuffer *out, const CalPart *part, size_t count);
void cal_put_xml_piece(ObBuffer *out, const CalPart *part, const CalPiece *piece);
void cal_put_xml_tail(ObBuffer *out, const CalPart *part);

/* Encodes a part, and reuses the base's bytes for the pieces that did not change. `read` is the
 * base's file, and `was` is what the base's own values come to. Both are NULL without a base. */
ObBytes cal_encode(ObJob *job, const CalPart *now, const CalPart *was, const CalPart *read);

void cal_take_packed(ObCursor *cursor, int32_t version, CalPiece *track);
void cal_put_packed(ObBuffer *out, const CalPart *part, const CalPiece *track);
void cal_take_quantised(ObCursor *cursor, float duration, CalPiece *track);
void cal_put_quantised(ObBuffer *out, float duration, const CalPiece *track);

/* Adds the vertex's position and normal to a blend's, times `sign`. */
void cal_add_vertex(const CalSubmesh *submesh, float sign, CalBlend *blend);

/* Returns one of a morph's blends as a file of that layout stores it. */
CalBlend cal_stored_blend(ObJob *job, CalLayout layout, const CalSubmesh *submesh,
                          const CalMorph *morph, size_t index);

/* Returns the submesh with all of a morph applied, and no morphs. */
CalSubmesh cal_morphed(ObJob *job, const CalSubmesh *submesh, const CalMorph *morph);
