/* Finds one point's weights, for bones whose moves are known. */
#pragma once

#include "rigging/skinning.h"

/* Returns the weights that follow the point's path through the first blocks, and stay like its
 * neighbours'. It may take only bones of those, and only such as `is_allowed`. */
ObWeights ob_best_weights(const ObSkinning *skinning, size_t point, size_t blocks,
                          const bool *is_allowed);
