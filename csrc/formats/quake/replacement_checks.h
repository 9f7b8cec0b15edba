/* Compares a replacement with its original, and holds it against the limits of the engines. */
#pragma once

#include "formats/quake/engines.h"
#include "formats/quake/original.h"

/* Returns the engines that would load the checker's file: the chosen one, else those of its
 * original's game, else all. `loads` is QUAKE_LOADS_MD3 or QUAKE_LOADS_MD5. */
QuakeEngines quake_engines_of_replacement(const ObChecker *checker, QuakeTrait loads);

/* Adds the findings about a document that quake_take_original has seen. The model's clips must be
 * those that it returned. `skin_count` is OB_NONE where the original's skins are used. */
void quake_check_replacement(ObChecker *checker, QuakeTrait loads, int32_t skin_count);

/* This is one limit of the engines, which go by their names. */
typedef struct {
    const char *what, *remedy;
    struct {
        const char *engine;
        int32_t most;
    } of[5];
} QuakeCeiling;

/* Adds a finding if the count passes that limit of an engine that would load the file. */
void quake_check_ceiling(ObChecker *checker, QuakeTrait loads, ObPartIndex culprit, size_t count,
                         const QuakeCeiling *ceiling);
