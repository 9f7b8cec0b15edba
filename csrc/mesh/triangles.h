/* A mesh's faces as triangles. */
#pragma once

#include "model/document.h"

typedef struct {
    size_t count;
    int32_t *corners;  /* three of the mesh's corners each, counter-clockwise */
    int32_t *vertices; /* those corners' vertices */
    int32_t *faces;    /* the face that each came from */
} ObTriangles;

/* In scratch memory. */
ObTriangles ob_triangulate(ObJob *job, const ObMesh *mesh);

/* Along a triangle's normal, and twice its area long. */
void ob_cross_sides(const int32_t *vertices, ObFloats positions, float *cross);

/* For each vertex the sum of its triangles' unit normals, not normalised. */
void ob_sum_normals(ObTriangles triangles, ObFloats positions, float *normals);

double ob_surface_area(ObTriangles triangles, ObFloats positions);
