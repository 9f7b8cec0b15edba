/* Finds a compiled mesh's vertices, and each face's neighbours. */
#pragma once

#include "formats/nwn/faces.h"
#include "mesh/variants.h"

/* Returns vertices in the order of first use, each for all the corners that are equal in every
 * respect. `normals` has one for each corner. */
ObVariants nwn_join_corners(ObJob *job, const NwnBlock *node, const NwnFaces *faces,
                            ObFloats normals);

/* Returns the mesh's own vertices under their own numbers, and after them a copy wherever the
 * corners at one differ. This is for a mesh that was compiled before. */
ObVariants nwn_split_vertices(ObJob *job, const NwnBlock *node, const NwnFaces *faces,
                              ObFloats normals);

/* Returns the faces that have three different vertices. */
ObInts nwn_proper_faces(ObJob *job, ObInts corners);

/* Returns the same corners, with one number for all the vertices at one position. */
ObInts nwn_corners_by_position(ObJob *job, ObFloats positions, ObInts corners);

/* Returns the first other face at the edge that starts at each corner, or OB_NONE. */
int32_t *nwn_neighbours(ObJob *job, ObInts corners);
