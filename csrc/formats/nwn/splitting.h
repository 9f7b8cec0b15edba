/* Splits meshes into those that the game can hold. */
#pragma once

#include "model/document.h"

/* Returns the model with triangles, and one material a mesh. */
ObModel nwn_split_meshes(ObJob *job, const ObModel *model);
