/* Damages a specimen in every place. */
#pragma once

#include "exercise.h"

typedef struct {
    size_t cuts, changes, allocations; /* cases of each kind */
    size_t loaded, faults;
} Tally;

/* One case in so many is tried, chosen at random but alike on every run. */
typedef struct {
    size_t damage, allocation;
} Strides;

/* Prints each fault. */
void sweep(const Specimen *specimen, Strides strides, Tally *tally);
