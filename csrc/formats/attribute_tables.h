/* Validates attributes that come from outside the core against the games' tables.
 *
 * Any game's attribute is valid in any document, since a scene in Blender may carry the settings of
 * several games at once. A writer ignores those of other games. */
#pragma once

#include "formats/format.h"

/* Fails if a part has an attribute that no table lists for its kind of part, with its type. */
void ob_validate_attributes(ObJob *job, const ObDocument *document);

/* Fails if no table lists one of these options with its type. */
void ob_validate_options(ObJob *job, ObAttributes options);
