#include "anim/root_motion.h"

#include "anim/pose.h"

static int32_t moved_root(ObJob *job, const ObModel *model, const ObClip *clip) {
    size_t *carried = ob_scratch(job, model->nodes.count + 1, sizeof(size_t));
    for (size_t i = model->nodes.count; i-- > 0;) {
        int32_t parent = model->nodes.at[i].parent;
        carried[i]++;
        if (parent != OB_NONE) {
            carried[parent] += carried[i];
        }
    }
    int32_t root = OB_NONE;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (track->channel == OB_TRANSLATION && 2 * carried[track->target] >= model->nodes.count &&
            (root == OB_NONE || carried[track->target] > carried[root])) {
            root = track->target;
        }
    }
    return root;
}

ObRootMotion ob_root_motion(ObJob *job, const ObModel *model, const ObClip *clip) {
    ObJobMark mark = ob_mark(job);
    ObRootMotion motion = {.node = moved_root(job, model, clip)};
    if (motion.node != OB_NONE) {
        ObModel skeleton = *model;
        skeleton.meshes.count = 0;
        size_t position = 16 * (size_t)motion.node + 12;
        ObFloats first = ob_pose(job, &skeleton, clip, 0).matrices;
        ObFloats last = ob_pose(job, &skeleton, clip, clip->seconds).matrices;
        for (size_t axis = 0; axis < 3; axis++) {
            motion.way[axis] = (double)last.at[position + axis] - first.at[position + axis];
        }
    }
    ob_rewind(job, mark);
    return motion;
}
