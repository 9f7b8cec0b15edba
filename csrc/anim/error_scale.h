/* Bounds how far an error in one track can move a point of the model. */
#pragma once

#include "model/document.h"

/* Returns a factor for each of the clip's tracks. If every node track's error times its factor is
 * within some distance, so is every node and vertex. A property's factor is 0. An error is a
 * length, a change of scale, or the chord that a rotation moves a point at distance 1. */
double *ob_error_scales(ObJob *job, const ObModel *model, const ObClip *clip);

/* Returns the same for each track by itself, as if no other had an error. */
double *ob_levers(ObJob *job, const ObModel *model, const ObClip *clip);

/* Returns how far a track of vertex frames or of a weight takes any vertex from its rest. */
double ob_furthest_move(const ObMesh *mesh, const ObTrack *track);

/* Returns the length of a matrix's longest axis. */
double ob_stretch_of(const float *matrix);
