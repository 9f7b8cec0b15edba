/* Finds how a few neighbouring keys of a node track can do with one less. */
#pragma once

#include "model/document.h"

enum { OB_RUN_KEYS = 5 };

/* A run is some keys of a reduced track. Each stands at the time of one of the original's. */
typedef struct {
    size_t count;
    size_t keys[OB_RUN_KEYS]; /* These index the original's. */
    float values[OB_RUN_KEYS][4];
    double error; /* This estimates the distance or angle from the original. */
} ObKeyRun;

/* Returns the run without its key at `place`, which is neither end. The other inner keys take the
 * times and values that follow the original best. */
ObKeyRun ob_without_key(const ObTrack *original, const ObKeyRun *run, size_t place);
