/* Today's engines show an MD3 or MD5 in the place of an MDL or MD2. That file is the *original*,
 * and the one that they show is its *replacement*. Frame i replaces the frame that game code calls
 * i, and an MDL's frame group has only one such number. */
#pragma once

#include "formats/format.h"

/* These are the frames of one clip, by the numbers that game code uses. */
typedef struct {
    const char *name;
    size_t first, count;
    bool loop;
    const ObClip *clip; /* They show this clip. It is NULL for frames that no clip has. */
} QuakeSpan;

typedef OB_ARRAY(QuakeSpan) QuakeSpans;

typedef struct {
    /* This is the replacement's folder as the game names it, such as "progs/". It is empty outside
     * a game. */
    const char *folder;
    const char *stem;
    bool has_own_name; /* The replacement is itself named as an MDL or MD2, and so has no other. */
    /* The next fields are zeros if no original was found, or if it can't be read. */
    const ObModel *model;
    const char *file_name;
    bool is_md2;
    QuakeSpans spans; /* They follow each other without gaps. */
    size_t frame_count;
    const char *damage; /* Unless this is NULL, it says why the file that is there can't be read. */
    size_t own_frame_count; /* A replacement that was read has so many frames. */
} QuakeOriginal;

/* Adds the names that ask for the original of the file of that name, and for its folder. A
 * replacement's `needs` and `needs_to_write` both call this. */
void quake_ask_for_original(ObJob *job, const char *file_name, ObTexts *names);

/* Returns the file's folder as the game names it, with a slash at the end, or "" outside a game. */
const char *quake_folder_in_game(ObJob *job, ObFiles companions);

/* Reads the original from among the companions. */
QuakeOriginal quake_original_of(ObJob *job, const char *file_name, ObFiles companions);

/* Gives a replacement that is being read its `original`, for the checks, and returns its clips by
 * that. Frames after the original's last are a clip named "extra". Without an original there are no
 * clips. */
QuakeSpans quake_take_original(ObJob *job, ObFile file, ObFiles companions, size_t frame_count,
                               ObDocument *document);
