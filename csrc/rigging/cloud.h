/* Lays a model's frames out for fitting, as the paths of its points. */
#pragma once

#include "rigging/graph.h"
#include "rigging/moves.h"

typedef OB_ARRAY(ObFloats) ObShapes;

/* Its lengths are shares of `size`, from `middle`. All of it is in scratch memory. */
typedef struct {
    size_t count;
    int32_t *point_of; /* Each vertex is this point. */
    float *masses;     /* Each point stands for so many vertices. */
    vec3 *rest;
    /* Each point has `blocks` spots. The first `key_blocks` have frames that stand for all. */
    ObSpot *spots;
    size_t blocks, key_blocks;
    int32_t *place_of; /* Each frame is at this place among a point's spots, four to a block. */
    /* Neighbours share an edge, or are where two loose parts come closest. */
    ObGraph graph;
    int32_t *part_of; /* Edges join the points of one part. */
    bool *scales;     /* The point's part grows and shrinks, as a muzzle flash does. */
    float middle[3], size;
} ObCloud;

/* Returns the cloud of at least one shape, the first of which is its rest. */
ObCloud ob_cloud_of(ObJob *job, ObShapes shapes, ObInts triangles, bool may_scale);

static inline const ObSpot *ob_path_of(const ObCloud *cloud, size_t point) {
    return &cloud->spots[point * cloud->blocks];
}
