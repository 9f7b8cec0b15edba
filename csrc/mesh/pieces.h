/* Divides a mesh's triangles into pieces that stay within a limit. */
#pragma once

#include "model/document.h"

/* Each piece lists its triangles in the mesh's order. */
typedef OB_ARRAY(ObInts) ObPieces;

typedef struct {
    size_t most_triangles, most_bones;
    /* Each vertex has `width` bones here, which are below `bone_count` or OB_NONE. The limit must
     * leave room for one triangle's. A mesh without a skin has a width of 0. */
    const int32_t *bones;
    size_t width, bone_count;
} ObPieceLimits;

/* Returns few and compact pieces of a mesh of triangles. There is at least one. */
ObPieces ob_divide_triangles(ObJob *job, const ObMesh *mesh, ObPieceLimits limits);
