/* Fits a clip that was retargeted or mirrored to the way that the game moves its objects. */
#pragma once

#include "model/document.h"

/* These implement the hooks of ObFormat. */
void tomb_speed_of(const ObModel *model, const ObClip *clip, double *speed, double *gain);
bool tomb_take_travel(ObJob *job, const ObModel *model, ObClip *clip, float *way);
void tomb_mirror(ObJob *job, const ObModel *model, const int32_t *twins, ObClip *clip);
