/* A model with some of its parts, in another order, and all references renumbered. */
#pragma once

#include "model/document.h"

/* A mesh may be picked twice. Its tracks go with it. */
ObModel ob_pick_meshes(ObJob *job, const ObModel *model, ObInts picks);

/* OB_NONE adds a root above all. The parents and the meshes' nodes must be among those picked. */
ObModel ob_pick_nodes(ObJob *job, const ObModel *model, ObInts picks);

/* Vertex frames go with their clips. */
ObModel ob_pick_clips(ObJob *job, const ObModel *model, ObInts picks);
