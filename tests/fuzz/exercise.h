/* Does to a file all that importing and exporting do, and judges the outcome. The sweeps and the
 * fuzzers share this. Memory faults and leaks are left to the sanitizers. */
#pragma once

#include "specimens.h"

typedef struct {
    bool loaded;
    size_t allocations;
    char fault[2 * OB_MESSAGE_SIZE]; /* This is the promise that was broken, or empty. */
} Outcome;

typedef struct {
    const Specimen *specimen;
    ObBytes bytes;             /* These replace the specimen's own. */
    size_t way;                /* This picks one edit and one other format, as all would be slow. */
    size_t failing_allocation; /* With 0 none fails. */
} Trial;

/* Returns how many different ways there are. */
size_t way_count(void);

/* Runs one trial. It aborts if that takes several seconds of processor time. */
Outcome exercise(Trial trial);

/* Returns the way that fuzzers take for these bytes. */
size_t way_for(ObBytes bytes);
