#include "sweeps.h"

#include <stdio.h>

static bool is_chosen(size_t stride) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % stride == 0;
}

static Outcome try(Trial trial, const char *damage, size_t offset, Tally *tally) {
    Outcome outcome = exercise(trial);
    tally->loaded += outcome.loaded;
    if (*outcome.fault) {
        tally->faults++;
        printf("%s %s %zu: %s\n", trial.specimen->path, damage, offset, outcome.fault);
    }
    return outcome;
}

static void try_bytes(const Specimen *specimen, ObBytes bytes, const char *damage, size_t offset,
                      Tally *tally) {
    try((Trial){specimen, bytes, way_for(bytes), 0}, damage, offset, tally);
}

static void change_bytes(const Specimen *specimen, ObBytes bytes, size_t stride, Tally *tally) {
    static const char *const damages[] = {"with 1 more at", "with 1 less at", "with 0 at",
                                          "with 255 at"};
    for (size_t at = 0; at < bytes.count; at++) {
        uint8_t original = bytes.at[at];
        const uint8_t values[] = {(uint8_t)(original + 1), (uint8_t)(original - 1), 0, UINT8_MAX};
        for (size_t i = 0; i < OB_COUNT(values); i++) {
            bytes.at[at] = values[i];
            if (values[i] != original && !memchr(values, values[i], i) && is_chosen(stride)) {
                tally->changes++;
                try_bytes(specimen, bytes, damages[i], at, tally);
            }
        }
        bytes.at[at] = original;
    }
}

void sweep(const Specimen *specimen, Strides strides, Tally *tally) {
    ObBytes bytes = specimen->files.at[specimen->damaged].bytes;
    for (size_t size = 0; size < bytes.count; size++) {
        if (is_chosen(strides.damage)) {
            tally->cuts++;
            try_bytes(specimen, (ObBytes){bytes.at, size}, "cut at", size, tally);
        }
    }
    change_bytes(specimen, bytes, strides.damage, tally);
    /* The others of its folder would only repeat these. */
    if (specimen->damaged > 0) {
        return;
    }
    Trial whole = {specimen, bytes, 0, 0};
    Outcome outcome = try(whole, "whole, of size", bytes.count, tally);
    if (!outcome.loaded) {
        tally->faults++;
        printf("%s does not load\n", specimen->path);
    }
    while (++whole.failing_allocation <= outcome.allocations) {
        if (is_chosen(strides.allocation)) {
            tally->allocations++;
            try(whole, "without allocation", whole.failing_allocation, tally);
        }
    }
}
