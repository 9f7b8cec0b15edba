/* Makes meshes and nodes of the pieces that a mesh is split into. */
#pragma once

#include "formats/nwn/keywords.h"
#include "mesh/pieces.h"

/* Returns the type of the node that a mesh is written as, or NWN_DUMMY if it only hangs on a node
 * and will get one of its own. */
NwnType nwn_type_of_mesh(const ObModel *model, size_t index);

/* Returns the model with each mesh replaced by its `pieces`. One that has none stays whole. */
ObModel nwn_in_pieces(ObJob *job, const ObModel *model, const ObPieces *pieces);
