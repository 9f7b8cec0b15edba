/* Has what fitting a skeleton and taking over motion both need of a model. */
#pragma once

#include "model/document.h"
#include "rigging/skinning.h"

/* Returns three vertices for each triangle of all meshes, whose vertices follow each other. */
ObInts ob_triangles_of_model(ObJob *job, const ObModel *model);

/* Returns a skin that is bound to the model's nodes at rest. The weights' bones are those nodes. */
ObSkin ob_skin_of(ObJob *job, const ObModel *model, const ObWeights *weights, size_t count);
