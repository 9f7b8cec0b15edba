/* Bakes the frames of one MD3 file, and packs their vertices. */
#pragma once

#include "formats/quake/md3.h"
#include "mesh/triangles.h"

typedef struct {
    ObMesh mesh; /* It is all the part's meshes in one, with each frame in the part's space. */
    ObTriangles triangles;
    int32_t *origins;     /* Each vertex has its number in the earlier file here, or OB_NONE. */
    Md3Vertex *vertices;  /* Each frame has all of the mesh's. */
    ObBytes frames, tags; /* These are the file's records. */
} Md3Baked;

/* A vertex keeps the normal that it was read with, unless it or a neighbour has moved. */
Md3Baked md3_bake(ObJob *job, const Md3Part *part);
