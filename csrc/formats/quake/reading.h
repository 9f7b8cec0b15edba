/* Defines what the two readers share. */
#pragma once

#include "formats/format.h"
#include "formats/quake/poses.h"

/* Gives the document its one model, and that its one mesh, with room for the triangles. */
ObModel *quake_begin(ObJob *job, ObFile file, ObDocument *document, size_t vertex_count,
                     size_t triangle_count);

/* Adds a triangle as the file has it: clockwise, with a texel at each corner. */
void quake_add_triangle(ObMesh *mesh, const int32_t *vertices, const QuakeTexel *texels,
                        QuakeTexel skin_size);

/* Reads six floats that stand at `offset` in the file. */
QuakeBox quake_read_box(ObJob *job, ObBytes file, size_t offset);

/* Decodes the poses into the mesh's frames, the first of which is also its rest shape. */
void quake_read_poses(ObJob *job, ObMesh *mesh, QuakePackedPoses poses);
