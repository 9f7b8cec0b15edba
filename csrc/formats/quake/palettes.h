/* Gives the games' palettes, as 256 x RGBA. Each comes from the file of a game or mod, and is the
 * stock one if that is empty. */
#pragma once

#include "model/document.h"

#define QUAKE_PALETTE_PATH "gfx/palette.lmp"
#define QUAKE2_PALETTE_PATH "pics/colormap.pcx"

enum { QUAKE_FIRST_FULLBRIGHT = 224, QUAKE_CLEAR_INDEX = 255 };

/* With `has_holes` one colour is see-through: Quake's last, or Hexen II's first. */
ObBytes mdl_palette(ObJob *job, ObBytes file, bool is_hexen, bool has_holes);

ObBytes md2_palette(ObJob *job, ObBytes file);
