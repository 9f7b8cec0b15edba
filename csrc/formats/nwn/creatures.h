/* Readies a model's skeleton for the game and for its supermodel, as the model is written. */
#pragma once

#include "formats/format.h"

/* Settles the joints that were made from bones, the animation scale, the keys that only repeat a
 * rest value, and a creature's shadow. It changes nothing that is as the base has it. */
void nwn_fit_skeleton(ObJob *job, const ObWriteRequest *request, ObModel *model);
