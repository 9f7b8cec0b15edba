/* Reads and adds to Tomb Editor's XML catalogue of sounds, which lies beside a .wad2. */
#pragma once

#include "formats/tomb/sounds.h"

bool catalogue_sniff(ObBytes bytes);

/* Fills in the sounds, of which a file that is no catalogue has none. Returns false if it is a
 * damaged one, and the job's error then says how. */
bool catalogue_read(ObJob *job, ObFile file, TombSounds *sounds);

/* Returns the catalogue with further sounds after its own. No bytes stand for an empty one. */
ObBytes catalogue_with_sounds(ObJob *job, ObBytes file, TombSounds added);
