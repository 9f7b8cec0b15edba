/* Lara is several moveables: her animations, her skin, its joints, and a set for each weapon. */
#pragma once

#include "formats/tomb/records.h"

/* A name for each bone if the object has her tree, else NULL. */
const char *const *tomb_limb_names(const TombObject *object);

/* The model on her body, as ObFormat.assemble describes; any other model as it is. */
ObModel tomb_assemble(ObJob *job, const ObDocument *document, const ObModel *model);
