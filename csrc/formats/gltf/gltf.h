/* Declares glTF 2.0, as one binary file and as JSON with its files beside it. */
#pragma once

#include "formats/format.h"

extern const ObFormat ob_glb_format, ob_gltf_format;
