/* Describes one material's triangles, as meshes.c hands them to morph_targets.c. */
#pragma once

#include "formats/gltf/writer.h"

typedef struct {
    ObJson *json;
    /* Each of its vertices stands for this corner and this vertex of the mesh. */
    ObInts corners, vertices;
    ObFloats normals; /* These are its vertices' at rest. */
} GltfPrimitive;

typedef OB_ARRAY(GltfPrimitive) GltfPrimitives;

/* Returns the layout of a vertex attribute. `small` is its type if the file is quantized. */
static inline GltfLayout gltf_vertex_layout(const GltfWriter *writer, size_t width,
                                            GltfComponent small) {
    bool is_small = writer->quantizes && small != GLTF_FLOAT;
    return (GltfLayout){is_small ? small : GLTF_FLOAT, width, is_small, .is_vertex_data = true};
}

/* Gives each primitive a target for each frame. The mesh has one normal at each vertex. */
void gltf_add_morph_targets(GltfWriter *writer, const ObMesh *mesh, GltfPrimitives primitives,
                            float scale);
