/* Reads Neverwinter Nights' layered textures, whose pixels each have a shade and one of ten
 * layers. */
#pragma once

#include "model/document.h"

/* Decodes a PLT. The game colours each layer from palettes of its own, so here each gets a fitting
 * tint. */
ObImage ob_read_plt(ObJob *job, ObBytes file, const char *name);
