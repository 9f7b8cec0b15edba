/* Works on the bare shape of a walkmesh: its triangles in the model's space, and their surfaces. */
#pragma once

#include "model/document.h"

bool nwn_is_aabb(const ObModel *model, const ObMesh *mesh);

/* Returns those meshes as one shape. A face that has no surface gets the `usual` one. */
ObMesh nwn_shape_of(ObJob *job, const ObModel *model, ObInts meshes, int32_t usual);

/* Returns the shape of the model's aabb nodes. Without any, it has no corners. */
ObMesh nwn_floor_of(ObJob *job, const ObModel *model);

/* Returns whether two shapes have the same faces and surfaces, to within so many metres. */
bool nwn_same_shape(const ObMesh *a, const ObMesh *b, float tolerance);

/* Adds a node to a walkmesh, for a shape or else for a place. No such node has a parent in its own
 * file, and each names the `holder`. */
void nwn_add_shape(ObJob *job, ObModel *walkmesh, const char *holder, ObMesh shape,
                   const char *type);
void nwn_add_place(ObJob *job, ObModel *walkmesh, const char *holder, const char *name,
                   const float *matrix);
