/* Computes where a model's nodes and vertices are at one moment. */
#pragma once

#include "model/document.h"

typedef struct {
    ObFloats matrices;  /* Each node has one in the model's space, as 4x4 in columns. */
    ObFloats positions; /* The vertices of all meshes follow each other. */
    /* These bound the vertices that faces use, and are zeros if there are none. */
    float low[3], high[3];
} ObPose;

/* Returns the model as a clip shows it at that time, or at rest if `clip` is NULL. A loop repeats,
 * and any other clip holds its ends. */
ObPose ob_pose(ObJob *job, const ObModel *model, const ObClip *clip, double seconds);

/* Returns only the pose's positions, and keeps no other memory. */
ObFloats ob_posed_positions(ObJob *job, const ObModel *model, const ObClip *clip, double seconds);

/* Returns each node's matrix at rest, without posing any vertices. */
ObFloats ob_rest_matrices(ObJob *job, const ObModel *model);
