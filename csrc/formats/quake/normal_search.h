/* Finds the nearest of Quake's 162 normals for many directions. */
#pragma once

#include "formats/quake/tables.h"
#include "model/document.h"

typedef struct QuakeNormalSearch QuakeNormalSearch;

const QuakeNormalSearch *quake_begin_normal_search(ObJob *job);

/* Stores an index for each direction, which need not have a length of 1. */
void quake_nearest_normals(const QuakeNormalSearch *search, ObFloats directions, uint8_t *indices);
