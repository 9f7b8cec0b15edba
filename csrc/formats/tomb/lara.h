/* Lara is several moveables: her animations, her skin, its joints, and a set for each weapon. */
#pragma once

#include "formats/tomb/records.h"

/* Returns a name for each bone if the object has Lara's tree, and else NULL. */
const char *const *tomb_limb_names(const TombObject *object);

/* Returns one of Lara's models on her body, as ObFormat.assemble describes. Any other model is
 * returned as it is. */
ObModel tomb_assemble(ObJob *job, const ObDocument *document, const ObModel *model);
