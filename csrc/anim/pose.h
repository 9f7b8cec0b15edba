/* Where a model's nodes and vertices are at one moment. */
#pragma once

#include "model/document.h"

typedef struct {
    ObFloats matrices;     /* each node's, in the model's space: 4x4 in columns */
    ObFloats positions;    /* of all meshes' vertices, one mesh after another */
    float low[3], high[3]; /* over the vertices that faces use; zeros if there are none */
} ObPose;

/* With no clip, the rest pose. A loop repeats; any other clip holds its ends. */
ObPose ob_pose(ObJob *job, const ObModel *model, const ObClip *clip, double seconds);

/* The rest pose's matrices alone. */
ObFloats ob_rest_matrices(ObJob *job, const ObModel *model);
