/* To and from other games, as ObFormat describes. */
#pragma once

#include "formats/format.h"

ObModel tomb_leave(ObJob *job, ObImages *images, const ObModel *model);
ObModel tomb_adopt(ObJob *job, const ObWriteRequest *request, ObImages *images,
                   const ObModel *model);
