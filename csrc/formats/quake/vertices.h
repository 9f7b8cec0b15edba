/* Settles which vertices a file gets. */
#pragma once

#include "formats/quake/engines.h"

/* Returns the mesh with a vertex for each side of a sharp edge, and without doubles and loose ones.
 * Those that came from the game stay as they are, unless they have become sharp or loose. If sharp
 * edges would pass the engine's limit, the gentlest are smoothed. */
ObMesh quake_settle_vertices(ObJob *job, const ObWriteRequest *request, QuakeTrait file_type,
                             const ObMesh *mesh);
