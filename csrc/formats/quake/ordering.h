/* Puts a model's clips where the game's code looks for those of its kind. */
#pragma once

#include "formats/format.h"

/* These implement ObFormat.arrange. */
ObModel md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model);
ObModel mdl_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Does the same for a replacement. Its original's own clips come before those of any kind. */
ObModel quake_arrange_replacement(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Gives each clip frames of its own, in the clips' order. The model must be arranged already, and
 * each clip must be a run of frames. */
void quake_order_frames(ObJob *job, const ObWriteRequest *request, bool is_md2, ObModel *model);
