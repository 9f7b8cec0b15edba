/* Cal3D characters: a .cfg and its parts, or one part alone. */
#pragma once

#include "formats/format.h"

/* The first writes each part in the encoding that it came with. The others only write. */
extern const ObFormat ob_cal3d_format, ob_cal3d_binary_format, ob_cal3d_xml_format;
