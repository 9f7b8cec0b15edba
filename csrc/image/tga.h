/* Writes TGA. Blender reads it. */
#pragma once

#include "model/document.h"

/* Uncompressed and from the bottom up; with alpha only if some pixel needs it. */
ObBytes ob_write_tga(ObJob *job, const ObImage *image);
