/* Reads a mesh's statements into arrays. */
#pragma once

#include "formats/nwn/syntax.h"

typedef struct {
    ObFloats positions;
    ObInts corners, texels; /* Each face has three of each. */
    ObInts smoothing, surfaces, mirrors;
    ObInts rows;               /* These index the `faces` list, which may hold unusable rows too. */
    ObFloats uvs[NWN_UV_SETS]; /* A set has two numbers a corner, or none. */
} NwnFaces;

NwnFaces nwn_read_faces(ObJob *job, const NwnBlock *node, bool quiet);

/* Returns the samples of a clip's animmesh, for the model's mesh. Each may lack positions or
 * UVs. */
ObFrames nwn_read_frames(ObJob *job, const NwnBlock *node, const NwnFaces *mesh);

/* Computes the matrix from a skin's space to a bone's, given the matrix of each at rest. */
void nwn_bind_matrix(const float *bone, const float *skin, float *matrix);
