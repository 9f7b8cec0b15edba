/* Bakes any model into one mesh of vertex frames. */
#pragma once

#include "model/document.h"

/* Returns the model with each clip as a run of frames that are named after it, `fps` a second. The
 * result is timed for a game that wraps (see ObModel.wraps). */
ObModel ob_bake_frames(ObJob *job, const ObModel *model, double fps);

/* Returns whether the clip ends in the pose that it starts with. */
bool ob_is_cycle(ObJob *job, const ObModel *model, const ObClip *clip);
