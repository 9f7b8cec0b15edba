/* The small files that sweeps and fuzzers damage, as tests/fuzz/seeds/list.txt lists them. */
#pragma once

#include "formats/format.h"

typedef struct {
    const char *target; /* the reader or decoder, which names a fuzzer */
    const char *path;   /* within tests/fuzz/seeds */
    ObFiles files;      /* all of its folder; a user opens the first */
    size_t damaged;     /* which of them this is */
} Specimen;

typedef OB_ARRAY(Specimen) Specimens;

ObBytes read_file(ObJob *job, const char *path);

/* Those of one target, or with NULL all. */
Specimens read_specimens(ObJob *job, const char *target);

/* A fuzzer's input is a specimen's path on a line, then the bytes to put in its place. This takes
 * off that line. NULL if it names none. */
const Specimen *take_specimen(Specimens specimens, ObBytes *input);
