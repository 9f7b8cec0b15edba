/* Lara is several moveables: her animations, her skin, its joints, and a set for each weapon. */
#pragma once

#include "formats/tomb/records.h"

/* Returns a name for each bone if the object has Lara's tree, and else NULL. */
const char *const *tomb_limb_names(const TombObject *object);

/* Returns a model without the meshes that its game does not draw, and one of Lara's on her body, as
 * ObFormat.assemble describes. */
ObModel tomb_assemble(ObJob *job, const ObDocument *document, const ObModel *model);

/* Adds findings for LARA_SKIN_JOINTS where the engine can't weld it to her skin. */
void tomb_check_joints(ObChecker *checker);
