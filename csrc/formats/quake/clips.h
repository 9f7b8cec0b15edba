/* Neither format stores clips, so they are told from the frames' names. */
#pragma once

#include "model/document.h"

enum { OB_QUAKE_FPS = 10, OB_QUAKE_PLAYER_FRAMES = 198, OB_PLAYER_CLIPS = 20 };

typedef struct {
    const char *name;
    size_t first, count;
} ObFrameRun;

typedef OB_ARRAY(ObFrameRun) ObFrameRuns;

extern const ObFrameRun ob_player_runs[OB_PLAYER_CLIPS];

bool ob_quake_is_player(ObFrames frames);

/* Appends the runs among `count` frames from `first` that belong together by name. */
void ob_quake_runs_by_name(ObJob *job, ObFrames frames, size_t first, size_t count,
                           ObFrameRuns *runs);

/* An MD2's runs: the fixed table for a player, else by name. */
ObFrameRuns ob_md2_runs(ObJob *job, ObFrames frames);

/* Adds a clip that shows the run at ten frames a second. */
void ob_quake_add_clip(ObJob *job, ObModel *model, ObFrameRun run);

/* Adds the clip of an MDL frame group, which loops with its own time for each frame. */
void ob_quake_add_group(ObJob *job, ObModel *model, size_t first, ObDoubles ends);
