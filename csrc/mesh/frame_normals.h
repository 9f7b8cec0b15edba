/* Turns a mesh's normals with its surface, from frame to frame. */
#pragma once

#include "model/document.h"

/* Gives the frames of a creased mesh normals, which lie on the surface as they do at rest. */
void ob_give_frames_normals(ObJob *job, ObMesh *mesh);
