#pragma once

#include "formats/format.h"

/* As ObFormat.make. The first three need the document as it was read:
 * "sounds": a line of number and name for each;
 * "sound": its companions with the options `sample` and `number` added;
 * "boxes": six floats for each stored key of the options `model` and `clip`, in the document's
 * axes; "graph": the state machine of each model, or of `model`, for Graphviz. */
ObFiles tomb_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);
