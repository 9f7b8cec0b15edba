/* A wad as all four formats hold it. Readers fill one, and writers encode one.
 *
 * Axes, signs and corner order are those of a .wad. Frames are ticks from their own animation's
 * start, and animations are numbered within their moveable. */
#pragma once

#include "base/buffer.h"
#include "formats/format.h"

enum { TOMB_TICKS = 30, TOMB_PAGE = 256, TOMB_SECTIONS = 12, TOMB_FARTHEST = 1000000000 };
enum { TOMB_TR4 = 4, TOMB_TRNG = 16, TOMB_ENGINE = 18 }; /* games */
enum { TOMB_OPAQUE = 0, TOMB_ADDITIVE = 2 };             /* blend modes */
enum { TOMB_POP = 1, TOMB_PUSH = 2 };                    /* bits of a bone's operation */

/* As the game stores them: a speed of 1, a normal's length, and the shade of black. */
enum { TOMB_FIXED_ONE = 65536, TOMB_NORMAL_LENGTH = 16300, TOMB_DARKEST = 8191 };

typedef enum {
    TOMB_SET_POSITION = 1,
    TOMB_JUMP,
    TOMB_FREE_HANDS,
    TOMB_KILL,
    TOMB_SOUND, /* these three have a frame; the two first also a number and a condition */
    TOMB_EFFECT,
    TOMB_NO_BLEND,
} TombOperation;

/* A condition that only the packed form has. */
enum { TOMB_BOTH_BITS = 5 };

/* A part's encoding in the file being written. A changed part keeps from it what we don't model. */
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
    float uvs[4][2]; /* pixels from the top left */
    int32_t image;   /* or OB_NONE */
    int32_t blend, shine;
    bool two_sided;
    TombSource source;
    bool remapped; /* its image or UVs are not the source's */
} TombFace;

typedef struct {
    const char *name;
    float centre[3], radius;
    ObFloats positions;
    ObFloats normals, colours; /* three a vertex, or none */
    bool shaded;               /* lit by its colours */
    OB_ARRAY(TombFace) faces;
    ObInts vertex_origins; /* of a changed mesh */
    ObCulprit culprit;     /* of a writer's error, since `name` may be NULL */
    TombSource source;
} TombMesh;

typedef struct {
    const char *name;
    int32_t operation, parent;
    float offset[3];
    TombMesh mesh;
    int32_t mesh_number; /* as a .wad2 had it */
    TombSource source;
} TombBone;

typedef struct {
    float degrees[3];
    uint16_t words[2], word_count; /* as a .wad had it, if one did */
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
    const TombAnimation *elsewhere; /* a target in another moveable, as it was read */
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
    int32_t last_frame; /* below 0 in some animations of one frame */
    TombLink next;
    double motion[TOMB_MOTIONS];
    OB_ARRAY(TombKey) keys;
    OB_ARRAY(TombChange) changes;
    OB_ARRAY(TombCommand) commands;
    TombSource source;
    const TombAnimation *before; /* as it was read, if it has a source */
    ObCulprit culprit;           /* of a writer's error, since `name` may be NULL */
};

typedef struct TombObject TombObject;

/* A moveable, or a static, which has one bone. */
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
    TombObjects objects; /* moveables, then statics */
    ObImages images;
    /* Of a file that was read: */
    const ObFormat *format;
    ObFile file;
    ObImages stored_images;
    ObFiles companions;
    ObTexts extras; /* what it holds besides, for the report of a conversion */
    ObBytes body;   /* a .wad2's chunks, an .anim's text, or what follows a .wad */
    ObBytes sections[TOMB_SECTIONS];
    TombObject unowned; /* a .wad's animations before the first moveable's */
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

/* Whether it has the very keys that it was read with. */
bool tomb_keeps_keys(const TombAnimation *animation);

/* Writes the source of a part that is kept. False if the part must be encoded. */
bool tomb_put_if_kept(ObBuffer *out, TombSource source);

/* Some editors wrote 65535 for an animation of one frame. */
static inline int32_t tomb_last_frame(int32_t stored) {
    return stored == UINT16_MAX ? -1 : stored;
}

/* These warn of a face that is left out, and of faces with no texture. `offset` is in the file. */
void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset);
void tomb_report_untextured(ObJob *job, const TombMesh *mesh, size_t offset);

static inline bool tomb_has_frame(int32_t operation) {
    return operation >= TOMB_SOUND && operation <= TOMB_NO_BLEND;
}

static inline bool tomb_has_condition(int32_t operation) {
    return operation == TOMB_SOUND || operation == TOMB_EFFECT;
}

/* The nearest whole number within the bounds. */
int32_t tomb_round(double value, int32_t least, int32_t most);

/* From a .wad's axes to the document's, or back. */
void tomb_swap_axes(const float *from, float *to);
TombBox tomb_swapped_box(TombBox box);
TombBox tomb_box_around(ObFloats positions);

/* Fails for a number that our readers would take for damage. */
float tomb_in_reach(ObJob *job, double number);

/* A .wad2 and an .anim have Y up. Either way. */
void tomb_flip_point(float *point);
void tomb_flip_angles(float *degrees);

/* Flipped, and from 0 to 360. */
void tomb_stored_angles(const TombAngle *angle, float *degrees);

/* The place of a face's corner in the other winding. */
static inline int32_t tomb_other_winding(int32_t corner, int32_t count) {
    return (count - corner) % count;
}

/* Moves a sound's or effect's condition out of the top bits of its number, or into them. */
void tomb_unpack_condition(TombCommand *command);
void tomb_pack_condition(ObJob *job, TombCommand *command);

/* A .wad2 and an .anim have each speed at the start and at the end. */
void tomb_set_velocities(TombAnimation *animation, const float *velocities);
void tomb_get_velocities(const TombAnimation *animation, float *velocities);
bool tomb_keeps_velocities(const TombAnimation *animation);

/* Gives each bone its parent. */
void tomb_follow_operations(ObJob *job, TombObject *object);

/* The reverse, for bones in depth-first order. */
void tomb_find_operations(ObJob *job, TombObject *object);

/* Magenta is see-through. */
void tomb_key_magenta(ObImage *image);

void tomb_note_extra(ObJob *job, TombWad *wad, const char *what);

/* A moveable with no meshes around the one animation of an .anim or .trw. */
void tomb_add_standalone_animation(ObJob *job, TombWad *wad, TombAnimation animation);
