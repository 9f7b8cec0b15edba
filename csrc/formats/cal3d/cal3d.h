/* Declares Cal3D's formats, whose files are a .cfg with its parts, or one part alone. */
#pragma once

#include "formats/format.h"

/* The first format reads, and writes each part in the encoding that it came with. The others only
 * write. */
extern const ObFormat ob_cal3d_format, ob_cal3d_binary_format, ob_cal3d_xml_format;
