/* Turns rotations into vectors and back, so that lines and curves can be fitted to them. */
#pragma once

#include <math.h>

/* Multiplies quaternions. The first is inverted if `sign` is -1. */
static inline void ob_compose(const double *a, double sign, const double *b, double *product) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        product[i] = a[3] * b[i] + sign * (a[i] * b[3] + a[j] * b[k] - a[k] * b[j]);
    }
    product[3] = a[3] * b[3] - sign * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
}

static inline double ob_length(const double *vector) {
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

/* Computes the shorter turn between two rotations, as its axis times its angle. The axis is the
 * same in the space of either. */
static inline void ob_turn_between(const double *from, const double *to, double *turn) {
    double step[4];
    ob_compose(from, -1, to, step);
    double sine = ob_length(step);
    /* C libraries differ in a double's last bit, so only a float's bits are taken. */
    double angle = (float)(2 * atan2(sine, fabs(step[3])));
    for (int i = 0; i < 3; i++) {
        turn[i] = sine > 0 ? step[i] * (step[3] < 0 ? -angle : angle) / sine : 0;
    }
}

/* Computes the rotation that such a turn leads to. */
static inline void ob_turned(const double *from, const double *turn, double *to) {
    double angle = ob_length(turn);
    double scale = angle > 0 ? (float)sin(angle / 2) / angle : 0;
    double step[] = {turn[0] * scale, turn[1] * scale, turn[2] * scale, (float)cos(angle / 2)};
    ob_compose(from, 1, step, to);
}
