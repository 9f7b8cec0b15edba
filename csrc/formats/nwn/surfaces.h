/* Lists what a walkmesh's faces can be made of. These are the rows of the game's surfacemat.2da. */
#pragma once

#include "formats/format.h"

enum { NWN_SURFACE_COUNT = 31, NWN_DIRT = 1, NWN_NONWALK = 7 };

typedef struct {
    const char *name;
    bool is_walkable;
} NwnSurface;

/* A surface's number is its index. Those that the game only reserves have no name. */
extern const NwnSurface nwn_surface_table[NWN_SURFACE_COUNT];

static inline bool nwn_is_walkable(int32_t surface) {
    return ob_in_range(surface, NWN_SURFACE_COUNT) && nwn_surface_table[surface].is_walkable;
}

/* Implements ObFormat.surfaces. */
ObAttributes nwn_surfaces(ObJob *job);

/* Returns the surface that a material stands for if it is named like wok_Dirt, or else OB_NONE. */
int32_t nwn_surface_of_material(ObJob *job, const char *material);
