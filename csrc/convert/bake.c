#include "convert/bake.h"

#include "anim/edit.h"
#include "anim/frames.h"
#include "anim/pose.h"
#include "mesh/join.h"

static ObFloats positions_at(ObJob *job, const ObModel *model, const ObClip *clip, double seconds,
                             size_t count) {
    ObFloats positions;
    OB_NEW(job, positions, count);
    ObJobMark mark = ob_mark(job);
    ob_copy_bytes(positions.at, ob_pose(job, model, clip, seconds).positions.at,
                  count * sizeof(float));
    ob_rewind(job, mark);
    return positions;
}

static ObClip bake_clip(ObJob *job, const ObModel *model, const ObClip *clip, double fps,
                        ObMesh *mesh) {
    ObDoubles moments = ob_frame_moments(job, clip, fps);
    ObTrack track = ob_empty_track(OB_FRAME, 0);
    for (size_t i = 0; i < moments.count; i++) {
        ob_append_key(job, &track, (double)i / fps, &(float){(float)mesh->frames.count});
        ObFrame frame = {ob_frame_name(job, clip->name, i, moments.count),
                         OB_NONE,
                         positions_at(job, model, clip, moments.at[i], mesh->positions.count),
                         {0},
                         {0}};
        OB_PUSH(job, mesh->frames, frame);
    }
    ObClip baked = *clip;
    baked.seconds = (double)moments.count / fps;
    baked.rate = fps;
    baked.tracks = (ObTracks){ob_clone(job, &track, 1, sizeof track), 1};
    return baked;
}

ObModel ob_bake_frames(ObJob *job, const ObModel *model, double fps) {
    ObModel baked = *model;
    ObMesh mesh = ob_join_meshes(job, model->meshes.at, model->meshes.count);
    mesh.positions = positions_at(job, model, NULL, 0, mesh.positions.count);
    OB_UNSHARE(job, baked.clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        baked.clips.at[i] = bake_clip(job, model, &model->clips.at[i], fps, &mesh);
    }
    for (const ObMesh *each = model->meshes.at; each < model->meshes.at + model->meshes.count;
         each++) {
        if (each->frames.count > 0 && each->frames.at[0].uvs.count > 0) {
            ob_warn(job, "the moving UVs of \"%s\" are left out", each->name);
        }
        if (each->uv_sets.count > 1) {
            ob_warn(job, "\"%s\" keeps only its first UV map", each->name);
        }
    }
    baked.wraps = true;
    baked.nodes.count = 0;
    OB_NEW(job, baked.meshes, 1);
    baked.meshes.at[0] = mesh;
    return baked;
}
