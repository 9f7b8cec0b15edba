/* A .wad's sounds: its .sfx maps each number to lines of its .sam. */
#pragma once

#include "formats/tomb/records.h"

/* The first sample's name for each number, or NULL. Empty without both files. */
ObTexts wad_sound_names(ObJob *job, const TombWad *wad);

/* The two files with one more sound. OB_NONE takes the last number that is free. */
ObFiles wad_add_sound(ObJob *job, const TombWad *wad, int32_t number, const char *sample);

/* An .sfx with no sounds. */
ObBytes wad_no_sounds(ObJob *job, int32_t game);
