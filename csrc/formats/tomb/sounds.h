/* Reads and adds to a .wad's sounds. Its .sfx maps each number to lines of its .sam. */
#pragma once

#include "formats/tomb/records.h"

/* Returns the name of each number's first sample, or NULL for a free number. The list is empty
 * without both files. */
ObTexts wad_sound_names(ObJob *job, const TombWad *wad);

/* Returns the .sam and .sfx with one more sound. OB_NONE takes the last number that is free. */
ObFiles wad_add_sound(ObJob *job, const TombWad *wad, int32_t number, const char *sample);

/* Returns an .sfx with no sounds. */
ObBytes wad_no_sounds(ObJob *job, int32_t game);
