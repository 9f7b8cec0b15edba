/* Reads DDS textures as Neverwinter Nights does, for which their rows run from the bottom up. */
#pragma once

#include "model/document.h"

/* Decodes the first and largest picture of a DDS that has BioWare's header, the usual one or that
 * of DirectX 10. Its pixels may be compressed, or plain numbers of up to 32 bits. */
ObImage ob_read_dds(ObJob *job, ObBytes file, const char *name);
