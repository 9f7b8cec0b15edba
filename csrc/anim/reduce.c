#include <math.h>

#include "anim/edit.h"
#include "anim/error_scale.h"
#include "anim/frame_time.h"
#include "anim/frames.h"
#include "anim/sample.h"
#include "anim/thin.h"

/* Values that are no distance (colours, alpha) keep this precision. */
static const double plain_tolerance = 1e-5;

/* The quick pass comes first, and gets this share of the tolerance. */
static const double quick_share = 0.98;

/* Vertex animation takes only this share of its tolerance, unless more would save a key. */
static const double trifle = 0.01;

/* Frames count as evenly spaced within this share of the time between them. */
static const double uneven = 1e-4;

/* Longer spans are halved rather than cut at their worst key, which bounds the work. */
enum { LONG_SPAN = 512 };

typedef struct {
    const ObTrack *track;
    const ObMesh *mesh; /* An OB_FRAME track moves this mesh. */
    double limit;
    bool *kept;
} Reduction;

static ObFloats value_of(const Reduction *reduction, size_t key) {
    const ObTrack *track = reduction->track;
    if (reduction->mesh) {
        return reduction->mesh->frames.at[(size_t)track->values.at[key]].positions;
    }
    return (ObFloats){&track->values.at[key * ob_key_size(track)], (size_t)track->width};
}

/* Returns how far any point of the original lies from the blend of two others. */
static double furthest_gap(const float *from, const float *to, double factor, ObFloats original,
                           size_t point_size) {
    double worst = 0;
    for (size_t point = 0; point < original.count; point += point_size) {
        double squared = 0;
        for (size_t i = point; i < point + point_size; i++) {
            double gap = from[i] + ((double)to[i] - from[i]) * factor - original.at[i];
            squared += gap * gap;
        }
        worst = fmax(worst, squared);
    }
    return sqrt(worst);
}

static ObFloats uvs_of(const Reduction *reduction, size_t key) {
    const ObMesh *mesh = reduction->mesh;
    return ob_uvs_shown(mesh, &mesh->frames.at[(size_t)reduction->track->values.at[key]]);
}

/* Returns how far the original `key` lies from the blend of two others. UVs are no distance, so a
 * frame is infinitely far if those differ. */
static double error_at(const Reduction *reduction, ObKeySpan blend, size_t key) {
    const float *from = value_of(reduction, blend.from).at;
    const float *to = value_of(reduction, blend.to).at;
    ObFloats original = value_of(reduction, key);
    if (reduction->track->channel == OB_ROTATION) {
        float blended[4];
        ob_slerp(from, to, blend.factor, blended);
        return 2 * sin(ob_angle_between(blended, original.at) / 2);
    }
    if (reduction->mesh &&
        furthest_gap(uvs_of(reduction, blend.from).at, uvs_of(reduction, blend.to).at, blend.factor,
                     uvs_of(reduction, key), 2) > plain_tolerance) {
        return HUGE_VAL;
    }
    return furthest_gap(from, to, blend.factor, original, reduction->mesh ? 3 : original.count);
}

/* Marks the keys to keep between two others, by the Ramer-Douglas-Peucker algorithm. */
static void keep_between(const Reduction *reduction, size_t from, size_t to) {
    const double *times = reduction->track->times.at;
    double worst = reduction->limit;
    size_t split = 0;
    for (size_t key = from + 1; key < to && times[to] > times[from]; key++) {
        ObKeySpan blend = {from, to, (times[key] - times[from]) / (times[to] - times[from])};
        double error = error_at(reduction, blend, key);
        if (error > worst && to - from > LONG_SPAN) {
            split = from + (to - from) / 2;
            break;
        }
        split = error > worst ? key : split;
        worst = fmax(worst, error);
    }
    if (split > 0) {
        reduction->kept[split] = true;
        keep_between(reduction, from, split);
        keep_between(reduction, split, to);
    }
}

/* Keeps each key that the last kept one, if held, would miss. Returns whether there is one. */
static bool keep_steps(const Reduction *reduction) {
    size_t held = 0;
    for (size_t key = 1; key < reduction->track->times.count; key++) {
        if (error_at(reduction, (ObKeySpan){held, held, 0}, key) > reduction->limit) {
            held = key;
            reduction->kept[key] = true;
        }
    }
    return held > 0;
}

/* Returns whether every `stride`th frame is evenly spaced, and stands for those between. */
static bool is_enough(const Reduction *reduction, size_t stride) {
    ObDoubles times = reduction->track->times;
    double period =
        (times.at[times.count - 1] - times.at[0]) * (double)stride / (double)(times.count - 1);
    for (size_t key = 1; key < times.count && period > 0; key++) {
        size_t span = key / stride;
        ObKeySpan blend = {span * stride, (span + 1) * stride,
                           (times.at[key] - times.at[0]) / period - (double)span};
        if (key == blend.from ? fabs(blend.factor) > uneven
                              : error_at(reduction, blend, key) > reduction->limit) {
            return false;
        }
    }
    return period > 0;
}

/* An animmesh's samples are evenly spaced, so this keeps every second, or third, and so on. */
static void keep_even_frames(const Reduction *reduction) {
    size_t spans = reduction->track->times.count - 1;
    size_t stride = spans;
    while (stride > 1 && !(spans % stride == 0 && is_enough(reduction, stride))) {
        stride--;
    }
    for (size_t key = 0; key <= spans; key++) {
        reduction->kept[key] = key % OB_MAX(stride, 1) == 0;
    }
}

/* Two arcs can lie further apart between keys than at them, the more so the wider they are. */
static double arc_allowance(const ObTrack *track) {
    double widest = 0;
    for (size_t key = 1; track->interpolation == OB_SLERP && key < track->times.count; key++) {
        widest = fmax(widest,
                      ob_angle_between(&track->values.at[4 * key - 4], &track->values.at[4 * key]));
    }
    return cos(widest / 4);
}

static ObTrack reduced_track(ObClipEdit edit, Reduction reduction) {
    ObJob *job = edit.job;
    const ObTrack *track = reduction.track;
    size_t count = track->times.count;
    reduction.kept = ob_scratch(job, count, sizeof(bool));
    bool blends = keep_steps(&reduction) && track->interpolation != OB_STEP;
    /* Where the game wraps, the frames of a group have times of their own. */
    if (blends && reduction.mesh && !edit.model->wraps) {
        keep_even_frames(&reduction);
    } else if (blends) {
        memset(reduction.kept, 0, count * sizeof(bool));
        reduction.kept[count - 1] = true;
        keep_between(&reduction, 0, count - 1);
    }
    ObTrack reduced = *track;
    reduced.times = (ObDoubles){0};
    reduced.values = (ObFloats){0};
    for (size_t key = 0; key < count; key++) {
        if (key == 0 || reduction.kept[key]) {
            ob_append_key(job, &reduced, track->times.at[key],
                          &track->values.at[key * ob_key_size(track)]);
        }
    }
    return reduced;
}

/* Returns the track with the keys that it needs to stay within a distance on the model. */
static ObTrack within(ObClipEdit edit, const ObTrack *track, double distance, double error_scale) {
    if (track->interpolation == OB_BEZIER || track->times.count == 1) {
        return *track;
    }
    Reduction reduction = {
        .track = track,
        .mesh = track->channel == OB_FRAME ? &edit.model->meshes.at[track->target] : NULL,
        .limit = error_scale > 0 ? distance / error_scale * arc_allowance(track) : plain_tolerance,
    };
    return reduced_track(edit, reduction);
}

static void store_if_shorter(ObClipEdit edit, size_t index, ObTrack reduced) {
    if (reduced.times.count < edit.clip->tracks.at[index].times.count) {
        ob_store_track(edit, index, reduced);
    }
}

void ob_reduce_quickly(ObClipEdit edit, double tolerance) {
    ob_require_positive(edit.job, tolerance, "the tolerance");
    const double *error_scales = ob_error_scales(edit.job, edit.model, edit.clip);
    for (size_t i = 0; i < edit.clip->tracks.count; i++) {
        const ObTrack *track = &edit.clip->tracks.at[i];
        if (!ob_moves_vertices(track)) {
            store_if_shorter(edit, i, within(edit, track, tolerance, error_scales[i]));
        }
    }
}

/* Reduces vertex frames and weights, and returns how much of the tolerance that took. */
static double reduce_shapes(ObClipEdit edit, double tolerance) {
    const ObClip *clip = edit.clip;
    const double *levers = ob_levers(edit.job, edit.model, clip);
    double *sharing = ob_scratch(edit.job, edit.model->meshes.count, sizeof *sharing);
    double budget = tolerance;
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->times.count > 1 && ob_moves_vertices(track)) {
            sharing[track->target]++;
        } else if (track->times.count > 1 && track->channel <= OB_SCALE) {
            budget = tolerance / 2;
        }
    }
    double spent = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (ob_moves_vertices(track) && track->times.count > 1) {
            double scale = levers[i] * sharing[track->target];
            ObTrack close = within(edit, track, budget * trifle, scale);
            ObTrack loose = within(edit, track, budget, scale);
            bool gains = loose.times.count < close.times.count;
            spent = fmax(spent, gains ? budget : budget * trifle);
            store_if_shorter(edit, i, gains ? loose : close);
        }
    }
    return spent;
}

/* Returns the largest sum of one vertex's weights, or 1 if that is more. */
static double heaviest_vertex(const ObModel *model) {
    double heaviest = 1;
    for (size_t mesh = 0; mesh < model->meshes.count; mesh++) {
        const ObSkin *skin = &model->meshes.at[mesh].skin;
        for (size_t vertex = 0; skin->nodes.count > 0 && vertex + 1 < skin->starts.count;
             vertex++) {
            double sum = 0;
            for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
                sum += fabsf(skin->weights.at[i]);
            }
            heaviest = fmax(heaviest, sum);
        }
    }
    return heaviest;
}

/* The gauge's bound holds only for skins that blend linearly. */
static bool can_be_gauged(const ObModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (ob_get_int(model->meshes.at[i].attributes, OB_ATTR_KEEPS_VOLUME, 0)) {
            return false;
        }
    }
    return true;
}

void ob_reduce(ObClipEdit edit, double tolerance) {
    ob_require_positive(edit.job, tolerance, "the tolerance");
    if (edit.clip->rate > 0) {
        ob_warn_on(edit.job, "not-reduced", OB_CULPRIT(CLIP, edit.clip->name),
                   "clip \"%s\" keeps all its keys, because its format stores every frame",
                   edit.clip->name);
        return;
    }
    tolerance /= heaviest_vertex(edit.model);
    /* Shapes take more than half only where no node moves. */
    double left = fmax(tolerance - reduce_shapes(edit, tolerance), tolerance / 2);
    if (!can_be_gauged(edit.model)) {
        ob_reduce_quickly(edit, left);
        return;
    }
    ObClip original = *edit.clip;
    OB_UNSHARE(edit.job, original.tracks);
    ob_reduce_quickly(edit, left * quick_share);
    ob_thin_node_tracks(edit, &original, left);
}
