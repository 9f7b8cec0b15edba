/* Neither format stores clips, so they are told from the frames' names. */
#pragma once

#include "model/document.h"

enum { QUAKE_FPS = 10, QUAKE_PLAYER_CLIPS = 20 };

typedef struct {
    const char *name;
    size_t first, count;
} QuakeFrameRun;

typedef OB_ARRAY(QuakeFrameRun) QuakeFrameRuns;

/* Returns the frames that Quake II's or Quake's code plays for a player, and their number. */
QuakeFrameRuns quake_player_runs(bool is_md2);
size_t quake_player_frames(bool is_md2);

/* Appends the runs among `count` frames from `first` that belong together by name. */
void quake_runs_by_name(ObJob *job, ObFrames frames, size_t first, size_t count,
                        QuakeFrameRuns *runs);

/* With a companion of this name a file gets the clips, and an MD2 the UVs, that version 1 of our
 * data in .blend files knows it by. */
#define QUAKE_STORED_AS_1 "oldbones version 1"

/* Replaces a file's runs by a player's, if it has as many frames and their names are only numbers.
 */
void quake_split_numbered_player(QuakeFrameRuns *runs, bool is_md2);

/* Returns an MD2's runs of frames, from the fixed table for a player, and else by name. Egoboo's
 * names and a player with numbered frames are known only with `guesses_more`. */
QuakeFrameRuns md2_runs(ObJob *job, ObFrames frames, bool guesses_more);

/* Returns whether a clip's name is that of a motion which usually loops, such as a walk. */
bool quake_is_named_as_loop(const char *name);

/* Adds a clip that shows the run at ten frames a second. */
void quake_add_clip(ObJob *job, ObModel *model, QuakeFrameRun run);

/* Adds the clip of an MDL frame group, which loops with its own time for each frame. */
void quake_add_group(ObJob *job, ObModel *model, size_t first, ObDoubles ends);

/* Returns the name of one of a clip's frames, which tells the clip when it is read again. */
const char *quake_frame_name(ObJob *job, const char *clip_name, size_t index, size_t count);
