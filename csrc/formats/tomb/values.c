#include "formats/tomb/values.h"

#include "base/vectors.h"

int32_t tomb_round(double value, int32_t least, int32_t most) {
    return (int32_t)round(value > least ? OB_MIN(value, most) : least);
}

void tomb_swap_axes(const float *from, float *to) {
    glm_vec3_copy((vec3){0 - from[0], 0 - from[2], 0 - from[1]}, to);
}

TombBox tomb_swapped_box(TombBox box) {
    TombBox swapped;
    tomb_swap_axes(box.high, swapped.low);
    tomb_swap_axes(box.low, swapped.high);
    return swapped;
}

TombBox tomb_box_around(ObFloats positions) {
    TombBox box = {0};
    for (size_t i = 0; i < positions.count; i += 3) {
        float *point = &positions.at[i];
        glm_vec3_minv(i == 0 ? point : box.low, point, box.low);
        glm_vec3_maxv(i == 0 ? point : box.high, point, box.high);
    }
    return box;
}

float tomb_sphere_around(ObFloats positions, float *centre) {
    TombBox box = tomb_box_around(positions);
    float radius = 0;
    glm_vec3_center(box.low, box.high, centre);
    for (size_t i = 0; i < positions.count; i += 3) {
        radius = fmaxf(radius, glm_vec3_distance(centre, &positions.at[i]));
    }
    return radius;
}

float tomb_in_reach(ObJob *job, double number) {
    if (!(fabs(number) <= TOMB_FARTHEST)) {
        ob_fail(job, OB_CANT_HOLD, "a position or speed of %g passes the limit of a billion units",
                number);
    }
    return (float)number;
}

void tomb_flip_point(float *point) {
    point[1] = -point[1];
}

void tomb_flip_angles(float *degrees) {
    degrees[0] = -degrees[0];
    degrees[2] = -degrees[2];
}

bool tomb_put_if_kept(ObBuffer *out, TombSource source) {
    ob_put(out, source.bytes.at, source.changed ? 0 : source.bytes.count);
    return tomb_is_kept(source);
}
