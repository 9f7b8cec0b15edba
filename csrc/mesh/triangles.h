/* Splits a mesh's faces into triangles, and measures those. */
#pragma once

#include "model/document.h"

typedef struct {
    size_t count;
    int32_t *corners;  /* Each has three of the mesh's corners, counter-clockwise. */
    int32_t *vertices; /* These are those corners' vertices. */
    int32_t *faces;    /* Each came from this face. */
} ObTriangles;

/* Returns the mesh's faces as triangles, in scratch memory. */
ObTriangles ob_triangulate(ObJob *job, const ObMesh *mesh);

/* Computes a vector along a triangle's normal, whose length is twice the triangle's area. */
void ob_cross_sides(const int32_t *vertices, ObFloats positions, float *cross);

/* Computes the sum of the unit normals of each vertex's triangles, and does not normalise it. */
void ob_sum_normals(ObTriangles triangles, ObFloats positions, float *normals);

double ob_surface_area(ObTriangles triangles, ObFloats positions);
