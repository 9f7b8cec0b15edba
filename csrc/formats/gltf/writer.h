/* Declares the steps that turn a document into glTF's JSON and its one buffer. */
#pragma once

#include "base/buffer.h"
#include "formats/gltf/names.h"
#include "formats/remaster.h"

typedef struct GltfBuffer GltfBuffer;
typedef struct GltfImages GltfImages;

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    ObCompanions *companions;
    bool embeds_images, quantizes;
    ObJson *root;
    GltfBuffer *buffer;
    GltfImages *images;
    GltfNames node_names, mesh_names, material_names, image_names, clip_names;
} GltfWriter;

/* This is a model on its way into the file, in glTF's axes and units. */
typedef struct {
    GltfWriter *writer;
    const ObRemaster *remaster;
    ObModel model;
    int32_t first_node; /* Its nodes follow each other in the file from this one on. */
    int32_t *materials; /* Each look has its material here, or OB_NONE if nothing shows it. */
    ObInts variants;    /* These looks are the file's variants from `first_variant` on. */
    int32_t first_variant;
    int32_t *mesh_nodes; /* Each mesh has the file's node that shows it, or OB_NONE. */
} GltfModel;

/* Returns a writer that has all but the buffer's own entry. This is in from_document.c. */
GltfWriter *gltf_from_document(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                               bool is_binary);

/* Adds an object to one of the file's lists, such as "nodes", and stores its index. */
ObJson *gltf_add(GltfWriter *writer, const char *list, int32_t *index);

/* Returns the object in which an owner has its values for an extension, and notes that as used. */
ObJson *gltf_extension(GltfWriter *writer, ObJson *owner, const char *name);

/* Returns a path with the escapes that a URI needs. */
const char *gltf_uri(ObJob *job, const char *path);

/* The functions from here on are in buffer.c. */

typedef enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT,
} GltfComponent;

/* This says how an accessor stores its rows. */
typedef struct {
    GltfComponent component;
    size_t width;
    bool is_normalized; /* Its integers stand for numbers up to 1. */
    bool is_vertex_data, has_bounds;
} GltfLayout;

GltfBuffer *gltf_new_buffer(ObJob *job);

/* These return an accessor's index. Equal rows in one layout share an accessor. */
int32_t gltf_add_rows(GltfWriter *writer, GltfLayout layout, ObFloats rows);
int32_t gltf_add_indices(GltfWriter *writer, ObInts indices, size_t vertex_count);

/* Returns an accessor of `count` rows of floats, which are zeros but for those at the rising
 * `places`. */
int32_t gltf_add_sparse_rows(GltfWriter *writer, GltfLayout layout, size_t count, ObInts places,
                             ObFloats rows);

/* Returns a view that has these bytes alone. */
int32_t gltf_add_view(GltfWriter *writer, ObBytes bytes);

uint64_t gltf_hash(ObBytes bytes);

/* Adds the buffer's entry, with its file if that is not NULL, and returns its size. */
size_t gltf_close_buffer(GltfWriter *writer, const char *file_name);
void gltf_put_buffer(const GltfWriter *writer, ObBuffer *out);
