/* Reads the values of one statement of a text file. */
#pragma once

#include "base/scanner.h"
#include "formats/nwn/syntax.h"

typedef struct {
    ObJob *job;
    ObScanner scanner;
    OB_ARRAY(double) numbers; /* These belong to the statement that is being read. */
    size_t capacity;
} NwnParser;

/* Reads a statement's values. `rest` is what follows the keyword on its line, and a list's rows are
 * taken from the scanner. */
void nwn_read_values(NwnParser *parser, NwnStatement *statement, ObBytes rest);

/* Returns what remains of a line as one name, without a comment after it. */
const char *nwn_name_in(ObJob *job, ObBytes rest);
