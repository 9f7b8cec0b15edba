/* Converts models to and from other games, as ObFormat describes. */
#pragma once

#include "formats/format.h"

ObModel quake_to_common(ObJob *job, ObImages *images, const ObModel *model);

/* Bakes a model into frames with one skin. The option `largest_skin` is the width and height that
 * the skin may have. */
ObModel md2_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model);
ObModel mdl_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model);
