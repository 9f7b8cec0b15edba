/* Takes a model into another game's axes and units. */
#pragma once

#include "model/document.h"

/* Returns the model scaled, and rotated by quarter turns about Z, counter-clockwise from above.
 * Every node's own axes rotate too, so one that had no rotation still has none. */
ObModel ob_reoriented_model(ObJob *job, const ObModel *model, int32_t quarters, float scale);
