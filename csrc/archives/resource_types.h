/* Lists the numbers that Neverwinter Nights' archives store in place of extensions. */
#pragma once

#include "base/arrays.h"

enum { OB_RESOURCE_TYPES = 10000 };

/* Returns the extension without its dot, or NULL if the type is unknown. */
const char *ob_resource_extension(uint16_t type);
