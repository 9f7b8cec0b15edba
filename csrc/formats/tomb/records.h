/* Defines a wad as all four formats hold it. Readers fill one, and writers encode one.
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
    TombSource source;
    bool remapped; /* Its image or UVs are not the source's. */
} TombFace;

typedef struct {
    const char *name;
    float centre[3], radius;
    ObFloats positions;
    ObFloats normals, colours; /* Each has three numbers a vertex, or none. */
    bool shaded;               /* It is lit by its colours. */
    OB_ARRAY(TombFace) faces;
    ObInts vertex_origins; /* Only a changed mesh has these. */
    ObCulprit culprit;     /* A writer's error blames this, since `name` may be NULL. */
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

typedef struct TombObject TombObject;

/* An object is a moveable, or a static, which has one bone. */
struct TombObject {
    int32_t slot;
    bool is_static;
    OB_ARRAY(TombBone) bones;
    OB_ARRAY(TombAnimation) animations;
    TombBox visibility, collision;
    int32_t flags;
    TombSource source;
    bool same_tree;
    const TombObject *before;
};

typedef OB_ARRAY(TombObject) TombObjects;

typedef struct {
    int32_t game;
    TombObjects objects; /* Moveables come first, and then statics. */
    ObImages images;
    /* The remaining fields are set in a file that was read. */
    const ObFormat *format;
    ObFile file;
    ObImages stored_images;
    ObFiles companions;
    ObTexts extras; /* These say what else it holds, for the report of a conversion. */
    ObBytes body;   /* This is a .wad2's chunks, an .anim's text, or what follows a .wad. */
    ObBytes sections[TOMB_SECTIONS];
    TombObject unowned; /* These are a .wad's animations before the first moveable's. */
} TombWad;

/* The first of these adds a face, or warns that it is left out. The second warns of faces with no
 * texture. `offset` is the byte of the file that a warning names. */
void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset);
void tomb_report_untextured(ObJob *job, const TombMesh *mesh, size_t offset);

/* Returns the index of a face's corner in the other winding. */
static inline int32_t tomb_other_winding(int32_t corner, int32_t count) {
    return (count - corner) % count;
}

/* Gives each bone its parent, by following the bones' push and pop operations. */
void tomb_follow_operations(ObJob *job, TombObject *object);

/* Gives each bone its operation from the parents. The bones must be in depth-first order. */
void tomb_find_operations(ObJob *job, TombObject *object);

/* Makes an image's magenta pixels see-through. */
void tomb_key_magenta(ObImage *image);

void tomb_note_extra(ObJob *job, TombWad *wad, const char *what);

/* Adds a moveable with no meshes, to hold the one animation of an .anim or a .trw. */
void tomb_add_standalone_animation(ObJob *job, TombWad *wad, TombAnimation animation);
