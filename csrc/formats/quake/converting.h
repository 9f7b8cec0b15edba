/* To and from other games, as ObFormat describes. */
#pragma once

#include "formats/format.h"

ObModel ob_quake_leave(ObJob *job, ObImages *images, const ObModel *model);

/* The option `largest_skin` is the width and height that the skin may have. */
ObModel ob_quake_adopt(ObJob *job, const ObWriteRequest *request, ObImages *images,
                       const ObModel *model);
