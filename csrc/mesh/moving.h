/* Transforms a mesh into another space. */
#pragma once

#include "model/document.h"

/* Takes positions, frames and normals through a 4x4 matrix in columns. A mirror flips the faces, so
 * that they still look outward. */
ObMesh ob_moved_mesh(ObJob *job, const ObMesh *mesh, const float *matrix);

/* Takes points that nothing else shares through such a matrix, in place. */
void ob_move_points(ObFloats points, const float *matrix);
