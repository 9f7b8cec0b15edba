/* What the two readers share. */
#pragma once

#include "formats/format.h"
#include "formats/quake/poses.h"

/* Gives the document its one model, and that its one mesh, with room for the triangles. */
ObModel *ob_quake_begin(ObJob *job, ObFile file, ObDocument *document, size_t vertex_count,
                        size_t triangle_count);

/* Adds a triangle as the file has it: clockwise, with a texel at each corner. */
void ob_quake_add_triangle(ObMesh *mesh, const int32_t *vertices, const ObTexel *texels,
                           ObTexel skin_size);

/* Reads six floats that stand at `offset` in the file. */
ObBox ob_quake_read_box(ObJob *job, ObBytes file, size_t offset);

/* Decodes the poses into the mesh's frames, the first of which is also its rest shape. */
void ob_quake_read_poses(ObJob *job, ObMesh *mesh, ObPackedPoses poses);
