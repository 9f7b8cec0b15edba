/* Works out planes, normals and tangents as the game does.
 *
 * Vertices are joined only if their normals are exactly equal, so the order of each sum and product
 * here is the game's too. */
#pragma once

#include "formats/nwn/faces.h"
#include "mesh/variants.h"

/* Computes a triangle's unit normal and its distance. One without an area faces +X. */
void nwn_face_plane(ObFloats positions, const int32_t *vertices, float *plane);

/* Returns a normal for each corner, from the smoothing groups. */
ObFloats nwn_smooth_normals(ObJob *job, const NwnFaces *faces);

/* Returns a tangent and a sign for each vertex of `variants`, from the faces that `kept` lists.
 * `normals` has one for each corner. If it `may_split`, a vertex that meets both signs gets a copy,
 * and `variants` then has that at the later corners. */
ObFloats nwn_make_tangents(ObJob *job, const NwnFaces *faces, ObInts kept, ObFloats normals,
                           ObVariants *variants, bool may_split);
