/* Reads and writes Neverwinter Nights' layered textures, whose pixels each have a shade and one of
 * ten layers. As an image, a PLT has its shades in red and its layers' numbers in green. */
#pragma once

#include "model/document.h"

ObImage ob_read_plt(ObJob *job, ObBytes file, const char *name);
ObBytes ob_write_plt(ObJob *job, const ObImage *image);
