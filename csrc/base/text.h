/* Names are bytes in no known encoding, so case means ASCII case whatever the locale. */
#pragma once

#include "base/job.h"

static inline bool ob_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline int ob_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Returns the text of a fixed-size field, which ends at its first NUL if it has one. */
const char *ob_text_from_field(ObJob *job, const void *field, size_t size);

const char *ob_print(ObJob *job, const char *format, ...) OB_PRINTF(2);

/* Returns how many of the first `length` bytes are left without a UTF-8 letter that they end in the
 * middle of. */
size_t ob_whole_letters(const char *text, size_t length);

/* These return a text's start and its end, as at most so many bytes of whole UTF-8 letters. */
const char *ob_cut_text(ObJob *job, const char *text, size_t most);
const char *ob_text_tail(const char *text, size_t most);

bool ob_same_ignoring_case(const char *a, const char *b, size_t length);
bool ob_same_name(const char *a, const char *b);
bool ob_holds_ignoring_case(const char *text, const char *part);
bool ob_starts_ignoring_case(const char *text, const char *prefix);
bool ob_ends_ignoring_case(const char *text, const char *ending);

/* Returns the value of the last pair that has the key, or else the fallback. */
const char *ob_value_for(ObTextPairs pairs, const char *key, const char *fallback);

/* Returns a file's text without its byte-order mark. Only a mark makes it UTF-16, which is then
 * converted to UTF-8 in `room`, as far as that reaches. Any other bytes are returned in place. */
ObBytes ob_decode_text(ObBytes file, ObBytes room);

/* Decodes the whole of a file as ob_decode_text does, taking any room from the job. */
ObBytes ob_text_of(ObJob *job, ObBytes file);

/* Returns at most so many bytes, up to the first NUL. A text that follows one is no file of its
 * own, but lies within a binary file such as an archive. */
ObBytes ob_before_nul(ObBytes text, size_t most);

/* Decodes at most `room.count` bytes, up to any NUL, and skips leading blanks. That is enough for
 * telling formats apart. */
ObBytes ob_text_start(ObBytes file, ObBytes room);

/* Returns the line ending that a text uses, or `usual` if it has none. */
const char *ob_line_ending(ObBytes text, const char *usual);
bool ob_ends_within_line(ObBytes text);

/* Returns what follows the last slash of either direction, or a drive letter. */
const char *ob_file_name(const char *path);

/* Returns the file name without its extension. */
const char *ob_file_stem(ObJob *job, const char *path);

/* Returns the file name without its extension, made fit to name a file that we write. */
const char *ob_safe_stem(ObJob *job, const char *path);

/* Returns the same for a file whose name we choose. Windows takes some names, such as aux, for
 * devices whatever their extension is, so those get an underscore. */
const char *ob_new_stem(ObJob *job, const char *path);

/* Returns the name with an underscore for each byte that is no ASCII letter or digit. */
const char *ob_identifier(ObJob *job, const char *name);
