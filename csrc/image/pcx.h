/* PCX images: 256 colours both ways, and 24-bit ones to read. */
#pragma once

#include "model/document.h"

/* The last 54 bytes of the header have no meaning. */
enum { OB_PCX_SPARE_AT = 74 };

ObImage ob_read_pcx(ObJob *job, ObBytes file, const char *name);

/* The image must be indexed. */
ObBytes ob_write_pcx(ObJob *job, const ObImage *image);
