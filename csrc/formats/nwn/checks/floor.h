/* Checks the faces of a tile's walkmesh, by the rules that the server walks by. */
#pragma once

#include "formats/nwn/checks/subject.h"

typedef struct {
    float corners[3][3]; /* These are in the tile's space. */
    int32_t surface;
} NwnFloorFace;

typedef OB_ARRAY(NwnFloorFace) NwnFloor;

NwnFloor nwn_floor_faces(ObJob *job, const ObModel *model, const ObMesh *mesh);

/* Returns whether two walkmeshes have the same surfaces in the same places, however they are cut
 * into faces. */
bool nwn_same_floor(NwnFloor a, NwnFloor b);

/* The mesh must be one of the checker's model. */
void nwn_check_floor(ObChecker *checker, const ObMesh *mesh, NwnFloor floor);

/* These look at the walkable faces that point up. Each returns whether there is such a fault, and
 * then one place of it. */
bool nwn_find_overlap(ObJob *job, NwnFloor ground, float *place);
bool nwn_find_crack(ObJob *job, NwnFloor ground, float *place);
bool nwn_find_short_edge(ObJob *job, NwnFloor ground, float *place);

/* A tile reaches so far from its middle. What lies within NWN_NEAR_BORDER of that is taken to be
 * meant for it. */
#define NWN_BORDER 5.0F
#define NWN_NEAR_BORDER 0.05F
