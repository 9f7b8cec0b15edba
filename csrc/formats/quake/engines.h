/* Lists the engines that load Quake's formats, with their limits and habits. */
#pragma once

#include "formats/format.h"

typedef enum {
    QUAKE_MOST_VERTICES,
    QUAKE_MOST_SPLIT_VERTICES, /* These count a vertex once for each of its UVs. */
    QUAKE_MOST_TRIANGLES,
    QUAKE_MOST_POSES,
    QUAKE_MOST_FRAME_NUMBERS, /* A frame group has one number. */
    QUAKE_MOST_SKINS,
    QUAKE_MOST_ROWS,
    QUAKE_MOST_COLUMNS,
    QUAKE_MOST_PIXELS,
    QUAKE_MOST_FRAME_BYTES,
    QUAKE_MOST_FILE_BYTES,
    QUAKE_LIMITS
} QuakeLimit;

typedef enum {
    QUAKE_LOADS_MD2 = 1 << 0,
    QUAKE_LOADS_MDL = 1 << 1,
    QUAKE_LOADS_RAPO = 1 << 2,
    QUAKE_IS_ASKED_FOR = 1 << 3,  /* It counts for an ordinary MDL only as the chosen engine. */
    QUAKE_NEEDS_CONTENT = 1 << 4, /* It refuses a model without triangles, frames or its skin. */
    QUAKE_NEEDS_ALIGNMENT = 1 << 5,
    QUAKE_NEEDS_END_IN_FILE = 1 << 6,
    QUAKE_NEEDS_WIDTH_BY_4 = 1 << 7,
    QUAKE_NEEDS_PCX = 1 << 8,
    QUAKE_DRAWS_GL_COMMANDS = 1 << 9,
    QUAKE_EVENS_GROUPS = 1 << 10, /* It ignores most of a group's times, and flood-fills skins. */
    QUAKE_WRAPS_WEAPON_FRAMES = 1 << 11,
    QUAKE_LOADS_MD3 = 1 << 12,
    QUAKE_LOADS_MD5 = 1 << 13,
    QUAKE_REPLACES_MDL = 1 << 14, /* It can show an MD3 or MD5 for a model of that format. */
    QUAKE_REPLACES_MD2 = 1 << 15,
    QUAKE_NEEDS_ORIGINAL = 1 << 16, /* Game code that names an MDL gets neither without it. */
} QuakeTrait;

typedef struct {
    const char *name; /* The option `engine` has this, and so have users' .blend files. */
    const char *title;
    uint32_t traits;
    int32_t most[QUAKE_LIMITS]; /* These are for MDL and MD2, and 0 where it has none. */
} QuakeEngine;

typedef OB_ARRAY(const QuakeEngine *) QuakeEngines;

/* Returns the engines that load such a file, which is one of the QUAKE_LOADS traits. If the options
 * choose one of them, the result is that one alone. */
QuakeEngines quake_engines(ObJob *job, QuakeTrait loads, ObAttributes options);

/* Returns the lowest limit among the engines, or `otherwise` if none has one. */
int32_t quake_lowest_limit(QuakeEngines engines, QuakeLimit limit, int32_t otherwise);

/* Returns the titles of the engines that have the trait, with commas between. */
const char *quake_titles_with(ObJob *job, QuakeEngines engines, QuakeTrait trait);

/* Implements ObFormat.engines. */
ObTextPairs quake_engine_titles(ObJob *job, const char *format);
