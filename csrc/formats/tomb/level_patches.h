/* Cuts what the models show out of a level's pages, which they share with rooms and sprites, and
 * packs those patches into new pages. A face that has only a colour gets a patch of it. */
#pragma once

#include "formats/tomb/level.h"

typedef struct LevelPatches LevelPatches;

LevelPatches *level_begin_patches(ObJob *job, const LevelLooks *looks);

/* These two give a face its UVs, and a patch in place of its image. The first also gives it its
 * blend mode, and no image if there is no such object texture. */
void level_texture_face(LevelPatches *patches, size_t texture, TombFace *face);
void level_colour_face(LevelPatches *patches, uint16_t colour, TombFace *face);

/* Makes the wad's images, and moves the faces of its objects onto them. */
void level_finish_patches(LevelPatches *patches, TombWad *wad);
