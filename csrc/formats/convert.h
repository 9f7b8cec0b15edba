/* Makes a document ready for a writer, with the parts that were asked for, in the target game's
 * terms. */
#pragma once

#include "formats/format.h"

/* Returns the request as the target's writer needs it. The options `models` and `clips` are the
 * indices of those to write, and `facing` replaces the source format's. A document of no format
 * comes from Blender, and is of no game. */
ObWriteRequest ob_convert(ObJob *job, const ObWriteRequest *request, const ObFormat *target);

/* Returns a game's own document with its new parts made into what the game needs, as those of a
 * converted one are. Parts that have an origin are left alone as far as the format allows. */
const ObDocument *ob_fit_new_parts(ObJob *job, const ObWriteRequest *request);
