/* Blender's meshes can't hold a face that repeats a vertex, or two faces on the same vertices.
 * Such faces get copies of their vertices on the way in, which are welded back on the way out. */
#pragma once

#include "model/document.h"

/* Returns the origin that marks a copy of vertex `v`. The function is its own inverse. */
static inline int32_t ob_copy_origin(int32_t v) {
    return -2 - v;
}

/* Returns the mesh with copies of vertices for such faces. The copies follow the mesh's own
 * vertices, and `vertex_origins` marks them. */
ObMesh ob_split_mesh(ObJob *job, const ObMesh *mesh);

/* Welds each copy that still lies on its original in every frame. */
ObMesh ob_weld_mesh(ObJob *job, const ObMesh *mesh);
