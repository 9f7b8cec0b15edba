/* Divides a model into the three files of a Quake III player, and lays their frames out. */
#pragma once

#include "formats/quake/md3.h"

/* Returns whether the request asks for a player: its file is lower.md3, and it has both joints. */
bool md3_is_player(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Fills in each part's model, joint, tags and frames, and returns the rows of animation.cfg. Frames
 * stay in their places while each clip is a run of them that the game can find. `earlier` may be
 * NULL. */
Md3Animations md3_divide_player(ObJob *job, const ObModel *model, const Md3Encoding *earlier,
                                Md3Part *parts);

/* Implements ObFormat.player_clips. */
ObPlayerClips md3_player_clips(ObJob *job);
