/* Defines the constants, boxes and axes that all records of a wad share. */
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

/* This is a part's encoding in the file being written. A changed part keeps from it what we don't
 * model. */
typedef struct {
    ObBytes bytes;
    bool changed;
} TombSource;

typedef struct {
    float low[3], high[3];
} TombBox;

static inline bool tomb_is_kept(TombSource source) {
    return source.bytes.count > 0 && !source.changed;
}

static inline bool tomb_is_kept_as(TombSource now, TombSource before) {
    return tomb_is_kept(now) && now.bytes.at == before.bytes.at;
}

/* Writes the source of a part that is kept. Returns false if the part must be encoded. */
bool tomb_put_if_kept(ObBuffer *out, TombSource source);

/* Returns the nearest whole number within the bounds. */
int32_t tomb_round(double value, int32_t least, int32_t most);

/* These two convert from a .wad's axes to the document's, or back. */
void tomb_swap_axes(const float *from, float *to);
TombBox tomb_swapped_box(TombBox box);
TombBox tomb_box_around(ObFloats positions);

/* Stores the middle of the points' box, and returns how far from there they reach. */
float tomb_sphere_around(ObFloats positions, float *centre);

/* Returns the number as a float, but fails for one that our readers would take for damage. */
float tomb_in_reach(ObJob *job, double number);

/* These convert between a .wad's axes and those of a .wad2 or an .anim, which have Y up. They work
 * in either direction. */
void tomb_flip_point(float *point);
void tomb_flip_angles(float *degrees);
