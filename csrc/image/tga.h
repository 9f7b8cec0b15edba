/* TGA. Blender reads it too, but a conversion without Blender needs it read here. */
#pragma once

#include "model/document.h"

/* Grey, mapped or true colour, plain or run-length coded. */
ObImage ob_read_tga(ObJob *job, ObBytes file, const char *name);

/* Uncompressed and from the bottom up; with alpha only if some pixel needs it. */
ObBytes ob_write_tga(ObJob *job, const ObImage *image);
