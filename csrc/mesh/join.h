/* Joins several meshes into one. */
#pragma once

#include "model/document.h"

/* Returns one mesh with the first UV set and all the layers of each, but no skin or frames. Its
 * name and origins are those of the first that has an origin. */
ObMesh ob_join_meshes(ObJob *job, const ObMesh *meshes, size_t count);
