/* Has a model's own game describe it, and adds the extras that all games share. */
#pragma once

#include "formats/gltf/writer.h"

ObRemaster *gltf_remaster(GltfWriter *writer, const ObModel *model);
