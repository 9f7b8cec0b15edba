/* Makes names that the game can read. */
#pragma once

#include "model/document.h"

/* Returns the name as one word of at most so many bytes. */
const char *nwn_one_word(ObJob *job, const char *name, size_t longest);

/* Returns a name of one word that is none of `taken`, and adds it to those. */
const char *nwn_claim_name(ObJob *job, ObTexts *taken, const char *wanted, size_t longest);
