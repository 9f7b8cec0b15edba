/* The C that a Quake II mod needs for a model whose clips are runs of frames. */
#pragma once

#include "formats/format.h"

/* FRAME_ numbers; and for a view weapon its function, in a comment. */
ObCompanion ob_md2_header(ObJob *job, const ObModel *model, const char *file_name);

/* As ObFormat.make: "header"; "weapon", whose options `fire` and `pause` add frames to those that
 * events of these names give; and "player", a line for each of its clips: name, frames, other
 * spellings. */
ObFiles ob_md2_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);

ObAttributes ob_md2_facts(ObJob *job, const ObDocument *document);
