/* The game has four weights a vertex. */
#pragma once

#include "formats/nwn/keywords.h"

/* All zeros is a vertex with none. */
typedef struct {
    size_t count; /* of all that were added */
    const char *names[NWN_MOST_WEIGHTS];
    double weights[NWN_MOST_WEIGHTS];
} NwnWeights;

/* Beyond four, the smallest goes. */
void nwn_add_weight(NwnWeights *vertex, const char *name, double weight);

/* Fills a row of the `weights` list. If some went, the rest are scaled to add up to 1. */
void nwn_store_weights(const NwnWeights *vertex, const char **names, double *weights);
