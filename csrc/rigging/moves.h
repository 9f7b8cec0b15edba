/* Finds how a rigid body has moved. All of this works on a block of four frames at once. */
#pragma once

#include "base/arrays.h"
#include "base/vectors.h"

/* This is where one point is. */
typedef struct {
    ObFour at[3];
} ObSpot;

/* A move takes points from where they rest. */
typedef struct {
    ObFour rows[3][4]; /* This is its matrix, with the shift in the last column. */
    ObFour turn[4];    /* This is its rotation as a quaternion. */
    ObFour scale;
} ObMove;

/* These sums over a body's points tell how it has moved. */
typedef struct {
    ObSpot mean;
    /* This sums each offset from the mean times the offset from the centre at rest. */
    ObFour cross[3][3];
} ObMoments;

/* This describes the body at rest. */
typedef struct {
    float mass, centre[3];
    float spread; /* This sums the squared distances from the centre. */
    bool scales;  /* It may grow and shrink. */
} ObBody;

static inline float ob_sum_of(ObFour four) {
    return (four[0] + four[1]) + (four[2] + four[3]);
}

static inline ObFour ob_moved_along(const ObMove *move, size_t axis, const float *point) {
    const ObFour *row = move->rows[axis];
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

/* Returns the sum of the squared distances of a moved point from its spots. */
float ob_miss(const ObMove *moves, const float *point, const ObSpot *spots, size_t blocks);

/* Sets the rotation that best fits the moments, and returns how well: the sum of the products of
 * the points' offsets and their turned ones. Where several fit alike, as for points on a line, it
 * takes the nearest to the one that `turn` had, which may be all zeros. */
ObFour ob_best_turn(const ObMoments *moments, ObFour *turn);

/* Sets the move that best fits the moments, starting from the one that it was. */
void ob_best_move(const ObBody *body, const ObMoments *moments, ObMove *move);

/* Solves three equations, whose rows end in their right sides. They must have one solution. */
void ob_solve_three(double rows[3][4], float *solution);
