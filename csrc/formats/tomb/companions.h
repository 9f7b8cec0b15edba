/* The files that go with a .wad: its script, its sounds and its sprites. */
#pragma once

#include "formats/tomb/records.h"

ObTexts wad_companion_names(ObJob *job, ObFile file, bool is_companion);

/* Notes those that hold anything among the wad's extras. */
void wad_note_companions(ObJob *job, TombWad *wad);

/* Those of `old` under the new name, with the script kept in step. A new wad gets empty ones for
 * those that `old` lacks. */
void wad_write_companions(ObJob *job, const TombWad *wad, const TombWad *old, bool is_new,
                          const char *name, ObFiles *files);
