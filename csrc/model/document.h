/* Defines the one model that every format reads into and writes from.
 *
 * Time is seconds. Space is right-handed and Z up, in the file's units. Front faces are
 * counter-clockwise, v runs upward, and quaternions are x y z w.
 *
 * A finished document never changes: an edit makes a new one that shares what it left alone. A
 * part's `origin` is its index in the base, the document as it was read, or OB_NONE. It is only a
 * hint: writers compare values before they reuse the base's bytes. */
#pragma once

#include "model/common_attributes.h"

enum { OB_PALETTE_COLOURS = 256, OB_PALETTE_BYTES = 4 * OB_PALETTE_COLOURS };

typedef struct {
    const char *name;
    int32_t origin;
    int32_t width, height;
    ObBytes pixels; /* The top row comes first. A pixel is RGBA, or one index. */
    /* This is 256 x RGBA. RGBA pixels have none, or the one that they were painted from. */
    ObBytes palette;
    /* The game's editor shows the file at this path instead, if there is one. It may be NULL. */
    const char *link;
} ObImage;

typedef OB_ARRAY(ObImage) ObImages;

typedef struct {
    const char *name;
    int32_t origin;
    const char *texture;  /* This is the image's path as the file spells it, or "". */
    ObInts images;        /* These index the document's images. Several are shown in turn. */
    ObDoubles image_ends; /* If there are several, each one's turn ends at this time. */
    ObAttributes attributes;
} ObMaterial;

typedef struct {
    const char *name;
    int32_t origin;
    int32_t parent; /* This is an earlier node, or OB_NONE. */
    float translation[3], rotation[4], scale[3];
    ObAttributes attributes;
} ObNode;

typedef enum { OB_PER_VERTEX, OB_PER_FACE, OB_PER_CORNER, OB_DOMAIN_COUNT } ObDomain;

/* A layer has further values for each vertex, face or corner: one integer, or `width` floats. These
 * names have a meaning in all formats: "normal" (3 a corner), "colour" (RGBA a vertex, or a
 * corner until it is written) and "tangent" (x y z and a sign, a vertex). One float a vertex is a
 * weight from 0 to 1. */
typedef struct {
    const char *name;
    int32_t domain; /* This is an ObDomain. */
    ObInts values;
    int32_t width;
    ObFloats floats;
} ObLayer;

typedef struct {
    const char *name;
    ObFloats uvs; /* Each corner has two numbers. */
} ObUvSet;

typedef struct {
    const char *name;
    int32_t origin;
    ObFloats positions;
    /* Each vertex has three numbers. If there are none, they follow from the faces. */
    ObFloats normals;
    ObFloats uvs; /* Unless these are empty, they replace the first UV set. */
} ObFrame;

typedef OB_ARRAY(ObFrame) ObFrames;

/* Vertex v is weighted by entries starts[v] to starts[v + 1] of `slots` and `weights`. */
typedef struct {
    /* This has each slot's node, and is empty if the mesh is not skinned. */
    ObInts nodes;
    /* Each slot has a 4x4 matrix in columns, from the mesh's space to the node's. */
    ObFloats inverse_binds;
    ObInts starts, slots;
    ObFloats weights;
} ObSkin;

typedef struct {
    const char *name;
    int32_t origin;
    int32_t node; /* The mesh is parented to this node, unless it is OB_NONE. */
    ObFloats positions;
    /* This has each face's first corner, then the number of corners. */
    ObInts face_starts;
    ObInts corners; /* This has the vertex at each corner. */
    /* If this is empty, all faces have the model's first material, if any. */
    ObInts face_materials;
    ObInts vertex_origins, face_origins; /* If these are empty, each element is its own origin. */
    OB_ARRAY(ObUvSet) uv_sets;
    OB_ARRAY(ObLayer) layers;
    ObSkin skin;
    ObFrames frames;
    ObAttributes attributes;
} ObMesh;

typedef enum {
    OB_TRANSLATION, /* These three replace a node's rest value. */
    OB_ROTATION,
    OB_SCALE,
    OB_PROPERTY, /* This keys the node's attribute `property`. */
    OB_FRAME,    /* This keys which of a mesh's frames shows. Linear keys blend the two frames. */
    /* This keys how much of the mesh's frame `frame` is mixed into its rest positions. */
    OB_WEIGHT,
    OB_CHANNEL_COUNT
} ObChannel;

/* A bezier key holds three values: its own, then its in and out handles as offsets from it. */
typedef enum { OB_STEP, OB_LINEAR, OB_SLERP, OB_BEZIER, OB_INTERPOLATION_COUNT } ObInterpolation;

typedef struct {
    int32_t channel; /* This is an ObChannel. */
    int32_t target;  /* This is a node, or a mesh for OB_FRAME and OB_WEIGHT. */
    int32_t frame;
    const char *property;
    int32_t interpolation; /* This is an ObInterpolation. */
    int32_t width;         /* A value has this many numbers. */
    ObDoubles times;       /* There is at least one, and they never fall. Two alike are a jump. */
    ObFloats values;
} ObTrack;

typedef OB_ARRAY(ObTrack) ObTracks;

/* An event is anything that happens at a time or during one. */
typedef struct {
    const char *name;
    double time, duration;
    ObAttributes attributes;
} ObEvent;

typedef OB_ARRAY(ObEvent) ObEvents;

typedef struct {
    const char *name;
    int32_t origin;
    double seconds; /* Some real files have one below 0, which plays as 0. */
    /* This is in frames a second if the format stores a key on every frame, and else 0. */
    double rate;
    bool loop;
    /* This names the model whose file has the clip if that is another, and is else empty. */
    const char *inherited;
    ObTracks tracks;
    ObEvents events;
    ObAttributes attributes;
} ObClip;

typedef OB_ARRAY(ObClip) ObClips;

typedef struct {
    const char *name;
    int32_t origin;
    /* The game blends from a loop's last key to its first by itself, so the last key of any clip
     * stands one frame before its end. */
    bool wraps;
    bool is_companion; /* It only goes with the first model, as a walkmesh does. */
    OB_ARRAY(ObNode) nodes;
    OB_ARRAY(ObMesh) meshes;
    OB_ARRAY(ObMaterial) materials;
    ObClips clips;
    ObAttributes attributes;
} ObModel;

typedef struct {
    const char *format;
    double metres_per_unit;
    OB_ARRAY(ObModel) models;
    ObImages images;
    ObAttributes attributes; /* These describe what a file holds beside its models. */
    const void *encoding;    /* A base has its reader's record of each part's bytes here. */
    const void *original; /* One that `replaces` has its reader's record of the replaced model. */
} ObDocument;

static inline size_t ob_pixel_count(const ObImage *image) {
    return (size_t)image->width * (size_t)image->height;
}

static inline bool ob_is_indexed(const ObImage *image) {
    return image->pixels.count == ob_pixel_count(image);
}

static inline const char *ob_link_of(const ObImage *image) {
    return image->link ? image->link : "";
}

static inline size_t ob_vertex_count(const ObMesh *mesh) {
    return mesh->positions.count / 3;
}

static inline size_t ob_face_count(const ObMesh *mesh) {
    return mesh->face_starts.count - 1;
}

static inline size_t ob_triangle_count(const ObMesh *mesh) {
    return mesh->corners.count - 2 * ob_face_count(mesh);
}

/* Returns the index of a face's material. The model must have materials. */
static inline int32_t ob_material_of(const ObMesh *mesh, size_t face) {
    return mesh->face_materials.count > 0 ? mesh->face_materials.at[face] : 0;
}

/* Returns how many numbers one key has. */
static inline size_t ob_key_size(const ObTrack *track) {
    return (size_t)track->width * (track->interpolation == OB_BEZIER ? 3 : 1);
}

static inline bool ob_moves_vertices(const ObTrack *track) {
    return track->channel == OB_FRAME || track->channel == OB_WEIGHT;
}

/* Returns the node that carries what a track moves, or OB_NONE. */
static inline int32_t ob_node_moved_by(const ObModel *model, const ObTrack *track) {
    return ob_moves_vertices(track) ? model->meshes.at[track->target].node : track->target;
}

/* Returns whether a node is that other one, or hangs below it. OB_NONE is neither. */
static inline bool ob_is_within(const ObModel *model, int32_t node, int32_t above) {
    while (node != OB_NONE && node != above) {
        node = model->nodes.at[node].parent;
    }
    return node != OB_NONE;
}

/* Returns a node that has no origin, and no transform of its own. */
static inline ObNode ob_plain_node(const char *name, int32_t parent) {
    return (ObNode){name, OB_NONE, parent, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
}

/* Returns a track with no keys yet, which will blend straight. */
static inline ObTrack ob_empty_track(ObChannel channel, int32_t target) {
    bool rotates = channel == OB_ROTATION;
    return (ObTrack){channel, target, .property = "",
                     .interpolation = rotates ? OB_SLERP : OB_LINEAR,
                     .width = channel <= OB_SCALE ? 3 + rotates : 1};
}

/* Returns an element's index among the base's `base_count`, or OB_NONE. */
static inline int32_t ob_origin_of(ObInts origins, size_t element, size_t base_count) {
    int32_t origin = origins.count > 0 ? origins.at[element] : (int32_t)element;
    return ob_in_range(origin, base_count) ? origin : OB_NONE;
}

/* Returns the layer's values, or none if the mesh has no such layer. */
ObInts ob_layer_values(const ObMesh *mesh, const char *name, ObDomain domain);
ObFloats ob_layer_floats(const ObMesh *mesh, const char *name, ObDomain domain, int32_t width);

static inline bool ob_is_inherited(const ObClip *clip) {
    return clip->inherited && *clip->inherited;
}

/* Returns whether two tracks have the same keys. */
bool ob_same_keys(const ObTrack *a, const ObTrack *b);

/* Fails unless indices are in range, numbers finite, sizes consistent and keys sorted.
 * Every document passes this once, and all later code trusts it. */
void ob_validate_document(ObJob *job, const ObDocument *document);
void ob_validate_nodes(ObJob *job, const ObModel *model);
void ob_validate_mesh(ObJob *job, const ObMesh *mesh);
void ob_validate_track(ObJob *job, const ObTrack *track, const char *clip_name);
void ob_validate_image(ObJob *job, const ObImage *image);
