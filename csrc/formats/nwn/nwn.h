/* Declares Neverwinter Nights' MDL, as text or compiled, with its walkmeshes. */
#pragma once

#include "formats/format.h"

extern const ObFormat ob_nwn_ascii_format;
extern const ObFormat ob_nwn_binary_format;

/* Returns a walkmesh file's extension in lower case, or NULL if the file is no walkmesh. */
const char *nwn_walkmesh_extension(const char *name);
