/* Gives a mesh of vertex frames the vertices that a game with one normal a vertex needs. */
#pragma once

#include "model/document.h"

/* Returns each corner's normal, from the layer "normal" or else from "smoothing". It returns none
 * for a mesh that has neither, whose vertices are all smooth. */
ObFloats ob_corner_normals(ObJob *job, const ObMesh *mesh);

/* Gives a mesh the layer "normal" if it lacks it, so that its shading outlasts a cut or a join. */
void ob_give_corners_normals(ObJob *job, ObMesh *mesh);

/* Turns each corner's normal as its face turns from the mesh's own positions to `positions`. */
void ob_turn_normals(const ObMesh *mesh, ObFloats positions, ObFloats normals);

/* Returns for each vertex the first that lies where it does, at rest and in every frame. One that
 * is marked as `unwelded` has a place of its own. */
int32_t *ob_find_places(ObJob *job, const ObMesh *mesh, const bool *unwelded);

typedef struct {
    /* Corners at one place share a vertex if the cosine between their normals is above this. At 1
     * they must agree, and at -1 no vertex is split. */
    float least_cosine;
    const int32_t *places; /* Only vertices that have the same one are welded. */
    const bool *kept;      /* This marks the vertices that stay though no face has them. */
} ObCreasing;

/* Returns the mesh with its vertices split at sharp edges, and welded where they agree in their
 * normals and places. Those that no face has are left out, and the others keep their order.
 * A copy has no origin. A corner whose normal is zero stays with its vertex. */
ObMesh ob_creased_mesh(ObJob *job, const ObMesh *mesh, ObCreasing creasing);

/* Returns how many vertices the mesh needs if each can have only one UV. */
size_t ob_count_with_uvs(ObJob *job, const ObMesh *mesh);
