/* Defines a wad as all four formats hold it. Readers fill one, and writers encode one.
 *
 * Axes, signs and corner order are those of a .wad. Frames are ticks from their own animation's
 * start, and animations are numbered within their moveable. */
#pragma once

#include "base/buffer.h"
#include "formats/format.h"

enum { TOMB_TICKS = 30, TOMB_PAGE = 256, TOMB_SECTIONS = 12, TOMB_FARTHEST = 1000000000 };
enum { TOMB_TR4 = 4, TOMB_TRNG = 16, TOMB_ENGINE = 18 }; /* These are games. */
enum { TOMB_OPAQUE = 0, TOMB_ADDITIVE = 2 };             /* These are blend modes. */
/* These are the bits of a bone's operation. */
enum { TOMB_POP = 1, TOMB_PUSH = 2 };

/* The game stores a speed of 1, a normal's length, and the shade of black as these numbers. */
enum { TOMB_FIXED_ONE = 65536, TOMB_NORMAL_LENGTH = 16300, TOMB_DARKEST = 8191 };

typedef enum {
    TOMB_SET_POSITION = 1,
    TOMB_JUMP,
    TOMB_FREE_HANDS,
    TOMB_KILL,
    TOMB_SOUND, /* These three have a frame. The first two also have a number and a condition. */
    TOMB_EFFECT,
    TOMB_NO_BLEND,
} TombOperation;

/* This is a condition that only the packed form has. */
enum { TOMB_BOTH_BITS = 5 };

/* This is a part's encoding in the file being written. A changed part keeps from it what we don't
 * model. */
typedef struct {
    ObBytes bytes;
    bool changed;
} TombSource;

typedef struct {
    float low[3], high[3];
} TombBox;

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

typedef struct {
    float degrees[3];
    uint16_t words[2], word_count; /* These are as a .wad had them, if one did. */
} TombAngle;

typedef struct {
    float offset[3];
    TombBox box;
    OB_ARRAY(TombAngle) angles;
    TombSource source;
} TombKey;

typedef struct TombAnimation TombAnimation;

typedef struct {
    int32_t animation, frame;
    const TombAnimation *elsewhere; /* This is a target in another moveable, as it was read. */
} TombLink;

typedef struct {
    int32_t low, high;
    TombLink next;
    TombSource source;
} TombDispatch;

typedef struct {
    int32_t goal;
    OB_ARRAY(TombDispatch) dispatches;
    TombSource source;
} TombChange;

typedef struct {
    int32_t operation;
    int32_t operands[3];
    TombSource source;
} TombCommand;

enum { TOMB_SPEED, TOMB_ACCELERATION, TOMB_SIDE_SPEED, TOMB_SIDE_ACCELERATION, TOMB_MOTIONS };

struct TombAnimation {
    const char *name;
    int32_t rate, state;
    int32_t last_frame; /* It is below 0 in some animations of one frame. */
    TombLink next;
    double motion[TOMB_MOTIONS];
    OB_ARRAY(TombKey) keys;
    OB_ARRAY(TombChange) changes;
    OB_ARRAY(TombCommand) commands;
    TombSource source;
    const TombAnimation *before; /* This is the animation as it was read, if it has a source. */
    ObCulprit culprit;           /* A writer's error blames this, since `name` may be NULL. */
};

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

static inline bool tomb_is_kept(TombSource source) {
    return source.bytes.count > 0 && !source.changed;
}

static inline bool tomb_is_kept_as(TombSource now, TombSource before) {
    return tomb_is_kept(now) && now.bytes.at == before.bytes.at;
}

static inline bool tomb_same_link(TombLink a, TombLink b) {
    return a.animation == b.animation && a.frame == b.frame;
}

/* Returns whether an animation has the very keys that it was read with. */
bool tomb_keeps_keys(const TombAnimation *animation);

/* Writes the source of a part that is kept. Returns false if the part must be encoded. */
bool tomb_put_if_kept(ObBuffer *out, TombSource source);

/* Returns the last frame that a stored number means. Some editors wrote 65535 for an animation of
 * one frame. */
static inline int32_t tomb_last_frame(int32_t stored) {
    return stored == UINT16_MAX ? -1 : stored;
}

/* The first of these adds a face, or warns that it is left out. The second warns of faces with no
 * texture. `offset` is the byte of the file that a warning names. */
void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset);
void tomb_report_untextured(ObJob *job, const TombMesh *mesh, size_t offset);

static inline bool tomb_has_frame(int32_t operation) {
    return operation >= TOMB_SOUND && operation <= TOMB_NO_BLEND;
}

static inline bool tomb_has_condition(int32_t operation) {
    return operation == TOMB_SOUND || operation == TOMB_EFFECT;
}

/* Returns the nearest whole number within the bounds. */
int32_t tomb_round(double value, int32_t least, int32_t most);

/* These two convert from a .wad's axes to the document's, or back. */
void tomb_swap_axes(const float *from, float *to);
TombBox tomb_swapped_box(TombBox box);
TombBox tomb_box_around(ObFloats positions);

/* Returns the number as a float, but fails for one that our readers would take for damage. */
float tomb_in_reach(ObJob *job, double number);

/* These convert between a .wad's axes and those of a .wad2 or an .anim, which have Y up. They work
 * in either direction. */
void tomb_flip_point(float *point);
void tomb_flip_angles(float *degrees);

/* Computes the angles as a .wad2 or an .anim stores them: flipped, and from 0 to 360. */
void tomb_stored_angles(const TombAngle *angle, float *degrees);

/* Returns the index of a face's corner in the other winding. */
static inline int32_t tomb_other_winding(int32_t corner, int32_t count) {
    return (count - corner) % count;
}

/* Moves a sound's or effect's condition out of the top bits of its number, or into them. */
void tomb_unpack_condition(TombCommand *command);
void tomb_pack_condition(ObJob *job, TombCommand *command);

/* These convert and compare speeds as a .wad2 and an .anim have them, at the start and at the
 * end. */
void tomb_set_velocities(TombAnimation *animation, const float *velocities);
void tomb_get_velocities(const TombAnimation *animation, float *velocities);
bool tomb_keeps_velocities(const TombAnimation *animation);

/* Gives each bone its parent, by following the bones' push and pop operations. */
void tomb_follow_operations(ObJob *job, TombObject *object);

/* Gives each bone its operation from the parents. The bones must be in depth-first order. */
void tomb_find_operations(ObJob *job, TombObject *object);

/* Makes an image's magenta pixels see-through. */
void tomb_key_magenta(ObImage *image);

void tomb_note_extra(ObJob *job, TombWad *wad, const char *what);

/* Adds a moveable with no meshes, to hold the one animation of an .anim or a .trw. */
void tomb_add_standalone_animation(ObJob *job, TombWad *wad, TombAnimation animation);
