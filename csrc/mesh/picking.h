/* Repeating and dropping vertices, corners and faces, with all that they carry. */
#pragma once

#include "model/document.h"

/* The rows of `width` floats that `picks` lists; none if there are no rows. */
ObFloats ob_pick_rows(ObJob *job, ObFloats rows, size_t width, ObInts picks);

/* Makes the mesh's vertices those that `picks` lists. Its corners are the caller's to set. */
void ob_pick_vertices(ObJob *job, ObMesh *mesh, ObInts picks);

/* The same for its corners. `face_starts` is the caller's to set. */
void ob_pick_corners(ObJob *job, ObMesh *mesh, ObInts picks);

/* Those faces alone, and the vertices that they use. */
ObMesh ob_pick_faces(ObJob *job, const ObMesh *mesh, ObInts faces);

/* With each quad as two triangles. */
ObMesh ob_triangulated_mesh(ObJob *job, const ObMesh *mesh);
