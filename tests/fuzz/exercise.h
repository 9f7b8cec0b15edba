/* Does to a file all that importing and exporting do, and judges the outcome. The sweeps and the
 * fuzzers share this. Memory faults and leaks are left to the sanitizers. */
#pragma once

#include "specimens.h"

typedef struct {
    bool loaded;
    size_t allocations;
    char fault[2 * OB_MESSAGE_SIZE]; /* the promise that was broken, or empty */
} Outcome;

typedef struct {
    const Specimen *specimen;
    ObBytes bytes;             /* in place of its own */
    size_t way;                /* picks one edit and one other format, as all would be slow */
    size_t failing_allocation; /* or 0 */
} Trial;

/* There are this many different ways. */
size_t way_count(void);

/* Aborts if it takes several seconds of processor time. */
Outcome exercise(Trial trial);

/* The way that fuzzers take for these bytes. */
size_t way_for(ObBytes bytes);
