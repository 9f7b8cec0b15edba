/* Writes the C or QuakeC that a mod needs for a model whose clips are runs of frames. */
#pragma once

#include "formats/format.h"

/* Returns a C header of FRAME_ numbers. A view weapon also gets its function, in a comment. */
ObCompanion md2_header(ObJob *job, const ObModel *model, const char *file_name);

/* Implements ObFormat.make for "header" and "weapon". The weapon's options `fire` and `pause` add
 * frames to those that events of these names give. */
ObFiles md2_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);

/* Returns QuakeC's $frame lines, which have a name for each frame number. */
ObCompanion mdl_frame_lines(ObJob *job, const ObModel *model, const char *file_name);

/* Implements ObFormat.make for "header", which gives those lines. */
ObFiles mdl_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);

ObPlayerClips md2_player_clips(ObJob *job);
ObPlayerClips mdl_player_clips(ObJob *job);
ObAttributes md2_stats(ObJob *job, const ObDocument *document);
