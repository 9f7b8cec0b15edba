/* Converts models to and from other games, as ObFormat describes. */
#pragma once

#include "formats/format.h"

ObModel tomb_to_common(ObJob *job, ObImages *images, const ObModel *model);
ObModel tomb_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                         const ObModel *model);
