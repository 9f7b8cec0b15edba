/* Reads and writes the ASCII encoding. */
#pragma once

#include "formats/nwn/syntax.h"

bool nwn_is_text(ObBytes bytes);
NwnFile nwn_parse(ObJob *job, ObBytes bytes);

/* Returns the supermodel's name without parsing the rest, or "" if there is none. */
const char *nwn_text_supermodel(ObJob *job, ObBytes bytes);

/* Returns a model's statements as text. `base` may be NULL. */
ObBytes nwn_print(ObJob *job, const NwnBlock *model, const NwnFile *base);
