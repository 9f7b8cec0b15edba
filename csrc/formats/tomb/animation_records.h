/* Defines an animation as all the formats hold it, in the axes of a .wad. Frames are ticks from
 * their own animation's start, and animations are numbered within their moveable. */
#pragma once

#include "formats/tomb/values.h"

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

enum { TOMB_CURVE_POINTS = 4, TOMB_CURVE_NUMBERS = 2 * TOMB_CURVE_POINTS };

/* TombEngine fades into a link's animation over so many frames. */
typedef struct {
    int32_t frames;
    bool curved; /* Otherwise the curve is the straight one, whatever `points` has. */
    float points[TOMB_CURVE_NUMBERS]; /* These are its start, its end, and the handle of each. */
} TombBlend;

typedef struct {
    int32_t low, high;
    TombLink next;
    TombSource source;
    /* TombEngine maps the window onto the frames from `next.frame` to so many more. */
    bool has_span;
    int32_t span;
    TombBlend blend;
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

/* The bits stand for moving along X, Y and Z, for turning about them, and for a cycle. */
enum { TOMB_ROOT_FLAGS = 7 };

struct TombAnimation {
    const char *name;
    int32_t rate, state;
    int32_t last_frame; /* It is below 0 in some animations of one frame. */
    TombLink next;
    TombBlend blend;
    double motion[TOMB_MOTIONS];
    int32_t root_flags; /* These are TombEngine's bits for root motion. */
    OB_ARRAY(TombKey) keys;
    OB_ARRAY(TombChange) changes;
    OB_ARRAY(TombCommand) commands;
    TombSource source;
    const TombAnimation *before; /* This is the animation as it was read, if it has a source. */
    ObCulprit culprit;           /* A writer's error blames this, since `name` may be NULL. */
};

static inline bool tomb_same_link(TombLink a, TombLink b) {
    return a.animation == b.animation && a.frame == b.frame;
}

/* Returns the numbers of a blend's curve. */
const float *tomb_curve_of(const TombBlend *blend);

/* Sets one point of a blend's curve. */
void tomb_set_curve_point(TombBlend *blend, size_t index, const float *point);
bool tomb_same_blend(const TombBlend *a, const TombBlend *b);

static inline bool tomb_has_blend(const TombBlend *blend) {
    return blend->frames != 0 || blend->curved;
}

/* Returns the frame that TombEngine goes to from a window's High Frame. */
static inline int32_t tomb_next_high_frame(const TombDispatch *dispatch) {
    return tomb_round((double)dispatch->next.frame + dispatch->span, 0, TOMB_FARTHEST);
}

/* Returns the last frame that the game gets, since the compilers end a clip at its last key. */
static inline int32_t tomb_played_last_frame(int32_t last_frame, size_t keys, int32_t rate) {
    double last_key = keys > 0 ? (double)(keys - 1) * OB_MAX(rate, 1) : TOMB_FARTHEST;
    return tomb_round(OB_MIN(last_frame, last_key), 0, TOMB_FARTHEST);
}

/* Returns whether an animation has the very keys that it was read with. */
bool tomb_keeps_keys(const TombAnimation *animation);

/* Returns the last frame that a stored number means. Some editors wrote 65535 for an animation of
 * one frame. */
static inline int32_t tomb_last_frame(int32_t stored) {
    return stored == UINT16_MAX ? -1 : stored;
}

static inline bool tomb_has_frame(int32_t operation) {
    return operation >= TOMB_SOUND && operation <= TOMB_NO_BLEND;
}

static inline bool tomb_has_condition(int32_t operation) {
    return operation == TOMB_SOUND || operation == TOMB_EFFECT;
}

/* Computes the angles as a .wad2 or an .anim stores them: flipped, and from 0 to 360. */
void tomb_stored_angles(const TombAngle *angle, float *degrees);

/* Moves a sound's or effect's condition out of the top bits of its number, or into them. */
void tomb_unpack_condition(TombCommand *command);
void tomb_pack_condition(ObJob *job, TombCommand *command);

/* These convert and compare speeds as a .wad2 and an .anim have them, at the start and at the
 * end. */
void tomb_set_velocities(TombAnimation *animation, const float *velocities);
void tomb_get_velocities(const TombAnimation *animation, float *velocities);
bool tomb_keeps_velocities(const TombAnimation *animation);
