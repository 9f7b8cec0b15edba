#include "formats/quake/shared_grid.h"

#include "base/vectors.h"

/* One of the 255 steps is lost to starting on a multiple. */
static const float steps_a_box = 254;
static const float worth_a_jump = 1.5F;

/* Returns the steps that each frame needs by itself, in all parts of the figure. */
static vec3 *own_steps(QuakeFigure figure) {
    size_t count = figure.at->mesh->frames.count;
    vec3 *steps = ob_scratch(figure.at->job, count, sizeof *steps);
    for (size_t i = 0; i < count * figure.count; i++) {
        QuakeExtent extent = quake_extent_of(&figure.at[i / count].mesh->frames.at[i % count], 1);
        for (size_t axis = 0; axis < 3; axis++) {
            float *step = &steps[i % count][axis];
            *step = fmaxf(*step, (extent.high[axis] - extent.low[axis]) / steps_a_box);
        }
    }
    return steps;
}

static void widen(vec3 *needed, size_t count, float *steps) {
    for (size_t i = 0; i < count; i++) {
        glm_vec3_maxv(needed[i], steps, steps);
    }
}

float *quake_steps(QuakeFigure figure) {
    const QuakePrepared *prepared = figure.at;
    ObFrames frames = prepared->mesh->frames;
    vec3 *needed = own_steps(figure);
    vec3 *steps = ob_scratch(prepared->job, frames.count, sizeof *steps);
    vec3 common = {0};
    widen(needed, frames.count, common);
    for (size_t i = 0; i < frames.count; i++) {
        glm_vec3_copy(common, steps[i]);
    }
    for (size_t clip = 0; clip < prepared->model.clips.count; clip++) {
        QuakeFrameRun run = quake_run_of(&prepared->model.clips.at[clip]);
        vec3 own = {0};
        widen(&needed[run.first], run.count, own);
        for (size_t i = 0; i < 3 * run.count; i++) {
            if (own[i % 3] * worth_a_jump < common[i % 3]) {
                steps[run.first + i / 3][i % 3] = own[i % 3];
            }
        }
    }
    return (float *)steps;
}

QuakeBox quake_box_on_grid(ObJob *job, QuakeExtent extent, const float *steps) {
    QuakeBox box = quake_fit_box(job, extent, NULL);
    for (size_t axis = 0; axis < 3; axis++) {
        double start = floor((double)extent.low[axis] / steps[axis]) * steps[axis];
        /* A float can't hold a multiple that is too many steps out. */
        if (isnormal(steps[axis]) && fabs(start) < 1e5 * steps[axis]) {
            box.scale[axis] = steps[axis];
            box.translate[axis] = (float)start;
        }
    }
    return box;
}
