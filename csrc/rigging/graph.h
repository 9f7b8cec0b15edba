/* Tells which points of a surface are one, which are neighbours, and which hang together. */
#pragma once

#include "base/job.h"

/* Point p has the neighbours from starts[p] to starts[p + 1]. */
typedef struct {
    int32_t *starts, *others;
} ObGraph;

/* Returns the graph in which each two of `ends` are neighbours, in scratch memory. */
ObGraph ob_graph_of(ObJob *job, size_t count, ObInts ends);

/* Returns the two ends of each side of the triangles. */
ObInts ob_sides_of(ObJob *job, ObInts triangles);

/* Replaces each vertex by its point. */
void ob_renumber(ObInts vertices, const int32_t *point_of);

/* Numbers the vertices so that those which lie together in all the shapes are one point, as at a
 * seam of the UV map. Returns how many points there are. */
size_t ob_weld_points(ObJob *job, const ObFloats *shapes, size_t shape_count, int32_t *point_of);

/* Each item of `sets` leads to an earlier one of its set, or to itself. */
void ob_separate_sets(int32_t *sets, size_t count);
void ob_unite_sets(int32_t *sets, int32_t a, int32_t b);

/* Replaces each item by its set's number, and returns how many sets there are. */
size_t ob_number_sets(int32_t *sets, size_t count);
