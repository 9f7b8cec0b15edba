/* Reads and writes the files that go with a .wad: its script, its sounds and its sprites. */
#pragma once

#include "formats/tomb/records.h"

ObTexts wad_companion_names(ObJob *job, ObFile file, bool is_companion);

/* Adds each companion that holds anything to the wad's extras. */
void wad_note_companions(ObJob *job, TombWad *wad);

/* Returns names that ask for the companions which lie beside the target now. */
ObTexts wad_present_companions(ObJob *job, const ObDocument *document, const char *target);

/* Adds the companions of `old` under the new name, with the script kept in step. For those that
 * `old` lacks, a new wad keeps the ones that lie beside the target, or else gets empty ones. */
void wad_write_companions(ObJob *job, const ObWriteRequest *request, const TombWad *wad,
                          const TombWad *old, bool is_new, ObCompanions *files);
