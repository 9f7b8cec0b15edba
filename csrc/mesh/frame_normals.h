/* Turns a mesh's normals with its surface, from frame to frame. */
#pragma once

#include "model/document.h"

typedef struct ObFrameNormals ObFrameNormals;

/* Returns NULL for a mesh that has no normals of its own. It must have been creased. */
ObFrameNormals *ob_begin_frame_normals(ObJob *job, const ObMesh *mesh);

/* Returns each vertex's normal, which lies on the surface as it does at rest. They last until the
 * next call, and come soonest in the order of the frames. */
const float *ob_normals_of_frame(ObFrameNormals *normals, size_t frame);
