/* Damages a specimen at every byte. */
#pragma once

#include "exercise.h"

typedef struct {
    size_t cuts, changes, allocations; /* These count the cases of each kind. */
    size_t loaded, faults;
} Tally;

/* One case in so many is tried, chosen at random but alike on every run. */
typedef struct {
    size_t damage, allocation;
} Strides;

/* Tries the cases, and prints each fault. */
void sweep(const Specimen *specimen, Strides strides, Tally *tally);
