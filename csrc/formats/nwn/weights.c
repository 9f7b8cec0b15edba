#include "formats/nwn/weights.h"

size_t nwn_add_weight(NwnWeights *vertex, const char *name, double weight) {
    bool full = vertex->count >= NWN_MOST_WEIGHTS;
    size_t slot = full ? 0 : vertex->count;
    for (size_t i = 1; full && i < NWN_MOST_WEIGHTS; i++) {
        slot = vertex->weights[i] < vertex->weights[slot] ? i : slot;
    }
    vertex->count++;
    if (full && weight <= vertex->weights[slot]) {
        return NWN_MOST_WEIGHTS;
    }
    vertex->names[slot] = name;
    vertex->weights[slot] = weight;
    return slot;
}

void nwn_store_weights(const NwnWeights *vertex, const char **names, double *weights) {
    double sum = 0;
    for (size_t i = 0; vertex->count > NWN_MOST_WEIGHTS && i < NWN_MOST_WEIGHTS; i++) {
        sum += vertex->weights[i];
    }
    for (size_t i = 0; i < NWN_MOST_WEIGHTS; i++) {
        names[i] = i < vertex->count ? vertex->names[i] : "";
        weights[i] = vertex->weights[i] / (sum > 0 ? sum : 1);
    }
}
