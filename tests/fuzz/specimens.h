/* Reads the small files that sweeps and fuzzers damage, as tests/fuzz/seeds/list.txt lists them. */
#pragma once

#include "formats/format.h"

typedef struct {
    const char *target; /* This is the reader or decoder, which names a fuzzer. */
    const char *path;   /* This is relative to tests/fuzz/seeds. */
    ObFiles files;      /* These are all the files of its folder. A user opens the first. */
    size_t damaged;     /* This is which of them this is. */
} Specimen;

typedef OB_ARRAY(Specimen) Specimens;

ObBytes read_file(ObJob *job, const char *path);

/* Returns the specimens of one target, or all of them if that is NULL. */
Specimens read_specimens(ObJob *job, const char *target);

/* A fuzzer's input is a specimen's path on a line, then the bytes to put in its place. This takes
 * off that line. It returns NULL if it names none. */
const Specimen *take_specimen(Specimens specimens, ObBytes *input);
