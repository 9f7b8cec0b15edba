/* Keeps Lara's outfit together. Nothing in a wad records how: the engine welds each vertex of her
 * joints to one of her skin that lies within a unit, and remembers that by its number, for every
 * mesh that it swaps in. It hangs her hair on vertices of fixed numbers too. */
#pragma once

#include "formats/tomb/records.h"

enum { TOMB_LIMBS = 15, TOMB_TORSO = 7, TOMB_HEAD = 14 };

/* The classic engines weld so many vertices to each side, from among so many of the skin's. */
enum { TOMB_JOINT_RING = 11, TOMB_WELDABLE_VERTICES = 128 };

/* Returns whether the slot is for Lara's animations with a weapon or on a vehicle. */
bool tomb_is_set(const char *slot);

/* Returns which mesh of such a set is no limb, but the weapon as she carries it on her back. */
int32_t tomb_slung_mesh(int32_t game);

/* Returns whether the slot is one of Lara's, whose meshes the engine knows by their numbers. */
bool tomb_has_fixed_meshes(ObJob *job, int32_t game, int32_t slot);

/* Returns the first vertex that lies within a unit of the point on each axis, or OB_NONE. */
int32_t tomb_welded_vertex(ObFloats positions, const float *point);

/* Gives the vertices of her edited meshes the numbers that the engine knows them by. For one that
 * is gone the nearest stands in. `base` and `layout` are as in tomb_from_document. */
void tomb_keep_numbered_vertices(ObJob *job, TombObjects objects, int32_t game, const TombWad *base,
                                 const TombWad *layout);

/* Moves the vertices of her joints after those of her skin that they were welded to. */
void tomb_weld_joints(ObJob *job, TombWad *wad, const TombWad *base, const TombWad *layout);
