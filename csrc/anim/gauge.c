#include "anim/gauge.h"

#include <float.h>

#include "anim/frame_time.h"
#include "anim/sample.h"

/* While a chain turns by no more radians than this, a point's error follows a parabola closely. */
static const double widest_turn = 0.25;
enum { MOST_PARTS = 64, PARTS_OF_A_BEZIER = 4 };

/* This share of the tolerance is left for what the parabolas miss. */
static const double margin = 0.01;

/* These are the three axes and the translation. */
typedef struct {
    ObFour columns[4];
} Matrix;

/* This is one node at one moment. */
typedef struct {
    Matrix original, current; /* These are in the model's space. */
    Matrix local;
    float channels[OB_SCALE + 1][4];
} State;

struct ObGauge {
    const ObModel *model;
    const ObCarried *carried;
    ObDoubles moments;
    float squared_limit;
    State *states; /* Each node has a row, with an item for each moment. */
    /* These hold a change while it is tried. */
    Matrix *trials, *locals;
    float *samples;
    bool *moved;
};

static ObDoubles key_times(ObJob *job, ObTracks tracks) {
    ObDoubles all = {0};
    for (const ObTrack *track = tracks.at; track < tracks.at + tracks.count; track++) {
        const double *times = track->times.at;
        for (size_t key = 0; track->times.count > 1 && key < track->times.count; key++) {
            OB_PUSH(job, all, times[key]);
            /* A jump also needs the last moment before it. */
            if (key > 0 && (track->interpolation == OB_STEP || times[key] == times[key - 1])) {
                OB_PUSH(job, all, nextafter(times[key], -HUGE_VAL));
            }
        }
    }
    ob_sort_times(all);
    ObDoubles times = {all.at, 0};
    for (size_t i = 0; i < all.count; i++) {
        if (times.count == 0 || all.at[i] > times.at[times.count - 1]) {
            times.at[times.count++] = all.at[i];
        }
    }
    return times;
}

/* Returns how far a track turns its node between two times. A change of scale counts likewise. */
static double turn_between(const ObTrack *track, double from, double to) {
    float ends[8];
    if (track->interpolation == OB_STEP ||
        (track->channel == OB_TRANSLATION && track->interpolation != OB_BEZIER)) {
        return 0;
    }
    ob_sample_track(track, (ObDoubles){(double[]){from, to}, 2}, ends);
    double turn = 0;
    if (track->channel == OB_ROTATION) {
        turn = (float)ob_angle_between(ends, &ends[4]);
    }
    for (size_t i = 0; track->channel == OB_SCALE && i < 3; i++) {
        float size = fmaxf(fmaxf(fabsf(ends[i]), fabsf(ends[3 + i])), FLT_MIN);
        turn = fmax(turn, fabsf(ends[i] - ends[3 + i]) / size);
    }
    ObKeySpan span = ob_locate(track->times, from);
    if (track->interpolation == OB_BEZIER && span.to > span.from) {
        turn += PARTS_OF_A_BEZIER * widest_turn * (to - from) /
                (track->times.at[span.to] - track->times.at[span.from]);
    }
    return turn;
}

static size_t parts_between(const ObModel *model, ObTracks tracks, const double *ends,
                            double *turns) {
    memset(turns, 0, model->nodes.count * sizeof *turns);
    for (size_t i = 0; i < tracks.count; i++) {
        turns[tracks.at[i].target] += turn_between(&tracks.at[i], ends[0], ends[1]);
    }
    double widest = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        int32_t parent = model->nodes.at[i].parent;
        turns[i] += parent == OB_NONE ? 0 : turns[parent];
        widest = fmax(widest, turns[i]);
    }
    return 1 + (size_t)fmin(widest / widest_turn, MOST_PARTS);
}

ObDoubles ob_gauge_moments(ObJob *job, const ObModel *model, ObTracks tracks) {
    ObDoubles times = key_times(job, tracks);
    double *turns = ob_scratch(job, model->nodes.count, sizeof *turns);
    ObDoubles moments = {0};
    for (size_t i = 0; i + 1 < times.count; i++) {
        double length = times.at[i + 1] - times.at[i];
        size_t steps = 2 * parts_between(model, tracks, &times.at[i], turns);
        for (size_t step = 0; step < steps; step++) {
            OB_PUSH(job, moments, times.at[i] + length * (double)step / (double)steps);
        }
    }
    OB_PUSH(job, moments, times.count > 0 ? times.at[times.count - 1] : 0);
    return moments;
}

static Matrix local_matrix(const float *translation, const float *rotation, const float *scale) {
    versor unit;
    mat4 turned;
    glm_quat_normalize_to((float *)rotation, unit);
    glm_quat_mat4(unit, turned);
    const ObFour *axes = (const ObFour *)turned;
    return (Matrix){{axes[0] * scale[0],
                     axes[1] * scale[1],
                     axes[2] * scale[2],
                     {translation[0], translation[1], translation[2], 1}}};
}

static inline void multiply(const Matrix *parent, const Matrix *local, Matrix *product) {
    const ObFour *axes = parent->columns;
    for (size_t i = 0; i < 4; i++) {
        ObFour column = local->columns[i];
        product->columns[i] =
            axes[0] * column[0] + axes[1] * column[1] + axes[2] * column[2] + axes[3] * column[3];
    }
}

static State *row_of(const ObGauge *gauge, size_t node) {
    return &gauge->states[node * gauge->moments.count];
}

/* Fills in all of the states but their original matrices. */
static void play(ObGauge *gauge, ObTracks tracks) {
    size_t count = gauge->moments.count;
    for (size_t i = 0; i < gauge->model->nodes.count; i++) {
        const ObNode *node = &gauge->model->nodes.at[i];
        for (State *state = row_of(gauge, i); state < row_of(gauge, i + 1); state++) {
            memcpy(state->channels[OB_TRANSLATION], node->translation, sizeof node->translation);
            memcpy(state->channels[OB_ROTATION], node->rotation, sizeof node->rotation);
            memcpy(state->channels[OB_SCALE], node->scale, sizeof node->scale);
        }
    }
    for (const ObTrack *track = tracks.at; track < tracks.at + tracks.count; track++) {
        size_t width = (size_t)track->width;
        ob_sample_track(track, gauge->moments, gauge->samples);
        for (size_t i = 0; i < count; i++) {
            memcpy(row_of(gauge, (size_t)track->target)[i].channels[track->channel],
                   &gauge->samples[i * width], width * sizeof(float));
        }
    }
    for (size_t node = 0; node < gauge->model->nodes.count; node++) {
        int32_t parent = gauge->model->nodes.at[node].parent;
        for (size_t i = 0; i < count; i++) {
            State *state = &row_of(gauge, node)[i];
            state->local = local_matrix(state->channels[OB_TRANSLATION],
                                        state->channels[OB_ROTATION], state->channels[OB_SCALE]);
            state->current = state->local;
            if (parent != OB_NONE) {
                multiply(&row_of(gauge, (size_t)parent)[i].current, &state->local, &state->current);
            }
        }
    }
}

ObGauge *ob_new_gauge(ObJob *job, const ObModel *model, const ObCarried *carried, ObTracks original,
                      ObTracks current, ObDoubles moments, double tolerance) {
    size_t count = model->nodes.count * moments.count;
    ObGauge *gauge = ob_scratch(job, 1, sizeof *gauge);
    *gauge = (ObGauge){model,
                       carried,
                       moments,
                       .states = ob_scratch(job, count, sizeof(State)),
                       .trials = ob_scratch(job, count, sizeof(Matrix)),
                       .locals = ob_scratch(job, moments.count, sizeof(Matrix)),
                       .samples = ob_scratch(job, moments.count, sizeof(versor)),
                       .moved = ob_scratch(job, model->nodes.count, sizeof(bool))};
    play(gauge, original);
    float furthest = 0;
    for (size_t i = 0; i < count; i++) {
        gauge->states[i].original = gauge->states[i].current;
        furthest = fmaxf(furthest, glm_vec3_norm((float *)&gauge->states[i].current.columns[3]));
    }
    play(gauge, current);
    /* A pose is computed in floats, whose rounding must fit in too. */
    double limit = tolerance * (1 - margin) - 8 * FLT_EPSILON * furthest;
    gauge->squared_limit = limit > 0 ? (float)fmin(limit * limit, FLT_MAX) : -1;
    return gauge;
}

static inline bool moves_little(const Matrix *error, const ObFourPoints *points, size_t count,
                                float squared_limit) {
    const ObFour *columns = error->columns;
    for (const ObFourPoints *four = points; four < points + count; four++) {
        ObFour squared = {0};
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            ObFour gap = four->x * columns[0][axis] + four->y * columns[1][axis] +
                         four->z * columns[2][axis] + columns[3][axis];
            squared += gap * gap;
        }
        __auto_type within = squared <= squared_limit;
        if (!(within[0] & within[1] & within[2] & within[3])) {
            return false;
        }
    }
    return true;
}

static bool is_small(const ObGauge *gauge, const ObCarried *carried, const Matrix *error) {
    return moves_little(error, carried->box, OB_COUNT(carried->box), gauge->squared_limit) ||
           moves_little(error, carried->points, carried->count, gauge->squared_limit);
}

/* A parabola stays within the triangle of its two ends and the point where their tangents meet. So
 * it is enough to check those, from the even moment `first` to the even moment `last`. */
static bool stays_close(const ObGauge *gauge, size_t node, size_t first, size_t last) {
    const State *states = row_of(gauge, node);
    const Matrix *trials = &gauge->trials[node * gauge->moments.count];
    const double *moments = gauge->moments.at;
    for (size_t i = first; i < last; i += 2) {
        Matrix end;
        Matrix corner;
        for (size_t c = 0; c < 4; c++) {
            ObFour start = trials[i].columns[c] - states[i].original.columns[c];
            ObFour middle = trials[i + 1].columns[c] - states[i + 1].original.columns[c];
            end.columns[c] = trials[i + 2].columns[c] - states[i + 2].original.columns[c];
            corner.columns[c] = middle * 2 - (start + end.columns[c]) * 0.5F;
        }
        bool has_middle = moments[i] < moments[i + 1] && moments[i + 1] < moments[i + 2];
        if (!is_small(gauge, &gauge->carried[node], &end) ||
            (has_middle && !is_small(gauge, &gauge->carried[node], &corner))) {
            return false;
        }
    }
    return true;
}

/* Poses a node for the moments from `first` up to `end`, and checks it there. */
static bool try_node(ObGauge *gauge, size_t node, bool is_changed, size_t first, size_t end) {
    size_t count = gauge->moments.count;
    int32_t parent = gauge->model->nodes.at[node].parent;
    const State *states = row_of(gauge, node);
    Matrix *trials = &gauge->trials[node * count];
    size_t before = (first - 1) / 2 * 2;
    size_t after = (end + 1) / 2 * 2;
    for (size_t i = before; i <= after; i++) {
        if (i < first || i >= end) {
            trials[i] = states[i].current;
        } else if (!is_changed) {
            multiply(&gauge->trials[(size_t)parent * count + i], &states[i].local, &trials[i]);
        } else if (parent != OB_NONE) {
            multiply(&row_of(gauge, (size_t)parent)[i].current, &gauge->locals[i], &trials[i]);
        } else {
            trials[i] = gauge->locals[i];
        }
    }
    return stays_close(gauge, node, before, after);
}

bool ob_gauge_admits(ObGauge *gauge, const ObTrack *piece) {
    const ObModel *model = gauge->model;
    size_t target = (size_t)piece->target;
    size_t width = (size_t)piece->width;
    size_t first = ob_locate(gauge->moments, piece->times.at[0]).from + 1;
    size_t end = first;
    while (gauge->moments.at[end] < piece->times.at[piece->times.count - 1]) {
        end++;
    }
    State *states = row_of(gauge, target);
    ob_sample_track(piece, (ObDoubles){&gauge->moments.at[first], end - first},
                    &gauge->samples[first * width]);
    for (size_t i = first; i < end; i++) {
        float *values[] = {states[i].channels[0], states[i].channels[1], states[i].channels[2]};
        values[piece->channel] = &gauge->samples[i * width];
        gauge->locals[i] = local_matrix(values[0], values[1], values[2]);
    }
    for (size_t node = target; node < model->nodes.count; node++) {
        int32_t parent = model->nodes.at[node].parent;
        gauge->moved[node] = node == target || (parent >= piece->target && gauge->moved[parent]);
        if (gauge->moved[node] && !try_node(gauge, node, node == target, first, end)) {
            return false;
        }
    }
    for (size_t node = target; node < model->nodes.count; node++) {
        for (size_t i = first; gauge->moved[node] && i < end; i++) {
            row_of(gauge, node)[i].current = gauge->trials[node * gauge->moments.count + i];
        }
    }
    for (size_t i = first; i < end; i++) {
        states[i].local = gauge->locals[i];
        memcpy(states[i].channels[piece->channel], &gauge->samples[i * width],
               width * sizeof(float));
    }
    return true;
}
