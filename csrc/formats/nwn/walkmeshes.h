/* Makes a model's walkmesh files: a placeable's .pwk, a door's .dwk and a tile's .wok. */
#pragma once

#include "formats/format.h"

typedef OB_ARRAY(ObModel) NwnModels;

/* Returns the new node that the nodes of that file hang under, or OB_NONE. For ".pwk" its name ends
 * in _pwk. */
int32_t nwn_walkmesh_holder(ObJob *job, const ObModel *model, const char *extension);

/* Gives each face of a walkmesh the surface that its material names, and then each walkmesh one
 * material. A new walkmesh also loses all that only serves to draw it. */
void nwn_settle_surfaces(ObJob *job, ObModel *model, bool is_walkmesh_file);

/* Returns the walkmeshes to write beside the model, each named like its file. It takes their nodes
 * out of the model, and makes a tile's aabb node and its .wok agree. `old_name` is the name that
 * the model had in its file. */
NwnModels nwn_walkmeshes(ObJob *job, const ObWriteRequest *request, ObModel *model,
                         const char *old_name);
