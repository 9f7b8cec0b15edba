#include "rigging/moves.h"

/* A part that hides keeps this much of its size, so that its matrix has an inverse. */
static const float least_scale = 1e-3F;

float ob_miss(const ObMove *moves, const float *point, const ObSpot *spots, size_t blocks) {
    ObFour sum = {0};
    for (size_t block = 0; block < blocks; block++) {
        for (size_t axis = 0; axis < 3; axis++) {
            ObFour gap = ob_moved_along(&moves[block], axis, point) - spots[block].at[axis];
            sum += gap * gap;
        }
    }
    return ob_sum_of(sum);
}

static ObFour root_of(ObFour four) {
    return (ObFour){sqrtf(four[0]), sqrtf(four[1]), sqrtf(four[2]), sqrtf(four[3])};
}

/* This is a symmetric 4x4 matrix. */
typedef struct {
    ObFour xx, yy, zz, ww, xy, xz, xw, yz, yw, zw;
} Symmetric;

static inline Symmetric squared(Symmetric m) {
    return (Symmetric){m.xx * m.xx + m.xy * m.xy + m.xz * m.xz + m.xw * m.xw,
                       m.xy * m.xy + m.yy * m.yy + m.yz * m.yz + m.yw * m.yw,
                       m.xz * m.xz + m.yz * m.yz + m.zz * m.zz + m.zw * m.zw,
                       m.xw * m.xw + m.yw * m.yw + m.zw * m.zw + m.ww * m.ww,
                       m.xy * (m.xx + m.yy) + m.xz * m.yz + m.xw * m.yw,
                       m.xz * (m.xx + m.zz) + m.xy * m.yz + m.xw * m.zw,
                       m.xw * (m.xx + m.ww) + m.xy * m.yw + m.xz * m.zw,
                       m.yz * (m.yy + m.zz) + m.xy * m.xz + m.yw * m.zw,
                       m.yw * (m.yy + m.ww) + m.xy * m.xw + m.yz * m.zw,
                       m.zw * (m.zz + m.ww) + m.xz * m.xw + m.yz * m.yw};
}

static inline Symmetric with_unit_trace(Symmetric m) {
    ObFour k = 1 / (m.xx + m.yy + m.zz + m.ww);
    return (Symmetric){m.xx * k, m.yy * k, m.zz * k, m.ww * k, m.xy * k,
                       m.xz * k, m.xw * k, m.yz * k, m.yw * k, m.zw * k};
}

static inline void multiply(const Symmetric *m, const ObFour *q, ObFour *product) {
    product[0] = m->xx * q[0] + m->xy * q[1] + m->xz * q[2] + m->xw * q[3];
    product[1] = m->xy * q[0] + m->yy * q[1] + m->yz * q[2] + m->yw * q[3];
    product[2] = m->xz * q[0] + m->yz * q[1] + m->zz * q[2] + m->zw * q[3];
    product[3] = m->xw * q[0] + m->yw * q[1] + m->zw * q[2] + m->ww * q[3];
}

static inline ObFour dot(const ObFour *a, const ObFour *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* The rotation is the first eigenvector of Horn's matrix, which a high power of that brings out. */
ObFour ob_best_turn(const ObMoments *moments, ObFour *turn) {
    const ObFour(*a)[3] = moments->cross;
    ObFour square = {0};
    for (size_t i = 0; i < 3; i++) {
        square += a[i][0] * a[i][0] + a[i][1] * a[i][1] + a[i][2] * a[i][2];
    }
    ObFour lift = root_of(square + 1e-30F);
    Symmetric horn = {lift + a[0][0] - a[1][1] - a[2][2],
                      lift - a[0][0] + a[1][1] - a[2][2],
                      lift - a[0][0] - a[1][1] + a[2][2],
                      lift + a[0][0] + a[1][1] + a[2][2],
                      a[0][1] + a[1][0],
                      a[0][2] + a[2][0],
                      a[2][1] - a[1][2],
                      a[1][2] + a[2][1],
                      a[0][2] - a[2][0],
                      a[1][0] - a[0][1]};
    Symmetric power = horn;
    for (size_t i = 0; i < 3; i++) {
        power = squared(squared(squared(with_unit_trace(power))));
    }
    power = with_unit_trace(power);
    /* The nudge is the start where there was none, and leads away from an exact half turn. */
    ObFour start[] = {turn[0] + 1e-8F, turn[1] + 2e-8F, turn[2] + 4e-8F, turn[3] + 1e-5F};
    ObFour next[4];
    multiply(&power, start, next);
    multiply(&power, next, start);
    start[3] += 1e-17F;
    ObFour shrink = 1 / root_of(dot(start, start));
    for (size_t i = 0; i < 4; i++) {
        turn[i] = start[i] * shrink;
    }
    multiply(&horn, turn, next);
    return dot(turn, next) - lift;
}

void ob_best_move(const ObBody *body, const ObMoments *moments, ObMove *move) {
    ObFour agreement = ob_best_turn(moments, move->turn);
    bool scales = body->scales && body->spread > 1e-12F;
    for (size_t i = 0; i < 4; i++) {
        move->scale[i] = scales ? fmaxf(agreement[i] / body->spread, least_scale) : 1;
    }
    const ObFour *q = move->turn;
    ObFour twice = 2 * move->scale;
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        ObFour *row = move->rows[i];
        row[i] = move->scale - twice * (q[j] * q[j] + q[k] * q[k]);
        row[j] = twice * (q[i] * q[j] - q[k] * q[3]);
        row[k] = twice * (q[i] * q[k] + q[j] * q[3]);
        row[3] = moments->mean.at[i] -
                 (row[0] * body->centre[0] + row[1] * body->centre[1] + row[2] * body->centre[2]);
    }
}

void ob_solve_three(double rows[3][4], float *solution) {
    for (size_t pivot = 0; pivot < 3; pivot++) {
        for (size_t step = 1; step < 3; step++) {
            double *row = rows[(pivot + step) % 3];
            double factor = row[pivot] / rows[pivot][pivot];
            for (size_t i = 0; i < 4; i++) {
                row[i] -= factor * rows[pivot][i];
            }
        }
    }
    for (size_t i = 0; i < 3; i++) {
        solution[i] = (float)(rows[i][3] / rows[i][i]);
    }
}
