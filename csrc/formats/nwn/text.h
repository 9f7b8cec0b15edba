/* The ASCII encoding. */
#pragma once

#include "formats/nwn/syntax.h"

bool nwn_is_text(ObBytes bytes);
NwnFile nwn_parse(ObJob *job, ObBytes bytes);

/* Without parsing the rest; "" if it has none. */
const char *nwn_text_supermodel(ObJob *job, ObBytes bytes);

/* `base` may be NULL. */
ObBytes nwn_print(ObJob *job, const NwnBlock *model, const NwnFile *base);
