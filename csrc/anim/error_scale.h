/* Bounds how far an error in one track can move a point of the model. */
#pragma once

#include "model/document.h"

/* Returns a factor for each of the clip's tracks. If every track's error times its factor is within
 * some distance, so is every node and vertex. An error is a length, a change of scale, or the chord
 * that a rotation moves a point at distance 1. */
double *ob_error_scales(ObJob *job, const ObModel *model, const ObClip *clip);
