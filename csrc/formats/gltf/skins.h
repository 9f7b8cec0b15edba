/* Readies skins for glTF, where a skinned mesh has no place of its own. */
#pragma once

#include "model/document.h"

/* Returns the model with each skinned mesh in the model's space and on no node. Each vertex has
 * weights that add up to 1, the greatest first. Meshes that are bound alike share their `nodes` and
 * `inverse_binds`, which then list the whole skeleton. With `joins`, they and the rigid meshes
 * become one, but for those with vertex frames or further UV sets. */
ObModel gltf_with_shared_skins(ObJob *job, const ObModel *model, bool joins);
