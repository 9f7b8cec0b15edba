/* A mesh's rotation: as the document's quaternion, as Euler angles, and in a .wad's words. */
#pragma once

#include "formats/tomb/records.h"

void tomb_rotation_of(const TombAngle *angle, float *quaternion);

/* Of the two sets of angles for a rotation, the one nearer to zero. */
TombAngle tomb_angle_of(const float *quaternion);

/* Takes one rotation off a key's words. False if they are too few. */
bool tomb_unpack_angle(ObBytes *words, TombAngle *angle);

/* Gives the angle its words, unless it has them. */
void tomb_pack_angle(TombAngle *angle);

/* The angle in `steps` to a turn, from 0. */
uint32_t tomb_steps_of(float degrees, int32_t steps);
