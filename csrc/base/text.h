/* Names are bytes in no known encoding, so case means ASCII case whatever the locale. */
#pragma once

#include "base/job.h"

static inline bool ob_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline int ob_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* The text of a fixed-size field, which ends at its first NUL if it has one. */
const char *ob_text_from_field(ObJob *job, const void *field, size_t size);

const char *ob_print(ObJob *job, const char *format, ...) OB_PRINTF(2);

bool ob_same_ignoring_case(const char *a, const char *b, size_t length);
bool ob_same_name(const char *a, const char *b);
bool ob_holds_ignoring_case(const char *text, const char *part);
bool ob_starts_ignoring_case(const char *text, const char *prefix);

/* For telling formats apart: the start of a text in any encoding, without its byte-order mark,
 * leading blanks and NULs. `room` takes it. */
ObBytes ob_text_start(ObBytes file, ObBytes room);

/* The one that a text uses, or `usual` if it has none. */
const char *ob_line_ending(ObBytes text, const char *usual);
bool ob_ends_within_line(ObBytes text);

/* What follows the last slash of either direction, or drive letter. */
const char *ob_file_name(const char *path);

/* The file name without its extension. */
const char *ob_file_stem(ObJob *job, const char *path);

/* The same, fit to name a file that we write. */
const char *ob_safe_stem(ObJob *job, const char *path);

/* The name with an underscore for each byte that is no ASCII letter or digit. */
const char *ob_identifier(ObJob *job, const char *name);
