#include "formats/tomb/angles.h"

#include "base/cursor.h"
#include "base/vectors.h"

/* A full turn has COARSE steps for three angles in two words, and FINE steps for one angle in
 * one. */
enum { COARSE = 1024, FINE = 4096, AXIS_SHIFT = 14 };

static const double degrees_a_radian = 180 / GLM_PI;

/* Returns what `remainder` does. That is slow, and few angles need it. */
static double within_period(double angle, double period) {
    if (fabs(angle) <= period / 2) {
        return angle;
    }
    return fabs(angle) < 1.49 * period ? angle - copysign(period, angle) : remainder(angle, period);
}

/* The rotation is Ry * Rx * Rz. */
void tomb_rotation_of(const TombAngle *angle, float *quaternion) {
    float s[3];
    float c[3];
    for (size_t axis = 0; axis < 3; axis++) {
        float half = (float)(angle->degrees[axis] / degrees_a_radian / 2);
        s[axis] = half == 0 ? 0 : sinf(half);
        c[axis] = half == 0 ? 1 : cosf(half);
    }
    tomb_swap_axes((vec3){s[0] * c[1] * c[2] + c[0] * s[1] * s[2],
                          c[0] * s[1] * c[2] - s[0] * c[1] * s[2],
                          c[0] * c[1] * s[2] - s[0] * s[1] * c[2]},
                   quaternion);
    quaternion[3] = c[0] * c[1] * c[2] + s[0] * s[1] * s[2];
}

/* The sum and the difference of Y and Z are found apart, since at X = 90 degrees only one exists.
 */
TombAngle tomb_angle_of(const float *quaternion) {
    const double pole = 1e-5;
    vec3 q;
    tomb_swap_axes(quaternion, q);
    double w = quaternion[3];
    double of_sum = hypot(w - q[0], (double)q[1] + q[2]);
    double of_difference = hypot(w + q[0], (double)q[1] - q[2]);
    double half_sum = atan2((double)q[1] + q[2], w - q[0]);
    double half_difference = atan2((double)q[1] - q[2], w + q[0]);
    half_sum = of_sum < pole ? half_difference : half_sum;
    half_difference = of_difference < pole ? half_sum : half_difference;
    double x = 2 * atan2(of_difference, of_sum) - GLM_PI / 2;
    double choices[2][3] = {{x, half_sum + half_difference, half_sum - half_difference}};
    double sizes[2] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        choices[1][axis] = GLM_PI + (axis == 0 ? -x : choices[0][axis]);
        for (size_t i = 0; i < 2; i++) {
            choices[i][axis] = within_period(choices[i][axis], 2 * GLM_PI);
            sizes[i] += fabs(choices[i][axis]);
        }
    }
    TombAngle angle = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        double degrees = choices[sizes[1] < sizes[0]][axis] * degrees_a_radian;
        angle.degrees[axis] = fabs(degrees) < 1e-4 ? 0 : (float)degrees;
    }
    return angle;
}

bool tomb_unpack_angle(ObBytes *words, TombAngleKind kind, TombAngle *angle) {
    uint16_t first = words->count >= 2 ? ob_load_u16(words->at) : 0;
    size_t axis = kind == TOMB_PLAIN_ANGLES ? 0 : first >> AXIS_SHIFT;
    int32_t steps = kind == TOMB_FINE_ANGLES ? FINE : COARSE;
    uint16_t count = axis == 0 ? 2 : 1;
    if (words->count < count * sizeof first) {
        return false;
    }
    *angle = (TombAngle){.words = {first, count == 2 ? ob_load_u16(words->at + 2) : 0},
                         .word_count = kind == TOMB_FINE_ANGLES ? count : 0};
    uint32_t both = kind == TOMB_PLAIN_ANGLES ? ob_load_u32(words->at)
                                              : (uint32_t)first << 16 | angle->words[1];
    for (size_t i = 0; axis == 0 && i < 3; i++) {
        angle->degrees[i] = (float)(both >> (20 - 10 * i) & (COARSE - 1)) * (360.0F / COARSE);
    }
    if (axis > 0) {
        angle->degrees[axis - 1] = (float)(first & (steps - 1)) * (360.0F / (float)steps);
    }
    *words = (ObBytes){words->at + count * sizeof first, words->count - count * sizeof first};
    return true;
}

uint32_t tomb_steps_of(float degrees, int32_t steps) {
    return (uint32_t)tomb_round(within_period(degrees, 360) / 360 * steps, -steps, steps) &
           (uint32_t)(steps - 1);
}

void tomb_pack_angle(TombAngle *angle) {
    if (angle->word_count > 0) {
        return;
    }
    uint32_t both = 0;
    size_t rotating = 0;
    size_t axis = 2;
    for (size_t i = 0; i < 3; i++) {
        uint32_t steps = tomb_steps_of(angle->degrees[i], COARSE);
        both = both << 10 | steps;
        rotating += steps != 0;
        bool widest = fabs(within_period(angle->degrees[i], 360)) >
                      fabs(within_period(angle->degrees[axis], 360));
        axis = widest ? i : axis;
    }
    angle->word_count = rotating > 1 ? 2 : 1;
    angle->words[0] = (uint16_t)(rotating > 1 ? both >> 16
                                              : (axis + 1) << AXIS_SHIFT |
                                                    tomb_steps_of(angle->degrees[axis], FINE));
    angle->words[1] = (uint16_t)both;
}
