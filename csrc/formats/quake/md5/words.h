/* Reads and prints the words of MD5's texts. A printed word can follow one of the base's, and then
 * has the same blanks and comments around it, and the same spelling if its value is the same. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

/* A place is 1 more than the offset of the blanks before a word. With 0 the word is a new one. */
typedef uint32_t Md5Place;

typedef struct {
    ObJob *job;
    ObBytes text;
    size_t offset;
    bool is_json;    /* Colons and commas are words too. */
    bool has_commas; /* Some number has had a decimal comma. */
    size_t start;    /* The word that was last taken starts here. */
} Md5Reader;

static inline Md5Place md5_place(const Md5Reader *reader) {
    return (Md5Place)reader->offset + 1;
}

/* Takes the next word, with its quotes if it has any. It is empty at the end of the text. */
ObBytes md5_take_word(Md5Reader *reader);

/* Takes the next word if it is this one in any letter case, and returns whether it was. */
bool md5_accept(Md5Reader *reader, const char *word);

/* These fail unless the next word is of their kind. `what` names it in the error. */
void md5_expect(Md5Reader *reader, const char *word);
const char *md5_take_text(Md5Reader *reader, const char *what);
double md5_take_number(Md5Reader *reader, const char *what);
int32_t md5_take_int(Md5Reader *reader, const char *what, int64_t least, int64_t most);
void md5_take_vector(Md5Reader *reader, double *numbers, size_t count);

/* Takes a keyword and a count of things, of which each needs at least so many further bytes. */
size_t md5_take_count(Md5Reader *reader, const char *keyword, size_t bytes_each);

/* Fails with the number of the line that the last word is on. */
_Noreturn void md5_fail(const Md5Reader *reader, const char *problem);

/* Returns the rest of each comment that has this start, and stands before the next word. */
ObTexts md5_comments_ahead(const Md5Reader *reader, const char *start);

typedef struct {
    ObBuffer out;
    ObBytes old; /* This is the base's text. */
    const char *line_end;
    Md5Place next, last; /* These are the word to follow, and the one after the last followed. */
    bool in_comment;
    const char *outdated; /* Comments with this start are left out before the next word. */
} Md5Printer;

Md5Printer md5_start_printing(ObJob *job, ObBytes old);

/* Each of these puts `gap` before a new word. */
void md5_put_word(Md5Printer *printer, const char *gap, const char *word);
void md5_put_text(Md5Printer *printer, const char *gap, const char *text);
void md5_put_number(Md5Printer *printer, const char *gap, double number);
void md5_put_vector(Md5Printer *printer, const char *gap, const double *numbers, size_t count);

/* Puts the word that is followed, whatever it is, or else `word`. */
void md5_put_any(Md5Printer *printer, const char *gap, const char *word);

/* Replaces the comments with this start that stand before the next word, unless they are these. */
void md5_put_comments(Md5Printer *printer, const char *gap, const char *start, ObTexts rests);

/* Puts what follows the text's last word, and returns the whole. */
ObBytes md5_finish_printing(Md5Printer *printer);

/* Returns a name as it can stand between quotes, and warns if that is another. */
const char *md5_quotable(ObJob *job, ObCulprit part);
