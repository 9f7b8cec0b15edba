/* Reads and writes the files that go with a wad. A .wad has its script, its sounds and its sprites
 * in them, and a .wad2 its catalogue of sounds. */
#pragma once

#include "formats/tomb/sounds.h"

ObTexts wad_companion_names(ObJob *job, ObFile file, bool is_companion);

/* Adds any sprites to the wad's extras. */
void wad_note_companions(ObJob *job, TombWad *wad);

/* Returns names that ask for the companions which lie beside the target now. */
ObTexts wad_present_companions(ObJob *job, const ObDocument *document, const char *target);

/* Adds the companions of `old` under the new name, with the script kept in step. For those that
 * `old` lacks, a new wad keeps the ones that lie beside the target, or else gets empty ones. The
 * `carried` sounds join the wad's own. */
void wad_write_companions(ObJob *job, const ObWriteRequest *request, const TombWad *wad,
                          const TombWad *old, bool is_new, TombSounds carried, ObCompanions *files);

ObTexts wad2_companion_names(ObJob *job, ObFile file, bool is_companion);
ObTexts wad2_present_companions(ObJob *job, const ObDocument *document, const char *target);

/* Adds the `carried` sounds to the catalogue of `layout`, or else to the one beside the target, or
 * else to a new one. `outdated` is the source's catalogue if its numbers are another game's. */
void wad2_write_companions(ObJob *job, const ObWriteRequest *request, const TombWad *layout,
                           ObBytes outdated, TombSounds carried, ObCompanions *files);
