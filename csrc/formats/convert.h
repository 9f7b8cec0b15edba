/* Makes a document ready for a writer: the parts that were asked for, in the target game's terms.
 */
#pragma once

#include "formats/format.h"

/* It reads these options: `models` and `clips`, the positions of those to write; and `facing`, in
 * place of the source format's. A document of no format comes from Blender, and is of no game. */
ObWriteRequest ob_convert(ObJob *job, const ObWriteRequest *request, const ObFormat *target);
