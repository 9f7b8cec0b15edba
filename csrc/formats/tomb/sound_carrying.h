/* Takes sounds along with the models that play them, from one wad's companions into another's. */
#pragma once

#include "formats/tomb/sounds.h"

/* Returns those of the source's sounds that are `played`, or all if the wad goes whole, with the
 * numbers that they have in `game`. */
TombSounds tomb_carried_sounds(ObJob *job, const TombWad *source, int32_t game, ObInts played,
                               bool is_whole);

/* These add the sounds whose numbers are free, since other models may depend on the rest. They
 * return whether they added any. */
bool tomb_carry_into_wad(ObJob *job, TombSounds carried, WadSoundFiles *files);
bool tomb_carry_into_catalogue(ObJob *job, TombSounds carried, ObFile *file);
