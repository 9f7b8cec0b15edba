#include "anim/footing.h"

#include "anim/pose.h"
#include "anim/sample.h"
#include "base/vectors.h"

/* Where lifting does not help, the curves go halfway to the straight blend, up to so many times. */
enum { MOST_HALVINGS = 3 };

/* These two have the same node tracks, whose moving ones have a key for each sample. */
typedef struct {
    ObJob *job;
    const ObModel *model;
    ObTracks smooth, straight;
    bool *lifts; /* These tracks move a node, and no other moves one above it. */
    float slack; /* Rounding can change a height by so much. */
} Footing;

static float *value_at(const ObTrack *track, size_t sample) {
    return &track->values.at[track->times.count > 1 ? sample * (size_t)track->width : 0];
}

static ObPose pose_at(const Footing *footing, ObTracks tracks, size_t sample) {
    ObModel posed = *footing->model;
    OB_UNSHARE(footing->job, posed.nodes);
    for (const ObTrack *track = tracks.at; track < tracks.at + tracks.count; track++) {
        ObNode *node = &posed.nodes.at[track->target];
        float *values[] = {node->translation, node->rotation, node->scale};
        memcpy(values[track->channel], value_at(track, sample),
               (size_t)track->width * sizeof(float));
    }
    return ob_pose(footing->job, &posed, NULL, 0);
}

/* Returns the height of the lowest vertex, or in a bare skeleton that of the lowest joint. Nodes
 * that stay at the origin are no joints. */
static float lowest(const Footing *footing, ObTracks tracks, size_t sample) {
    ObJobMark mark = ob_mark(footing->job);
    ObPose pose = pose_at(footing, tracks, sample);
    float height = pose.positions.count > 0 ? pose.low[2] : FLT_MAX;
    for (size_t i = 0; pose.positions.count == 0 && i < pose.matrices.count; i += 16) {
        float *place = &pose.matrices.at[i + 12];
        height = glm_vec3_norm2(place) > 0 ? fminf(height, place[2]) : height;
    }
    ob_rewind(footing->job, mark);
    return height;
}

static void lift(const Footing *footing, size_t sample, float height) {
    ObJobMark mark = ob_mark(footing->job);
    ObPose pose = pose_at(footing, footing->smooth, sample);
    for (size_t i = 0; i < footing->smooth.count; i++) {
        const ObTrack *track = &footing->smooth.at[i];
        int32_t parent = footing->model->nodes.at[track->target].parent;
        vec3 step = {0, 0, height};
        if (footing->lifts[i] && parent != OB_NONE) {
            mat4 back;
            glm_mat4_inv((vec4 *)&pose.matrices.at[16 * (size_t)parent], back);
            glm_mat4_mulv3(back, step, 0, step);
        }
        if (footing->lifts[i] && isfinite(glm_vec3_norm2(step))) {
            glm_vec3_add(value_at(track, sample), step, value_at(track, sample));
        }
    }
    ob_rewind(footing->job, mark);
}

/* Returns whether a sample is above the floor, or could be lifted there. */
static bool stands(const Footing *footing, size_t sample, float floor) {
    float depth = floor - lowest(footing, footing->smooth, sample);
    if (depth <= footing->slack) {
        return true;
    }
    lift(footing, sample, depth);
    if (floor - lowest(footing, footing->smooth, sample) <= footing->slack) {
        return true;
    }
    lift(footing, sample, -depth);
    return false;
}

static void straighten(const Footing *footing, size_t sample, double share) {
    for (size_t i = 0; i < footing->smooth.count; i++) {
        const ObTrack *track = &footing->smooth.at[i];
        float *value = value_at(track, sample);
        float *straight = value_at(&footing->straight.at[i], sample);
        if (track->times.count > 1 && track->channel == OB_ROTATION) {
            ob_slerp(value, straight, share, value);
        } else if (track->times.count > 1) {
            glm_vec3_lerp(value, straight, (float)share, value);
        }
    }
}

static void keep_above(const Footing *footing, size_t first, size_t end, float floor) {
    for (size_t halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        size_t sample = first;
        while (sample < end && stands(footing, sample, floor)) {
            sample++;
        }
        for (size_t i = first; sample < end && i < end; i++) {
            straighten(footing, i, halvings < MOST_HALVINGS ? 0.5 : 1);
        }
        if (sample == end) {
            return;
        }
    }
}

/* Returns whether the curves meet the straight blend there, as they do in an original pose. */
static bool is_shared(const Footing *footing, size_t sample) {
    for (size_t i = 0; i < footing->smooth.count; i++) {
        const ObTrack *track = &footing->smooth.at[i];
        const float *smooth = value_at(track, sample);
        const float *straight = value_at(&footing->straight.at[i], sample);
        bool same = true;
        if (track->channel == OB_ROTATION) {
            same = ob_angle_between(smooth, straight) < 1e-5;
        }
        for (size_t axis = 0; track->channel != OB_ROTATION && axis < 3; axis++) {
            same = same && fabsf(smooth[axis] - straight[axis]) <= footing->slack;
        }
        if (!same) {
            return false;
        }
    }
    return true;
}

static ObTracks node_tracks(ObJob *job, ObTracks tracks) {
    ObTracks chosen = {0};
    for (size_t i = 0; i < tracks.count; i++) {
        if (tracks.at[i].channel <= OB_SCALE) {
            OB_PUSH(job, chosen, tracks.at[i]);
        }
    }
    return chosen;
}

static void choose_lifts(Footing *footing, size_t count) {
    const ObModel *model = footing->model;
    bool *travels = ob_scratch(footing->job, model->nodes.count, sizeof *travels);
    for (size_t i = 0; i < footing->smooth.count; i++) {
        const ObTrack *track = &footing->smooth.at[i];
        for (size_t key = 1; track->channel == OB_TRANSLATION && key < count; key++) {
            footing->lifts[i] |=
                glm_vec3_distance(value_at(track, key), track->values.at) > footing->slack;
        }
        travels[track->target] |= footing->lifts[i];
    }
    for (size_t i = 0; i < footing->smooth.count; i++) {
        for (int32_t above = model->nodes.at[footing->smooth.at[i].target].parent;
             footing->lifts[i] && above != OB_NONE; above = model->nodes.at[above].parent) {
            footing->lifts[i] = !travels[above];
        }
    }
}

void ob_keep_footing(ObClipEdit edit, ObTracks straight, ObDoubles sources) {
    ObJob *job = edit.job;
    Footing footing = {job,
                       edit.model,
                       node_tracks(job, edit.clip->tracks),
                       node_tracks(job, straight),
                       ob_scratch(job, straight.count, sizeof(bool)),
                       0};
    if (footing.smooth.count == 0) {
        return;
    }
    for (size_t i = 0; i < footing.straight.count; i++) {
        ObTrack old = footing.straight.at[i];
        ObTrack *track = &footing.straight.at[i];
        track->times = sources;
        track->values.at = ob_scratch(job, sources.count, (size_t)old.width * sizeof(float));
        ob_sample_track(&old, sources, track->values.at);
    }
    float *heights = ob_scratch(job, sources.count, sizeof *heights);
    float ground = FLT_MAX;
    for (size_t i = 0; i < sources.count; i++) {
        heights[i] = lowest(&footing, footing.straight, i);
        ground = fminf(ground, heights[i]);
    }
    ObPose first_pose = pose_at(&footing, footing.straight, 0);
    for (size_t i = 0; i < first_pose.matrices.count; i += 16) {
        footing.slack =
            fmaxf(footing.slack, 1e-5F * glm_vec3_norm(&first_pose.matrices.at[i + 12]));
    }
    footing.slack =
        fmaxf(footing.slack, 1e-5F * glm_vec3_distance(first_pose.low, first_pose.high));
    choose_lifts(&footing, sources.count);
    /* The floor is at 0, or at the lowest point of a clip that stays higher. From one original pose
     * to the next, it is no higher than the straight blend gets. */
    for (size_t first = 0, last = 1; last < sources.count; last++) {
        if (last + 1 == sources.count || is_shared(&footing, last)) {
            float floor = fmaxf(ground, 0);
            for (size_t i = first; i <= last; i++) {
                floor = fminf(floor, heights[i]);
            }
            keep_above(&footing, first + (first > 0), last + (last + 1 == sources.count), floor);
            first = last;
        }
    }
}
