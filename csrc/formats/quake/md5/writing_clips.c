/* Makes an animation file. Only the numbers of a pose that has changed are replaced. */
#include "anim/frame_time.h"
#include "formats/quake/md5/rig.h"
#include "formats/quake/timeline.h"

typedef struct {
    const Md5Rig *rig;
    ObJob *job;
    const Md5Take *old; /* This is NULL if no bytes are reused. */
    size_t joint_count, frame_count;
    int32_t *frame_origins;
    /* These have an item for each joint of each frame. */
    Md5Pose *poses;
    float *scales;
    double (*numbers)[MD5_POSE];
    bool *is_edited; /* This has one for each frame. */
    Md5Take take;
} Taking;

static const QuakeSpan *old_span(const Taking *work, const ObClip *clip) {
    const Md5Take *old = work->old;
    int64_t index = old ? (int64_t)clip->origin - (int64_t)old->first_clip : OB_NONE;
    return old && ob_in_range(index, old->spans.count) ? &old->spans.at[index] : NULL;
}

static void sample(Taking *work, ObInts clips, double rate) {
    ObJob *job = work->job;
    ObModel chosen = *work->rig->model;
    OB_NEW(job, chosen.clips, clips.count);
    for (size_t i = 0; i < clips.count; i++) {
        chosen.clips.at[i] = work->rig->model->clips.at[clips.at[i]];
    }
    QuakeTimeline timeline = quake_clips_in_turn(job, &chosen, rate);
    size_t total = timeline.frames.count * work->joint_count;
    work->take.spans = timeline.spans;
    work->frame_count = timeline.frames.count;
    work->frame_origins = ob_scratch_indices(job, work->frame_count);
    work->poses = ob_scratch(job, total, sizeof *work->poses);
    work->scales = ob_scratch(job, total, sizeof *work->scales);
    double *times = ob_scratch(job, work->frame_count, sizeof *times);
    for (size_t i = 0; i < work->frame_count; i++) {
        times[i] = timeline.frames.at[i].seconds;
    }
    if (clips.count == 0) {
        md5_sample_clip(work->rig, NULL, (ObDoubles){times, 1}, work->poses, work->scales);
        work->frame_origins[0] = work->old ? 0 : OB_NONE;
    }
    for (size_t i = 0; i < timeline.spans.count; i++) {
        QuakeSpan span = timeline.spans.at[i];
        size_t first = span.first * work->joint_count;
        /* A key past the last frame must not move the frames off all the other keys. */
        double own = span.clip->rate;
        for (size_t k = 0;
             ob_snap_frame(span.clip->seconds * own) == (double)span.count && k < span.count; k++) {
            times[span.first + k] = (double)k / own;
        }
        md5_sample_clip(work->rig, span.clip, (ObDoubles){&times[span.first], span.count},
                        &work->poses[first], &work->scales[first]);
        const QuakeSpan *old = old_span(work, span.clip);
        for (size_t k = 0; old && k < OB_MIN(span.count, old->count); k++) {
            work->frame_origins[span.first + k] = (int32_t)(old->first + k);
        }
        /* A clip that merely ends as it starts gets no closing frame, but is not called a loop. */
        work->take.spans.at[i].loop = span.clip->loop;
    }
}

static const Md5Joint *old_joint(const Taking *work, size_t joint) {
    int32_t origin = work->rig->origins[joint];
    return work->old && origin != OB_NONE ? &work->old->animation.head.joints.at[origin] : NULL;
}

static const Md5Frame *old_frame(const Taking *work, size_t frame) {
    int32_t origin = work->frame_origins[frame];
    return work->old && origin != OB_NONE ? &work->old->animation.frames.at[origin] : NULL;
}

/* Returns whether the base's .md5scale still holds, and takes what it does off the poses if so. */
static bool keeps_scales(const Taking *work) {
    const Md5Take *old = work->old;
    if (!old || !old->scales.factors || !work->rig->is_as_before ||
        old->animation.frames.count != work->frame_count) {
        return false;
    }
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->frame_count * work->joint_count; i++) {
            size_t joint = i % work->joint_count;
            double factor = old->scales.factors[i];
            bool is_same = fabs(factor - work->scales[i]) < 1e-4;
            double numbers[MD5_POSE];
            md5_pose_in(&old->animation.head.joints.at[joint],
                        &old->animation.frames.at[i / work->joint_count], numbers);
            for (size_t axis = 0; old->scales.moves_positions[joint] && axis < 3; axis++) {
                double *position = &work->poses[i].position[axis];
                is_same =
                    is_same && md5_is_near(factor * numbers[axis], *position, fabs(*position));
                *position = pass == 1 ? numbers[axis] : *position;
            }
            if (!is_same) {
                return false;
            }
        }
    }
    return true;
}

/* A new joint has all its flags, since Ironwail ignores the base frame. */
static Md5Joint key_joint(const Taking *work, size_t index) {
    const Md5Joint *old = old_joint(work, index);
    Md5Joint joint = old ? *old : (Md5Joint){.flags = MD5_ALL_FLAGS};
    const Md5Rig *rig = work->rig;
    /* An animation may call its joints otherwise than its mesh does. */
    bool is_renamed =
        !old || strcmp(rig->joints.at[index].name,
                       rig->source->mesh.head.joints.at[rig->origins[index]].name) != 0;
    joint.name = is_renamed ? rig->joints.at[index].name : joint.name;
    joint.parent = rig->joints.at[index].parent;
    if (!old) {
        md5_pack(work->poses[index], joint.pose);
    }
    for (size_t frame = 0; frame < work->frame_count; frame++) {
        size_t place = frame * work->joint_count + index;
        double *numbers = work->numbers[place];
        const Md5Frame *before = old_frame(work, frame);
        memcpy(numbers, joint.pose, sizeof joint.pose);
        if (old && before) {
            md5_pose_in(old, before, numbers);
        }
        if (old) {
            int32_t changed = md5_update_pose(numbers, work->poses[place]);
            joint.flags |= changed;
            work->is_edited[frame] |= changed != 0;
        } else {
            md5_pack(work->poses[place], numbers);
        }
    }
    return joint;
}

/* Fills in the frames' numbers, and returns whether each joint then finds its own. */
static bool fill_frames(const Taking *work, Md5Animation *animation, bool is_as_before) {
    bool is_sound = true;
    for (size_t i = 0; i < work->frame_count; i++) {
        const Md5Frame *old = old_frame(work, i);
        Md5Frame *frame = &animation->frames.at[i];
        *frame = old ? *old : (Md5Frame){0};
        frame->numbers = old && is_as_before
                             ? ob_clone(work->job, old->numbers, animation->width, sizeof(double))
                             : ob_alloc(work->job, animation->width, sizeof(double));
        for (size_t pass = 0; pass < 2; pass++) {
            for (size_t k = 0; k < work->joint_count; k++) {
                const Md5Joint *joint = &animation->head.joints.at[k];
                for (int32_t bit = 0, next = joint->first; bit < MD5_POSE; bit++) {
                    double number = work->numbers[i * work->joint_count + k][bit];
                    if (joint->flags >> bit & 1) {
                        is_sound = is_sound && (pass == 0 || frame->numbers[next] == number);
                        frame->numbers[next++] = number;
                    }
                }
            }
        }
    }
    return is_sound;
}

/* The numbers keep their places in a frame while no joint has gained any. */
static void lay_out(const Taking *work, Md5Animation *animation) {
    Md5Joints joints = animation->head.joints;
    bool is_as_before = work->old && work->old->animation.head.joints.count == joints.count;
    for (size_t i = 0; is_as_before && i < joints.count; i++) {
        const Md5Joint *old = old_joint(work, i);
        is_as_before = old && old->flags == joints.at[i].flags;
    }
    animation->old_width = animation->width;
    OB_NEW(work->job, animation->frames, work->frame_count);
    if (is_as_before && fill_frames(work, animation, true)) {
        for (size_t i = 0; i < animation->width; i++) {
            OB_PUSH(work->job, animation->number_origins, (int32_t)i);
        }
        return;
    }
    for (size_t i = 0; i < joints.count; i++) {
        const Md5Joint *old = old_joint(work, i);
        Md5Joint *joint = &joints.at[i];
        joint->first = joint->flags ? (int32_t)animation->number_origins.count : joint->first;
        for (int32_t k = 0; k < md5_count_flags(joint->flags); k++) {
            OB_PUSH(work->job, animation->number_origins,
                    old && old->flags == joint->flags ? old->first + k : OB_NONE);
        }
    }
    animation->width = animation->number_origins.count;
    fill_frames(work, animation, false);
}

static void include(double box[2][3], const double *point) {
    for (size_t axis = 0; axis < 3; axis++) {
        box[0][axis] = fmin(box[0][axis], point[axis]);
        box[1][axis] = fmax(box[1][axis], point[axis]);
    }
}

/* Computes the box around a frame's vertices, or around its joints if there are none. */
static void measure(ObJob *job, const Md5MeshFile *mesh, Md5Joints joints, const Md5Frame *frame,
                    double box[2][3]) {
    ObJobMark mark = ob_mark(job);
    Md5Pose *poses = ob_scratch(job, joints.count, sizeof *poses);
    for (size_t i = 0; i < joints.count; i++) {
        double numbers[MD5_POSE];
        md5_pose_in(&joints.at[i], frame, numbers);
        int32_t parent = joints.at[i].parent;
        poses[i] =
            md5_placed(parent == OB_NONE ? &MD5_NO_POSE : &poses[parent], md5_unpacked(numbers));
    }
    for (size_t i = 0; i < 6; i++) {
        box[i / 3][i % 3] = i < 3 ? INFINITY : -INFINITY;
    }
    for (size_t m = 0; m < mesh->meshes.count; m++) {
        const Md5Mesh *block = &mesh->meshes.at[m];
        for (size_t i = 0; i < block->vertices.count; i++) {
            double sum[3] = {0};
            for (int32_t k = 0; k < block->vertices.at[i].count; k++) {
                const Md5Weight *weight = &block->weights.at[block->vertices.at[i].first + k];
                double point[3];
                md5_place_point(&poses[weight->joint], weight->offset, point);
                for (size_t axis = 0; axis < 3; axis++) {
                    sum[axis] += weight->bias * point[axis];
                }
            }
            include(box, sum);
        }
    }
    bool is_empty = box[0][0] == INFINITY;
    for (size_t i = 0; is_empty && i <= joints.count; i++) {
        include(box, i < joints.count ? poses[i].position : MD5_NO_POSE.position);
    }
    ob_rewind(job, mark);
}

/* A frame keeps its box unless its pose has changed, or edited vertices now reach further. */
static void bound_frames(const Taking *work, const Md5MeshFile *mesh, bool is_reshaped) {
    const Md5Animation *animation = &work->take.animation;
    for (size_t i = 0; i < work->frame_count; i++) {
        Md5Frame *frame = &animation->frames.at[i];
        const Md5Frame *old = old_frame(work, i);
        if (old && (mesh->meshes.count == 0 || !(work->is_edited[i] || is_reshaped))) {
            continue;
        }
        double box[2][3];
        double before[2][3] = {{0}};
        measure(work->job, mesh, animation->head.joints, frame, box);
        if (old) {
            measure(work->job, &work->rig->source->mesh, work->old->animation.head.joints, old,
                    before);
        }
        bool is_changed = !old;
        for (size_t k = 0; k < 6; k++) {
            double growth = (box[k / 3][k % 3] - before[k / 3][k % 3]) * (k < 3 ? -1 : 1);
            is_changed = is_changed || (work->is_edited[i] ? fabs(growth) : growth) > 1e-3;
        }
        for (size_t k = 0; is_changed && k < 6; k++) {
            frame->bounds[k / 3][k % 3] = ob_to_float(box[k / 3][k % 3]);
        }
    }
}

static bool has_same_spans(QuakeSpans a, QuakeSpans b) {
    bool is_same = a.count == b.count;
    for (size_t i = 0; is_same && i < a.count; i++) {
        is_same = strcmp(a.at[i].name, b.at[i].name) == 0 && a.at[i].count == b.at[i].count &&
                  a.at[i].loop == b.at[i].loop;
    }
    return is_same;
}

/* A file that is one clip by its name needs no note for another length. */
static ObTexts notes_of(const Taking *work, const Md5Take *old) {
    QuakeSpans spans = work->take.spans;
    QuakeSpan only = spans.count == 1 ? spans.at[0] : (QuakeSpan){.name = ""};
    if (old && old->spans.count == 1 && old->animation.head.notes.count == 0) {
        only.count = old->spans.at[0].count;
        spans = spans.count == 1 && (*old->entry || old->rate == old->animation.rate)
                    ? (QuakeSpans){&only, 1}
                    : spans;
    }
    if (old && has_same_spans(spans, old->spans)) {
        return old->animation.head.notes;
    }
    ObTexts notes = {0};
    for (size_t i = 0; i < work->take.spans.count; i++) {
        QuakeSpan span = work->take.spans.at[i];
        OB_PUSH(work->job, notes,
                ob_print(work->job, "clip \"%s\" %zu %s",
                         md5_quotable(work->job, OB_CULPRIT(CLIP, span.name)), span.count,
                         span.loop ? "loop" : "once"));
    }
    if (notes.count == 0) {
        OB_PUSH(work->job, notes, "rest");
    }
    return notes;
}

/* Returns whether a take whose joints are not the mesh's still says all that its clips do. */
static bool still_holds(const Taking *work) {
    const Md5Take *old = work->old;
    size_t total = work->frame_count * work->joint_count;
    bool is_same = work->rig->is_as_before && old->animation.frames.count == work->frame_count;
    Md5Pose *poses = ob_scratch(work->job, total, sizeof *poses);
    float *scales = ob_scratch(work->job, total, sizeof *scales);
    for (size_t i = 0; is_same && i < old->spans.count; i++) {
        const ObClip *clip = &work->rig->base->clips.at[old->first_clip + i];
        QuakeSpan span = old->spans.at[i];
        ObDoubles times;
        OB_NEW(work->job, times, span.count);
        for (size_t key = 0; key < span.count; key++) {
            times.at[key] = (double)key / old->rate;
        }
        is_same = work->rig->model->nodes.count == work->rig->base->nodes.count;
        if (is_same) {
            md5_sample_clip(work->rig, clip, times, &poses[span.first * work->joint_count],
                            &scales[span.first * work->joint_count]);
        }
    }
    for (size_t i = 0; is_same && old->spans.count > 0 && i < total; i++) {
        double numbers[MD5_POSE];
        md5_pack(poses[i], numbers);
        is_same = md5_update_pose(numbers, work->poses[i]) == 0 && work->scales[i] == 1;
    }
    return is_same;
}

Md5Take md5_write_take(const Md5Rig *rig, const Md5MeshFile *mesh, bool is_reshaped, ObInts clips,
                       const Md5Take *old, double rate) {
    ObJob *job = rig->job;
    Taking work = {rig, job, old, .joint_count = rig->joints.count};
    Md5Animation *animation = &work.take.animation;
    sample(&work, clips, rate);
    bool is_kept = old && old->has_own_joints && still_holds(&work);
    work.old = old && (is_kept || !old->has_own_joints) ? old : NULL;
    *animation = work.old ? old->animation : (Md5Animation){0};
    animation->rate = work.old && old->rate == rate ? animation->rate : rate;
    animation->head.notes = notes_of(&work, old);
    if (is_kept) {
        animation->old_width = animation->width;
        for (size_t i = 0; i < animation->width; i++) {
            OB_PUSH(job, animation->number_origins, (int32_t)i);
        }
        work.take.scales = old->scales;
        return work.take;
    }
    bool has_old_scales = keeps_scales(&work);
    work.numbers = ob_scratch(job, work.frame_count * work.joint_count, sizeof *work.numbers);
    work.is_edited = ob_scratch(job, work.frame_count, sizeof *work.is_edited);
    OB_NEW(job, animation->head.joints, work.joint_count);
    for (size_t i = 0; i < work.joint_count; i++) {
        animation->head.joints.at[i] = key_joint(&work, i);
    }
    lay_out(&work, animation);
    bound_frames(&work, mesh, is_reshaped);
    bool is_scaled = old && old->scales.file.count > 0;
    for (size_t i = 0; i < work.frame_count * work.joint_count; i++) {
        is_scaled = is_scaled || work.scales[i] != 1;
    }
    if (is_scaled) {
        work.take.scales.file =
            has_old_scales ? old->scales.file : md5_print_scales(job, work.scales, animation);
    }
    return work.take;
}
