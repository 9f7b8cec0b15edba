/* Converts models to and from other games, as ObFormat describes. */
#pragma once

#include "formats/format.h"

/* Returns the model without its walkmesh and its other undrawn meshes, and notes that. */
ObModel nwn_with_drawn_meshes(ObJob *job, const ObModel *model);

ObModel nwn_to_common(ObJob *job, ObImages *images, const ObModel *model);
ObModel nwn_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model);
