/* Takes a body part off the skeleton that it was modelled on. The game hangs it on one joint of a
 * creature, so it must lie around that joint's origin and bring no joints of its own. */
#pragma once

#include "formats/nwn/from_document.h"

/* Moves a new part into the space of the bone that carries it, if it has that bone. Only the bones
 * that its skins are weighted to stay. */
void nwn_take_off_skeleton(ObJob *job, ObModel *model);

/* Removes those too from the statements, where the weights go on naming the creature's. */
void nwn_drop_creatures_nodes(const NwnExporter *exporter, NwnBlock *model);
