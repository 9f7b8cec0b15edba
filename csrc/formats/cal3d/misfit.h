/* Measures how well a mesh or an animation, which only numbers its bones, fits a skeleton. */
#pragma once

#include "formats/cal3d/records.h"

/* Returns a number from 0, for a perfect fit, to about 1. The skeleton must have all the bones that
 * the part numbers. */
double cal_misfit(ObJob *job, const CalPart *part, const CalPart *skeleton);
