/* Splits text into lines and words, whatever its line endings. */
#pragma once

#include "base/text.h"

typedef struct {
    ObBytes text;
    size_t offset;
    size_t line_number; /* This is the number of the line that was last taken. */
} ObScanner;

/* Returns a scanner at the start of a file's text, which ob_text_of decodes. */
ObScanner ob_start_scanning(ObJob *job, ObBytes file);

/* Takes the next line without its ending, or returns false at the end of the text. */
bool ob_next_line(ObScanner *scanner, ObBytes *line);

/* Takes the next word off a line. It is empty if there is none. */
ObBytes ob_next_word(ObBytes *line);

/* Returns the line without blanks at either end. */
ObBytes ob_trimmed(ObBytes line);

/* Returns whether a word is this lower-case one, in any case. */
static inline bool ob_is_word(ObBytes word, const char *lower_case) {
    for (size_t i = 0; i < word.count; i++) {
        if (!lower_case[i] || ob_lower((char)word.at[i]) != lower_case[i]) {
            return false;
        }
    }
    return lower_case[word.count] == 0;
}
