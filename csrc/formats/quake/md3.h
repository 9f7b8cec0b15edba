/* Describes the layout of an MD3 file, for its reader and its writer.
 *
 * In the document a file is one mesh, each surface is a material, and each tag is a node. Further
 * skins are further materials with the same attribute `surface`. A Quake III player is one model of
 * three such meshes. */
#pragma once

#include "base/vectors.h"
#include "formats/quake/md3_animations.h"
#include "formats/quake/timeline.h"

typedef enum { MD3_TRIANGLES, MD3_SHADERS, MD3_UVS, MD3_VERTICES, MD3_SECTIONS } Md3Section;
typedef enum { MD3_LOWER, MD3_UPPER, MD3_HEAD, MD3_PARTS } Md3PartKind;

enum {
    MD3_VERSION = 15,
    MD3_NAME_SIZE = 64,
    MD3_SHADER_SIZE = 68,
    MD3_STEPS = 64, /* A unit has so many. */
    MD3_MOST_SKINS = 32,
};

typedef struct {
    char magic[4];
    int32_t version;
    char name[MD3_NAME_SIZE];
    int32_t flags, frame_count, tag_count, surface_count, skin_count;
    int32_t frames_at, tags_at, surfaces_at, end;
} Md3Header;

typedef struct {
    float low[3], high[3], origin[3], radius;
    char name[16];
} Md3Frame;

typedef struct {
    char name[MD3_NAME_SIZE];
    float origin[3], axes[3][3];
} Md3Tag;

typedef struct {
    char magic[4];
    char name[MD3_NAME_SIZE];
    int32_t flags, frame_count, shader_count, vertex_count, triangle_count;
    int32_t offsets[MD3_SECTIONS]; /* These and `end` count from the surface's start. */
    int32_t end;
} Md3SurfaceHeader;

typedef struct {
    int16_t position[3];
    uint8_t polar, azimuth; /* These are 256ths of a turn. */
} Md3Vertex;

_Static_assert(sizeof(Md3Header) == 108 && sizeof(Md3Frame) == 56 && sizeof(Md3Tag) == 112 &&
                   sizeof(Md3SurfaceHeader) == 108 && sizeof(Md3Vertex) == 8,
               "records are copied as they are stored");

typedef struct {
    Md3SurfaceHeader header;
    ObBytes sections[MD3_SECTIONS];
    const char *name;
    size_t at;           /* It starts at this byte of its file. */
    size_t first_vertex; /* This is the number of its first among the mesh's. */
    ObTexts textures;    /* It has one for each skin. */
} Md3Surface;

typedef struct {
    Md3Header header;
    ObBytes bytes, frames, tags;
    OB_ARRAY(Md3Surface) surfaces;
    size_t vertex_count;
    size_t first_surface; /* This is the number of its first among the model's. */
    ObInts tag_nodes;     /* The tag by which a player's part hangs on another has no node. */
    ObFiles skins;        /* Each of the model's skins has a file here, whose name may be NULL. */
} Md3File;

typedef struct {
    Md3File parts[MD3_PARTS];
    size_t part_count; /* Only a player has three. */
    Md3Animations animations;
    bool has_icon; /* His default skin has one. */
} Md3Encoding;

/* These are the stems of a player's files, and the tags by which each part hangs on the last. */
extern const char *const md3_part_names[MD3_PARTS];
extern const char *const md3_joint_names[MD3_PARTS];

/* Returns which of a player's parts a file of that name is, or OB_NONE. */
int32_t md3_part_named(ObJob *job, const char *file_name);

/* Finds a file's records, and checks that they lie within it. */
Md3File md3_parse(ObJob *job, ObBytes bytes);

/* Returns a file of these records. Where all counts are those of `base`, it has that one's layout.
 */
ObBytes md3_encode(ObJob *job, Md3File file, const Md3File *base);

static inline Md3Vertex md3_vertex(const Md3Surface *surface, size_t frame, size_t index) {
    Md3Vertex vertex;
    size_t number = frame * (size_t)surface->header.vertex_count + index;
    memcpy(&vertex, surface->sections[MD3_VERTICES].at + number * sizeof vertex, sizeof vertex);
    return vertex;
}

static inline Md3Tag md3_tag(const Md3File *file, size_t frame, size_t index) {
    Md3Tag tag;
    memcpy(&tag, file->tags.at + (frame * (size_t)file->header.tag_count + index) * sizeof tag,
           sizeof tag);
    return tag;
}

/* Computes the document's UV of a vertex. */
void md3_uv(const Md3Surface *surface, size_t index, float *uv);

ObTexts md3_needs(ObJob *job, ObFile file, bool is_companion);
void md3_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
ObBytes md3_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
void md3_check(ObChecker *checker);

/* Returns the model without a player's own rates, which no other file of the game holds. */
ObModel md3_at_games_rate(ObJob *job, const ObModel *model);

/* This is one file that is to be written. */
typedef struct {
    const char *name;
    ObModel model; /* It has only this file's meshes. */
    QuakeTimeline timeline;
    int32_t joint; /* The file's space is that of this node, unless it is OB_NONE. */
    ObInts tags;   /* These are nodes. A part's own joint is among them. */
    vec3 offset;   /* Without a joint, everything moves by this. */
    bool is_of_player;
    ObTexts endings; /* md3_skins.h explains these. */
    /* This is the file that was read, and its mesh. Both are NULL for a converted model. */
    const Md3File *earlier;
    const ObMesh *earlier_mesh;
    const Md3File *base; /* This is the same file, unless no bytes may be reused. */
} Md3Part;
