/* Reads Neverwinter Nights' compressed textures, whose rows run from the bottom up. */
#pragma once

#include "model/document.h"

/* Decodes a DDS with BioWare's own header, or an ordinary one with DXT1, DXT3, DXT5, ATI1 or
 * ATI2. */
ObImage ob_read_dds(ObJob *job, ObBytes file, const char *name);
