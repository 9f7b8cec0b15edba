/* Makes a model of some of another's parts, in any order, with all references renumbered. */
#pragma once

#include "model/document.h"

/* Returns the model with only the picked meshes and their tracks. A mesh may be picked twice. */
ObModel ob_pick_meshes(ObJob *job, const ObModel *model, ObInts picks);

/* Returns the model with only the picked nodes. OB_NONE adds a root above all. The parents and the
 * meshes' nodes must be among those picked, but for bones that have no weight. */
ObModel ob_pick_nodes(ObJob *job, const ObModel *model, ObInts picks);

/* Returns the model with each node after its parent again, once some have been given others. */
ObModel ob_with_parents_first(ObJob *job, const ObModel *model);

/* Returns the model with only the picked clips and their vertex frames. */
ObModel ob_pick_clips(ObJob *job, const ObModel *model, ObInts picks);
