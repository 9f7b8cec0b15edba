/* Builds the tree of nodes, and hangs the meshes, skins and lights in it. */
#pragma once

#include "formats/gltf/writer.h"

/* Adds the model to the scene's list of nodes. Its materials must be in the file. */
void gltf_add_nodes(GltfModel *model, ObJson *scene);
