/* Repeats and drops vertices, corners and faces, with all that they carry. */
#pragma once

#include "model/document.h"

/* Returns the rows of `width` floats that `picks` lists, or none if there are no rows. */
ObFloats ob_pick_rows(ObJob *job, ObFloats rows, size_t width, ObInts picks);

/* Makes the mesh's vertices those that `picks` lists. Its corners are the caller's to set. */
void ob_pick_vertices(ObJob *job, ObMesh *mesh, ObInts picks);

/* Makes the mesh's corners those that `picks` lists. The caller sets `face_starts`. */
void ob_pick_corners(ObJob *job, ObMesh *mesh, ObInts picks);

/* Returns a mesh of those faces alone, which still has all the vertices. */
ObMesh ob_keep_faces(ObJob *job, const ObMesh *mesh, ObInts faces);

/* Returns a mesh of those faces alone, and of the vertices that they use. */
ObMesh ob_pick_faces(ObJob *job, const ObMesh *mesh, ObInts faces);

/* Returns the mesh with each quad as two triangles. */
ObMesh ob_triangulated_mesh(ObJob *job, const ObMesh *mesh);
