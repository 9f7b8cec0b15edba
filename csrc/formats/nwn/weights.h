/* Cuts a vertex's weights down to the four that the game takes. */
#pragma once

#include "formats/nwn/keywords.h"

/* A value of all zeros is a vertex without weights. */
typedef struct {
    size_t count; /* This counts all that were added. */
    const char *names[NWN_MOST_WEIGHTS];
    double weights[NWN_MOST_WEIGHTS];
} NwnWeights;

/* Adds a weight to a vertex. Beyond four, the smallest is dropped. Returns its place among the
 * four, or NWN_MOST_WEIGHTS if it gets none. */
size_t nwn_add_weight(NwnWeights *vertex, const char *name, double weight);

/* Fills a row of the `weights` list. If some went, the rest are scaled to add up to 1. */
void nwn_store_weights(const NwnWeights *vertex, const char **names, double *weights);
