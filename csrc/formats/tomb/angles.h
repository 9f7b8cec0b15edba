/* Converts a mesh's rotation between the document's quaternion, Euler angles, and a .wad's
 * words. */
#pragma once

#include "formats/tomb/records.h"

/* A rotation about one axis has 4096 steps a turn, or only 1024. Plain keys have a count, and
 * then 32 bits for every rotation. */
typedef enum { TOMB_FINE_ANGLES, TOMB_COARSE_ANGLES, TOMB_PLAIN_ANGLES } TombAngleKind;

void tomb_rotation_of(const TombAngle *angle, float *quaternion);

/* Returns a rotation's Euler angles. Of its two sets, that is the one nearer to zero. */
TombAngle tomb_angle_of(const float *quaternion);

/* Takes one rotation off a key's words. Returns false if they are too few. */
bool tomb_unpack_angle(ObBytes *words, TombAngleKind kind, TombAngle *angle);

/* Gives the angle its words, unless it has them. */
void tomb_pack_angle(TombAngle *angle);

/* Returns the angle as a count from 0, where a full turn has `steps`. */
uint32_t tomb_steps_of(float degrees, int32_t steps);
