/* Reads and adds to a .wad's sounds. Its .sfx maps each number to lines of its .sam. */
#pragma once

#include "formats/tomb/records.h"

/* These are bits of a sound's flags. The lowest two say how it loops. */
enum {
    TOMB_LOOP_BITS = 3,
    TOMB_NO_PANNING = 1 << 12,
    TOMB_RANDOM_PITCH = 1 << 13,
    TOMB_RANDOM_VOLUME = 1 << 14,
};

/* These are laid out as an .sfx has them. A chance of 0 means always. */
typedef struct {
    uint8_t volume, range, chance;
    int8_t pitch;
    uint16_t flags;
} TombSoundSettings;

typedef struct {
    int32_t number;
    const char *name;
    TombSoundSettings settings;
    ObTexts samples;
    /* A sound from a catalogue has the text of its entry, before and after its number. */
    ObBytes before_number, after_number;
} TombSound;

typedef OB_ARRAY(TombSound) TombSounds;

/* A file that is missing has no bytes. */
typedef struct {
    ObFile sam, sfx;
    int32_t game;
} WadSoundFiles;

/* Returns the wad's companion with that extension, which has no bytes if it is missing. */
ObFile tomb_companion(ObJob *job, const TombWad *wad, const char *extension);
WadSoundFiles wad_sound_files(ObJob *job, const TombWad *wad);

/* Returns how many numbers the game's .sfx has. */
size_t wad_sound_count(int32_t game);

/* Fills in the sounds by rising number. Returns false if the .sfx is damaged, and the job's error
 * then says how. */
bool wad_read_sounds(ObJob *job, WadSoundFiles files, TombSounds *sounds);

/* Returns the files with further sounds after their own. Each has a number of its own that is
 * free. */
WadSoundFiles wad_with_sounds(ObJob *job, WadSoundFiles files, TombSounds added);

/* Returns the .sam and .sfx with one more sound. OB_NONE takes the last number that is free. */
ObFiles wad_add_sound(ObJob *job, const TombWad *wad, int32_t number, const char *sample);

/* Returns an .sfx with no sounds. */
ObBytes wad_no_sounds(ObJob *job, int32_t game);
