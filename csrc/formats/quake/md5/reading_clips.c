#include "anim/sample.h"
#include "formats/quake/md5/md5.h"
#include "formats/quake/md5/poses.h"

typedef struct {
    ObJob *job;
    const Md5Take *take;
    QuakeSpan span;
    ObDoubles times;
    ObClip clip;
} Keying;

/* Adds a track with a key on each frame, or only on the first, and returns its values. */
static float *add_track(Keying *work, ObChannel channel, size_t node, bool varies) {
    ObTrack track = ob_empty_track(channel, (int32_t)node);
    track.interpolation = channel == OB_SCALE ? OB_STEP : track.interpolation;
    track.times = (ObDoubles){work->times.at, varies ? work->times.count : 1};
    OB_NEW(work->job, track.values, track.times.count * (size_t)track.width);
    OB_PUSH(work->job, work->clip.tracks, track);
    return track.values.at;
}

static float scale_in(const Keying *work, size_t joint, size_t key) {
    const float *factors = work->take->scales.factors;
    size_t joint_count = work->take->animation.head.joints.count;
    return factors ? factors[(work->span.first + key) * joint_count + joint] : 1;
}

static Md5Pose pose_in(const Keying *work, size_t joint, size_t key) {
    const Md5Animation *animation = &work->take->animation;
    double numbers[MD5_POSE];
    md5_pose_in(&animation->head.joints.at[joint], &animation->frames.at[work->span.first + key],
                numbers);
    return md5_unpacked(numbers);
}

static void key_joint(Keying *work, size_t joint, size_t holder) {
    int32_t flags = work->take->animation.head.joints.at[joint].flags;
    size_t count = work->span.count;
    bool is_scaled = false;
    for (size_t key = 0; work->take->scales.factors && key < count; key++) {
        is_scaled = is_scaled || scale_in(work, joint, key) != 1;
    }
    bool scale_moves = is_scaled && work->take->scales.moves_positions[joint];
    bool moves = flags & MD5_MOVES || scale_moves;
    float *positions = add_track(work, OB_TRANSLATION, joint, moves);
    float *rotations = add_track(work, OB_ROTATION, joint, flags & MD5_ROTATES);
    for (size_t key = 0; key < (flags || moves ? count : 1); key++) {
        Md5Pose pose = pose_in(work, joint, key);
        for (size_t axis = 0; scale_moves && axis < 3; axis++) {
            pose.position[axis] *= scale_in(work, joint, key);
        }
        md5_store_floats(pose.position, 3, &positions[moves ? 3 * key : 0]);
        md5_store_floats(pose.rotation, 4, &rotations[flags & MD5_ROTATES ? 4 * key : 0]);
    }
    ob_align_signs(rotations, flags & MD5_ROTATES ? count : 1);
    float *scales = is_scaled ? add_track(work, OB_SCALE, holder, true) : NULL;
    for (size_t i = 0; scales && i < 3 * count; i++) {
        scales[i] = scale_in(work, joint, i / 3);
    }
}

/* Each of the mesh's joints goes where its namesake is. One that has none follows its parent. */
static void key_namesakes(Keying *work, Md5Joints joints, const ObModel *model) {
    Md5Joints theirs = work->take->animation.head.joints;
    const int32_t *namesakes = md5_namesakes(work->job, joints, theirs);
    Md5Pose *posed = ob_scratch(work->job, theirs.count, sizeof *posed);
    Md5Pose *own = ob_scratch(work->job, joints.count, sizeof *own);
    for (size_t i = 0; i < joints.count; i++) {
        add_track(work, OB_TRANSLATION, i, namesakes[i] != OB_NONE);
        add_track(work, OB_ROTATION, i, namesakes[i] != OB_NONE);
    }
    for (size_t key = 0; key < work->span.count; key++) {
        for (size_t i = 0; i < theirs.count; i++) {
            int32_t parent = theirs.at[i].parent;
            posed[i] = md5_placed(parent == OB_NONE ? &MD5_NO_POSE : &posed[parent],
                                  pose_in(work, i, key));
        }
        for (size_t i = 0; i < joints.count; i++) {
            Md5Pose above = joints.at[i].parent == OB_NONE ? MD5_NO_POSE : own[joints.at[i].parent];
            bool is_posed = namesakes[i] != OB_NONE;
            const ObNode *node = &model->nodes.at[i];
            Md5Pose local = is_posed ? md5_within(&above, posed[namesakes[i]])
                                     : md5_pose_of(node->translation, node->rotation);
            own[i] = md5_placed(&above, local);
            ObTrack *tracks = &work->clip.tracks.at[2 * i];
            md5_store_floats(local.position, 3, &tracks[0].values.at[is_posed ? 3 * key : 0]);
            md5_store_floats(local.rotation, 4, &tracks[1].values.at[is_posed ? 4 * key : 0]);
        }
    }
    for (size_t i = 1; i < work->clip.tracks.count; i += 2) {
        ob_align_signs(work->clip.tracks.at[i].values.at, work->clip.tracks.at[i].times.count);
    }
}

void md5_add_clips(ObJob *job, const Md5Source *source, const Md5Take *take, const int32_t *holders,
                   ObModel *model) {
    Md5Joints joints = source->mesh.head.joints;
    /* Any number of joints may take their keys from the same few numbers of a frame. */
    size_t width = 0;
    for (size_t i = 0; !take->has_own_joints && i < joints.count; i++) {
        int32_t flags = take->animation.head.joints.at[i].flags;
        width += (flags & MD5_MOVES ? 3 : 0) + (flags & MD5_ROTATES ? 4 : 0);
    }
    ob_require_room(job, take->animation.frames.count, width * sizeof(float));
    for (size_t i = 0; i < take->spans.count; i++) {
        QuakeSpan span = take->spans.at[i];
        Keying work = {job, take, span,
                       .clip = {span.name, (int32_t)model->clips.count,
                                (double)span.count / take->rate, take->rate, span.loop,
                                .inherited = ""}};
        OB_NEW(job, work.times, span.count);
        for (size_t key = 0; key < span.count; key++) {
            work.times.at[key] = (double)key / take->rate;
        }
        if (take->has_own_joints) {
            key_namesakes(&work, joints, model);
        }
        for (size_t joint = 0; !take->has_own_joints && joint < joints.count; joint++) {
            key_joint(&work, joint, (size_t)holders[joint]);
        }
        OB_PUSH(job, model->clips, work.clip);
    }
}
