/* Reads a level's moveables and statics, whose faces differ from a .wad's. */
#pragma once

#include "formats/tomb/level.h"

/* Gives a wad that has its sections its objects and images. The dialect needs no `read_mesh`. */
void level_read_objects(ObJob *job, TombWad *wad, const LevelLooks *looks, WadDialect dialect);
