#include "anim/key_fit.h"

#include "anim/rotations.h"

/* A longer run is fitted to only so many of the original's keys, which bounds the work. */
enum { MOST_SAMPLES = 48 };

/* This is a key of the original, with sums over it and all samples before it. */
typedef struct {
    size_t key;
    double time, value[3];
    double times, squared_times, values[3], products[3];
} Sample;

/* Values are offsets or turns from `origin`, and times run from 0 to 1. */
typedef struct {
    const ObTrack *track;
    double origin[4];
    double start, length;
    Sample samples[MOST_SAMPLES + OB_RUN_KEYS];
    size_t count;
} Window;

/* A line bends at some of the samples. Its two ends are given. */
typedef struct {
    size_t count;
    size_t bends[OB_RUN_KEYS - 1];
    double values[OB_RUN_KEYS - 1][3];
} Line;

static void offset_of(const Window *window, const float *value, double *offset) {
    if (window->track->channel == OB_ROTATION) {
        ob_turn_between(window->origin, (double[]){value[0], value[1], value[2], value[3]}, offset);
        return;
    }
    for (size_t i = 0; i < 3; i++) {
        offset[i] = value[i] - window->origin[i];
    }
}

static void value_of(const Window *window, const double *offset, size_t key, float *value) {
    if (window->track->channel != OB_ROTATION) {
        for (size_t i = 0; i < 3; i++) {
            value[i] = (float)(window->origin[i] + offset[i]);
        }
        return;
    }
    double turned[4];
    double dot = 0;
    double squared = 0;
    ob_turned(window->origin, offset, turned);
    for (size_t i = 0; i < 4; i++) {
        dot += turned[i] * window->track->values.at[4 * key + i];
        squared += turned[i] * turned[i];
    }
    for (size_t i = 0; i < 4; i++) {
        value[i] = (float)(turned[i] / copysign(sqrt(squared), dot));
    }
}

static void add_sample(Window *window, size_t key) {
    const ObTrack *track = window->track;
    Sample *sample = &window->samples[window->count];
    *sample = window->count++ > 0 ? sample[-1] : (Sample){0};
    sample->key = key;
    sample->time = (track->times.at[key] - window->start) / window->length;
    offset_of(window, &track->values.at[key * (size_t)track->width], sample->value);
    sample->times += sample->time;
    sample->squared_times += sample->time * sample->time;
    for (size_t i = 0; i < 3; i++) {
        sample->values[i] += sample->value[i];
        sample->products[i] += sample->value[i] * sample->time;
    }
}

/* Fills in the window, and returns the line that only leaves the key out. */
static Line open_window(Window *window, const ObKeyRun *run, size_t place) {
    size_t first = run->keys[0];
    size_t last = run->keys[run->count - 1];
    size_t stride = (last - first) / MOST_SAMPLES + 1;
    window->start = window->track->times.at[first];
    window->length = window->track->times.at[last] - window->start;
    window->count = 0;
    for (size_t i = 0; i < 4; i++) {
        window->origin[i] = run->values[place][i];
    }
    Line line = {0};
    for (size_t i = 0; i < run->count; i++) {
        if (i != place) {
            offset_of(window, run->values[i], line.values[line.count]);
            line.bends[line.count++] = window->count;
        }
        size_t end = i + 1 < run->count ? run->keys[i + 1] : last + 1;
        for (size_t key = run->keys[i]; key < end; key += stride) {
            add_sample(window, key);
        }
    }
    return line;
}

static double error_of(const Window *window, const Line *line) {
    double worst = 0;
    bool steps = window->track->interpolation == OB_STEP;
    for (size_t part = 0; part + 1 < line->count; part++) {
        const Sample *from = &window->samples[line->bends[part]];
        const Sample *to = &window->samples[line->bends[part + 1]];
        double scale = steps ? 0 : 1 / (to->time - from->time);
        for (const Sample *sample = from + (part == 0); sample < to; sample++) {
            double factor = (sample->time - from->time) * scale;
            double squared = 0;
            for (size_t i = 0; i < 3; i++) {
                double gap = line->values[part][i] * (1 - factor) +
                             line->values[part + 1][i] * factor - sample->value[i];
                squared += gap * gap;
            }
            worst = OB_MAX(worst, squared);
        }
    }
    return sqrt(worst);
}

/* Gives the inner bends their values by least squares. Returns the sum of squared errors, less a
 * number that is the same for all lines of the window. */
static double solve(const Window *window, Line *line) {
    /* These are the normal equations. Each bend is coupled only to the next. */
    double own[OB_RUN_KEYS - 1] = {0};
    double coupled[OB_RUN_KEYS - 1] = {0};
    double pulls[OB_RUN_KEYS - 1][3] = {0};
    size_t last = line->count - 1;
    for (size_t part = 0; part < last; part++) {
        const Sample *from = &window->samples[line->bends[part]];
        const Sample *to = &window->samples[line->bends[part + 1]];
        if (to->time - from->time < 1e-5) {
            return HUGE_VAL;
        }
        double scale = 1 / (to->time - from->time);
        double count = (double)(to - from);
        double times = to->times - from->times;
        double factors = (times - count * from->time) * scale;
        double squares = (to->squared_times - from->squared_times -
                          from->time * (2 * times - count * from->time)) *
                         scale * scale;
        own[part] += count - 2 * factors + squares;
        own[part + 1] += squares;
        coupled[part] = factors - squares;
        for (size_t i = 0; i < 3; i++) {
            double values = to->values[i] - from->values[i];
            double later = (to->products[i] - from->products[i] - from->time * values) * scale;
            pulls[part][i] += values - later;
            pulls[part + 1][i] += later;
        }
    }
    double between = last == 3 ? coupled[1] : 0;
    double second = last == 3 ? own[2] : 1;
    double scale = 1 / (own[1] * second - between * between);
    double sum = 0;
    for (size_t i = 0; i < 3; i++) {
        double start = line->values[0][i];
        double end = line->values[last][i];
        double rest[] = {pulls[1][i] - coupled[0] * start, last == 3 ? pulls[2][i] : 0};
        rest[last - 2] -= coupled[last - 1] * end;
        double found[] = {(rest[0] * second - rest[1] * between) * scale,
                          (rest[1] * own[1] - rest[0] * between) * scale};
        line->values[1][i] = found[0];
        line->values[last - 1][i] = found[last - 2];
        sum += start * (own[0] * start - 2 * pulls[0][i]) +
               end * (own[last] * end - 2 * pulls[last][i]) - found[0] * rest[0] -
               found[1] * rest[1];
    }
    return sum;
}

/* Moves each inner bend in turn, for as long as that lessens the error. */
static bool fit(const Window *window, Line *line) {
    double least = solve(window, line);
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t move = 2; move < 2 * (line->count - 1); move++) {
            Line tried = *line;
            tried.bends[move / 2] += move % 2 ? 1 : (size_t)-1;
            double sum = solve(window, &tried);
            if (sum < least) {
                least = sum;
                *line = tried;
                improved = true;
            }
        }
    }
    return least < HUGE_VAL;
}

ObKeyRun ob_without_key(const ObTrack *original, const ObKeyRun *run, size_t place) {
    Window window;
    window.track = original;
    Line line = open_window(&window, run, place);
    ObKeyRun shorter = {.error = error_of(&window, &line)};
    for (size_t i = 0; i < run->count; i++) {
        if (i != place) {
            memcpy(shorter.values[shorter.count], run->values[i], sizeof *run->values);
            shorter.keys[shorter.count++] = run->keys[i];
        }
    }
    /* A fitted scale could fall below zero. */
    if (line.count > 2 && original->interpolation != OB_STEP && original->channel != OB_SCALE &&
        fit(&window, &line) && error_of(&window, &line) < shorter.error) {
        shorter.error = error_of(&window, &line);
        for (size_t i = 1; i + 1 < OB_MIN(line.count, OB_COUNT(line.bends)); i++) {
            shorter.keys[i] = window.samples[line.bends[i]].key;
            value_of(&window, line.values[i], shorter.keys[i], shorter.values[i]);
        }
    }
    return shorter;
}
