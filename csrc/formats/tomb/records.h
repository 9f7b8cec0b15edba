/* Defines a wad as all the formats hold it. Readers fill one, and writers encode one.
 * Axes, signs and corner order are those of a .wad. */
#pragma once

#include "formats/tomb/animation_records.h"

typedef struct {
    int32_t count;
    int32_t vertices[4];
    float uvs[4][2]; /* These are in pixels from the top left. */
    int32_t image;   /* It may be OB_NONE. */
    int32_t blend, shine;
    bool two_sided;
    float area[2][2]; /* The editor packs this rectangle of the image whole, unless it is zeros. */
    TombSource source;
    bool remapped;   /* Its image or UVs are not the source's. */
    bool is_clamped; /* Its UVs came from a wad, where they don't repeat the image. */
} TombFace;

/* The engines take so many meshes a moveable, and the classic ones so many vertices a mesh. */
enum { TOMB_MOST_MESHES = 32, TOMB_MOST_VERTICES = 255, TOMB_WEIGHTS = 4 };

/* These are the bones that one vertex follows. */
typedef struct {
    int32_t bone;
    float weight;
} TombWeight;

typedef struct TombMesh {
    const char *name;
    float centre[3], radius;
    ObFloats positions;
    ObFloats normals, colours; /* Each has three numbers a vertex, or none. */
    bool shaded;               /* It is lit by its colours. */
    bool hidden;
    bool is_placeholder;          /* A compiled level has it where its moveable has no mesh. */
    ObInts effects;               /* Each vertex has a glow and a move, or none has. */
    OB_ARRAY(TombWeight) weights; /* Each vertex has TOMB_WEIGHTS, or none has any. */
    OB_ARRAY(TombFace) faces;
    /* These two are set in a mesh that was made from a document, if a wad had it before. */
    const struct TombMesh *original;
    ObInts vertex_origins;
    ObCulprit culprit; /* A writer's error blames this, since `name` may be NULL. */
    TombSource source;
} TombMesh;

typedef struct {
    const char *name;
    int32_t operation, parent;
    float offset[3];
    TombMesh mesh;
    int32_t mesh_number; /* This is the number that a .wad2 gave its mesh. */
    TombSource source;
} TombBone;

typedef struct {
    float position[3], radius, intensity;
} TombLight;

/* These are the settings that only a .wad2 has for a static. Each is OB_NONE if it has none. */
typedef struct {
    int32_t shatter, shatter_sound, ambient_light;
    OB_ARRAY(TombLight) lights;
} TombStaticSettings;

typedef struct TombObject TombObject;

/* An object is a moveable, or a static, which has one bone. */
struct TombObject {
    int32_t slot;
    bool is_static;
    OB_ARRAY(TombBone) bones;
    OB_ARRAY(TombAnimation) animations;
    const TombMesh *skin; /* TombEngine draws this over all the bones. It may be NULL. */
    TombBox visibility, collision;
    int32_t flags;
    TombStaticSettings settings;
    TombSource source;
    bool same_tree;
    const TombObject *before;
    const TombObject *original; /* It was made from this one, which may be of another file. */
};

typedef OB_ARRAY(TombObject) TombObjects;

typedef struct {
    int32_t game;
    TombObjects objects;   /* Moveables come first, and then statics. */
    ObImages images;       /* Textures come first, and then sprites. */
    ObAttributes contents; /* These are the document's attributes, with numbers of `images`. */
    /* The remaining fields are set in a file that was read. */
    const ObFormat *format;
    ObFile file;
    ObImages stored_images;
    ObAttributes stored_contents;
    ObFiles companions;
    ObAttributes stats; /* These are a compiled level's own numbers, for the summary. */
    ObTexts extras;     /* These say what else it holds, for the report of a conversion. */
    ObBytes body;       /* This is a .wad2's chunks, an .anim's text, or what follows a .wad. */
    ObBytes sections[TOMB_SECTIONS];
    TombObject unowned; /* These are a .wad's animations before the first moveable's. */
} TombWad;

/* Returns the name of the object that a reader is at, for its warnings. */
const char *tomb_being_read(const ObJob *job);

/* The first of these adds a face, or warns that it is left out. The second warns of faces with no
 * texture. `offset` is the byte of the file that a warning names. */
void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset);
void tomb_report_untextured(ObJob *job, const TombMesh *mesh, size_t offset);

/* Returns the index of a face's corner in the other winding. */
static inline int32_t tomb_other_winding(int32_t corner, int32_t count) {
    return (count - corner) % count;
}

/* Returns whether each of so many images is on a face of the objects. */
bool *tomb_used_images(ObJob *job, TombObjects objects, size_t count);

/* Computes the weights that TombEngine goes by. A vertex without any follows `usual`. */
void tomb_played_weights(const TombWeight *stored, size_t bones, int32_t usual, TombWeight *played);

/* Adds a weight to those of one vertex, of which the heaviest stay. */
void tomb_add_weight(TombWeight *weights, TombWeight added);
void tomb_normalise_weights(TombWeight *weights);

/* Adds a copy of a vertex with all its values to a mesh whose arrays were made by OB_PUSH. */
void tomb_copy_vertex(ObJob *job, const TombMesh *from, size_t vertex, TombMesh *to);

/* Returns the mesh with only those vertices, in that order. Its faces are the caller's to set. */
TombMesh tomb_pick_vertices(ObJob *job, const TombMesh *mesh, ObInts picks);

/* Gives each bone its parent, by following the bones' push and pop operations. */
void tomb_follow_operations(ObJob *job, TombObject *object);

/* Gives each bone its operation from the parents. The bones must be in depth-first order. */
void tomb_find_operations(ObJob *job, TombObject *object);

/* Makes an image's magenta pixels see-through. */
void tomb_key_magenta(ObImage *image);

/* Warns that a linked image's own pixels are written, for each that is used. */
void tomb_report_links(ObJob *job, const bool *used, ObImages images);

void tomb_note_extra(ObJob *job, TombWad *wad, const char *what);

/* Adds a moveable with no meshes, to hold the one animation of an .anim or a .trw. */
void tomb_add_standalone_animation(ObJob *job, TombWad *wad, TombAnimation animation);
