/* Turns the colours of face corners into those of vertices, which is how the games store them. */
#pragma once

#include "model/document.h"

/* Gives a vertex of each mesh a copy for every further colour that its corners have. */
void ob_give_vertices_colours(ObJob *job, ObModel *model);
