/* Declares Quake II's MD2 and Quake's MDL, which hold whole-mesh poses over one list of
 * triangles. */
#pragma once

#include "formats/format.h"

extern const ObFormat ob_md2_format;
extern const ObFormat ob_quake_mdl_format;

/* Quake III's MD3 has surfaces and tags too, and today's engines show it in their place. */
extern const ObFormat ob_md3_format;
