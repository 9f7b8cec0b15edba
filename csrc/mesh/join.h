/* Moving, cutting and joining meshes. */
#pragma once

#include "model/document.h"

/* Takes positions, frames and normals through a 4x4 matrix in columns. A mirror turns the faces
 * over, so that they still look outward. */
ObMesh ob_moved_mesh(ObJob *job, const ObMesh *mesh, const float *matrix);

/* Those faces alone, and the vertices that they use. */
ObMesh ob_pick_faces(ObJob *job, const ObMesh *mesh, ObInts faces);

/* With each quad as two triangles. */
ObMesh ob_triangulated_mesh(ObJob *job, const ObMesh *mesh);

/* One mesh with the first UV set and all the layers of each, but no skin or frames. Its name and
 * origins are those of the first that has an origin. */
ObMesh ob_join_meshes(ObJob *job, const ObMesh *meshes, size_t count);
