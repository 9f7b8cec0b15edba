/* Defines the fixed tables that Quake's files index into. */
#pragma once

#include "model/document.h"

enum { QUAKE_NORMALS = 162, QUAKE_FIRST_FULLBRIGHT = 224, QUAKE_CLEAR_INDEX = 255 };

extern const float quake_normals[QUAKE_NORMALS][3];

/* Returns Quake's palette as 256 x RGBA. With `holes` the last colour is see-through. */
ObBytes quake_palette(ObJob *job, bool holes);
