/* Turns meshes into glTF's, which have one primitive for each material. */
#pragma once

#include "formats/gltf/writer.h"

/* Returns the greatest coordinate among a mesh's positions, and among its frames' offsets. */
float gltf_reach_of(const ObMesh *mesh);

/* Adds a mesh that has faces, and returns its index. Its positions are divided by `scale`. */
int32_t gltf_add_mesh(GltfModel *model, const ObMesh *mesh, float scale);
