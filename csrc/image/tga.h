/* Reads and writes TGA. Blender reads it too, but a conversion without Blender needs it read
 * here. */
#pragma once

#include "model/document.h"

/* Decodes a TGA that is grey, mapped or true colour, plain or run-length coded, and stored from any
 * corner. */
ObImage ob_read_tga(ObJob *job, ObBytes file, const char *name);

/* Encodes a TGA, uncompressed and from the bottom up. It has alpha only if some pixel needs it. A
 * short `comment` follows the header, unless it is NULL. */
ObBytes ob_write_tga(ObJob *job, const ObImage *image, const char *comment);
