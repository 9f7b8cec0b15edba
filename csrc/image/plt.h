/* Neverwinter Nights' layered textures: a shade and one of ten layers for each pixel. */
#pragma once

#include "model/document.h"

/* The game colours each layer from palettes of its own, so here each gets a fitting tint. */
ObImage ob_read_plt(ObJob *job, ObBytes file, const char *name);
