/* Plays F-curves as Blender does. */
#pragma once

#include "anim/fcurves/curves.h"

/* Fails unless the set has a sound curve for each of its components. Returns the width of its
 * values as a track holds them. */
int32_t ob_validate_curves(ObJob *job, const ObCurveSet *set);

/* Computes the curves' value at a frame. A rotation comes as a unit quaternion x y z w. At a
 * constant span's end, `arriving` gives the value before the jump. */
void ob_evaluate_curves(const ObCurveSet *set, double frame, bool arriving, float *value);
