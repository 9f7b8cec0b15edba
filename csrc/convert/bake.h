/* Any model as one mesh of vertex frames. */
#pragma once

#include "model/document.h"

/* For a game that wraps: each clip becomes a run of frames, `fps` a second, named after it. */
ObModel ob_bake_frames(ObJob *job, const ObModel *model, double fps);
