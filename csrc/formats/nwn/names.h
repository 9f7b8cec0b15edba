/* Makes names that the game can read. */
#pragma once

#include "base/name_map.h"
#include "model/document.h"

/* Returns the name as one word of at most so many bytes, which ends with a whole letter. */
const char *nwn_one_word(ObJob *job, const char *name, size_t longest);

/* Returns a name of one word that is none of `taken`, and adds it to those. */
const char *nwn_claim_name(ObJob *job, ObNameMap *taken, const char *wanted, size_t longest);

/* Does the same with a name that ends in a number: the first free one after `last`, which then
 * becomes that number. */
const char *nwn_claim_numbered_name(ObJob *job, ObNameMap *taken, const char *wanted,
                                    size_t longest, size_t *last);

/* Gives each new clip a name of its own that is short enough to play. The model must own its list
 * of clips. */
void nwn_name_clips(ObJob *job, ObModel *model);
