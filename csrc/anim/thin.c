#include "anim/thin.h"

#include "anim/error_scale.h"
#include "anim/gauge.h"
#include "anim/key_fit.h"
#include "anim/sample.h"

/* The gauge holds so many poses of nodes at once, so a long clip is thinned in parts. */
enum { MOST_POSES = 1 << 18, FEWEST_SPANS = 64 };

/* Each round allows a key a larger error of its own, from this share of the tolerance up to about
 * three times it. Such an error can pass, because the levers are upper bounds. */
enum { ROUNDS = 22 };
static const double first_cost = 0.03, cost_growth = 1.25;

/* A node that carries little counts as reaching so many tolerances, to keep its angles small. */
static const double least_reach = 12;

/* This is one for each key of the original. Those that are left form a list. */
typedef struct {
    size_t before, after; /* At an end of the list, this is the key itself. */
    float value[4];
    double cost; /* This is the error that its removal would bring, or 0 if that is not known. */
} Key;

typedef struct {
    const ObTrack *original;
    ObTrack *result;
    Key *keys;
    double lever; /* This turns the track's error into a distance on the model. */
    size_t start; /* The present part of the clip starts at this key. */
} Thinning;

typedef OB_ARRAY(Thinning) Thinnings;

static Key *listed_keys(ObJob *job, const ObTrack *original, const ObTrack *kept) {
    size_t width = (size_t)original->width;
    Key *keys = ob_scratch(job, original->times.count, sizeof *keys);
    for (size_t key = 0, next = 0, before = 0; next < kept->times.count; key++) {
        const float *value = &original->values.at[key * width];
        if (original->times.at[key] == kept->times.at[next] &&
            ob_same_bytes(value, &kept->values.at[next * width], width * sizeof *value)) {
            keys[before].after = key;
            keys[key] = (Key){.before = before, .after = key};
            memcpy(keys[key].value, value, width * sizeof *value);
            before = key;
            next++;
        }
    }
    return keys;
}

/* The ends of a track, of a jump and of the part stay as they are. */
static bool is_free(const Thinning *thinning, size_t key, double part_end) {
    const double *times = thinning->original->times.at;
    const Key *own = &thinning->keys[key];
    return key != thinning->start && times[own->before] < times[key] &&
           times[key] < times[own->after] && times[own->after] <= part_end;
}

/* Returns a free key with up to two on either side, and says which place it has among them. */
static ObKeyRun run_around(const Thinning *thinning, size_t key, double part_end, size_t *place) {
    const Key *keys = thinning->keys;
    size_t first = keys[key].before;
    size_t last = keys[key].after;
    first = is_free(thinning, first, part_end) ? keys[first].before : first;
    last = is_free(thinning, last, part_end) ? keys[last].after : last;
    *place = first == keys[key].before ? 1 : 2;
    ObKeyRun run = {0};
    for (size_t each = first; run.count == 0 || run.keys[run.count - 1] != last;
         each = keys[each].after) {
        memcpy(run.values[run.count], keys[each].value, sizeof *run.values);
        run.keys[run.count++] = each;
    }
    return run;
}

static bool admits(ObGauge *gauge, const ObTrack *original, const ObKeyRun *run) {
    double times[OB_RUN_KEYS];
    float values[4 * OB_RUN_KEYS];
    size_t width = (size_t)original->width;
    for (size_t i = 0; i < run->count; i++) {
        times[i] = original->times.at[run->keys[i]];
        memcpy(&values[i * width], run->values[i], width * sizeof *values);
    }
    ObTrack piece = *original;
    piece.times = (ObDoubles){times, run->count};
    piece.values = (ObFloats){values, run->count * width};
    return ob_gauge_admits(gauge, &piece);
}

static void put_in(Key *keys, const ObKeyRun *run) {
    for (size_t i = 0; i + 1 < run->count; i++) {
        keys[run->keys[i]].after = run->keys[i + 1];
        keys[run->keys[i + 1]].before = run->keys[i];
        keys[run->keys[i]].cost = 0;
        memcpy(keys[run->keys[i]].value, run->values[i], sizeof *run->values);
    }
    Key *last = &keys[run->keys[run->count - 1]];
    last->cost = keys[last->after].cost = keys[keys[run->keys[0]].before].cost = 0;
}

/* Removes each key of the part whose own error is small enough, if the gauge allows it. */
static void sweep(Thinning *thinning, ObGauge *gauge, double part_end, double most_cost) {
    const double *times = thinning->original->times.at;
    Key *keys = thinning->keys;
    for (size_t key = thinning->start; keys[key].after != key && times[key] < part_end;
         key = keys[key].after) {
        if (keys[key].cost > most_cost || !is_free(thinning, key, part_end)) {
            continue;
        }
        size_t place = 0;
        ObKeyRun run = run_around(thinning, key, part_end, &place);
        ObKeyRun shorter = ob_without_key(thinning->original, &run, place);
        keys[key].cost = shorter.error * thinning->lever;
        if (keys[key].cost <= most_cost) {
            keys[key].cost = 2 * most_cost; /* Others may make room for it meanwhile. */
            if (admits(gauge, thinning->original, &shorter)) {
                put_in(keys, &shorter);
                key = shorter.keys[shorter.count - 2];
            }
        }
    }
}

static void thin_part(Thinnings thinnings, ObGauge *gauge, ObDoubles moments, double tolerance) {
    for (Thinning *each = thinnings.at; each < thinnings.at + thinnings.count; each++) {
        while (each->original->times.at[each->start] < moments.at[0] &&
               each->keys[each->start].after != each->start) {
            each->start = each->keys[each->start].after;
        }
    }
    /* The cheapest keys of all tracks go first, so no track takes the tolerance from the rest. */
    double most_cost = first_cost * tolerance;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = thinnings.count; i-- > 0;) {
            sweep(&thinnings.at[i], gauge, moments.at[moments.count - 1], most_cost);
        }
        most_cost *= cost_growth;
    }
}

static void store(ObJob *job, const Thinning *thinning) {
    ObTrack *track = thinning->result;
    track->times = (ObDoubles){0};
    track->values = (ObFloats){0};
    for (size_t key = 0;; key = thinning->keys[key].after) {
        ob_append_key(job, track, thinning->original->times.at[key], thinning->keys[key].value);
        if (thinning->keys[key].after == key) {
            return;
        }
    }
}

static ObTracks played_node_tracks(ObClipEdit edit, const ObClip *clip) {
    ObTracks tracks = {0};
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].channel <= OB_SCALE) {
            OB_PUSH(edit.job, tracks,
                    ob_played_track(edit.job, edit.model, clip, &clip->tracks.at[i]));
        }
    }
    return tracks;
}

static Thinnings thinnings_of(ObClipEdit edit, const ObClip *original, double tolerance) {
    const double *levers = ob_levers(edit.job, edit.model, original);
    /* Of two tracks for one channel, the later plays. */
    int32_t *playing = ob_scratch_indices(edit.job, (OB_SCALE + 1) * edit.model->nodes.count);
    for (size_t i = 0; i < original->tracks.count; i++) {
        const ObTrack *track = &original->tracks.at[i];
        if (track->channel <= OB_SCALE) {
            playing[(OB_SCALE + 1) * track->target + track->channel] = (int32_t)i;
        }
    }
    Thinnings thinnings = {0};
    for (size_t slot = 0; slot < (OB_SCALE + 1) * edit.model->nodes.count; slot++) {
        int32_t i = playing[slot];
        if (i == OB_NONE) {
            continue;
        }
        const ObTrack *track = &original->tracks.at[i];
        ObTrack *result = &edit.clip->tracks.at[i];
        if (result->times.count > 2 && track->interpolation != OB_BEZIER && levers[i] > 0) {
            double least = track->channel == OB_TRANSLATION ? 0 : least_reach * tolerance;
            OB_PUSH(edit.job, thinnings,
                    (Thinning){track, result, listed_keys(edit.job, track, result),
                               fmax(levers[i], least), 0});
        }
    }
    return thinnings;
}

void ob_thin_node_tracks(ObClipEdit edit, const ObClip *original, double tolerance) {
    ObJob *job = edit.job;
    const ObModel *model = edit.model;
    Thinnings thinnings = thinnings_of(edit, original, tolerance);
    if (thinnings.count == 0) {
        return;
    }
    ObJobMark start = ob_mark(job);
    ObTracks before = played_node_tracks(edit, original);
    ObTracks now = played_node_tracks(edit, edit.clip);
    const ObCarried *carried = ob_carried_points(job, model, edit.clip);
    ObDoubles moments = ob_gauge_moments(job, model, before);
    size_t step = 2 * OB_MAX(MOST_POSES / 2 / model->nodes.count, (size_t)FEWEST_SPANS);
    for (size_t first = 0; first + 1 < moments.count; first += step) {
        ObJobMark mark = ob_mark(job);
        ObDoubles part = {&moments.at[first], OB_MIN(step + 1, moments.count - first)};
        thin_part(thinnings, ob_new_gauge(job, model, carried, before, now, part, tolerance), part,
                  tolerance);
        ob_rewind(job, mark);
    }
    ob_rewind(job, start);
    for (size_t i = 0; i < thinnings.count; i++) {
        store(job, &thinnings.at[i]);
    }
}
