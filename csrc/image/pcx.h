/* Reads and writes PCX images of 256 colours, and reads 24-bit ones. */
#pragma once

#include "model/document.h"

/* The last 54 bytes of the header have no meaning. */
enum { OB_PCX_SPARE_AT = 74 };

ObImage ob_read_pcx(ObJob *job, ObBytes file, const char *name);

/* Encodes an image, which must be indexed. */
ObBytes ob_write_pcx(ObJob *job, const ObImage *image);
