/* The fixed tables that Quake's files index into. */
#pragma once

#include "model/document.h"

enum { OB_QUAKE_NORMALS = 162, OB_QUAKE_FIRST_FULLBRIGHT = 224, OB_QUAKE_CLEAR_INDEX = 255 };

extern const float ob_quake_normals[OB_QUAKE_NORMALS][3];

/* 256 x RGBA. With `holes` the last colour is see-through. */
ObBytes ob_quake_palette(ObJob *job, bool holes);
