/* Finds which corners need vertices of their own, for formats with one normal or UV a vertex. */
#pragma once

#include "base/job.h"

/* Numbers items from 0 so that two have one kind only if they had before and their rows are
 * equal. A row has at most three floats. Returns the number of kinds. */
size_t ob_refine_kinds(ObJob *job, int32_t *kinds, ObFloats rows, size_t width);

/* This has a vertex for each kind of corner that meets at it. The first keeps the vertex's own
 * number. */
typedef struct {
    ObInts vertices;      /* This has the old vertex behind each new one. */
    ObInts first_corners; /* This has a corner that uses each new vertex, or OB_NONE. */
    ObInts corners;       /* This has the new vertex at each corner. */
} ObVariants;

ObVariants ob_find_variants(ObJob *job, ObInts corners, size_t vertex_count, const int32_t *kinds);
