/* Turns tracks into the keys of glTF's samplers, whose times rise and lie within their clip. */
#pragma once

#include "model/document.h"

typedef struct {
    ObInterpolation interpolation;
    size_t width;
    ObFloats times;
    /* A bezier key has its incoming slope, its value and its outgoing slope. */
    ObFloats values;
    /* Only morph weights have these. Each key has a weight for each frame, and those that are not 0
     * are the `values`, at these places. */
    ObInts places;
} GltfKeys;

/* Returns the keys of a node's track. One that never changes has a single key, and none if that is
 * the node's rest value. */
GltfKeys gltf_node_keys(ObJob *job, const ObTrack *track, const ObNode *node, double seconds);

/* Returns the weights that the tracks give one mesh, from the clip's start to its end. There are no
 * keys if all are 0. */
GltfKeys gltf_weight_keys(ObJob *job, const ObMesh *mesh, ObTracks tracks, double seconds);

/* Repeats the first and the last of a node's straight or stepped keys at the clip's ends. */
GltfKeys gltf_keys_to_ends(ObJob *job, GltfKeys keys, double seconds);
