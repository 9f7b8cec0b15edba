/* Chooses which of an artist's clips plays one of a player's that the model lacks. */
#pragma once

#include "formats/quake/clips.h"

/* Returns the best clip of the sort of one of Quake's, such as "run" or "crwalk", or OB_NONE. */
int32_t quake_clip_like(ObJob *job, const ObModel *model, const char *role);

/* Returns the clip for the player's run at that index. It is the one of that name, else the best of
 * its sort, else the standing one, and else the first. */
int32_t quake_clip_for_run(ObJob *job, const ObModel *model, QuakeFrameRuns runs, size_t index);
