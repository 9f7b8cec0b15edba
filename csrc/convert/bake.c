#include "convert/bake.h"

#include "anim/edit.h"
#include "anim/frames.h"
#include "anim/pose.h"
#include "base/vectors.h"
#include "mesh/creases.h"
#include "mesh/join.h"

bool ob_is_cycle(ObJob *job, const ObModel *model, const ObClip *clip) {
    const float share_of_size = 1e-3F;
    ObJobMark mark = ob_mark(job);
    ObPose first = ob_pose(job, model, clip, 0);
    ObPose last = ob_pose(job, model, clip, clip->seconds);
    float slack = share_of_size * glm_vec3_distance(first.low, first.high);
    bool same = true;
    for (size_t i = 0; same && i < first.positions.count; i += 3) {
        same = glm_vec3_distance(&first.positions.at[i], &last.positions.at[i]) <= slack;
    }
    ob_rewind(job, mark);
    return same;
}

static ObClip bake_clip(ObJob *job, const ObModel *model, const ObClip *clip, double fps,
                        ObMesh *mesh) {
    ObClip baked = *clip;
    /* A clip that came with times of its own, as a frame group does, keeps them. */
    baked.rate = clip->rate > 0 || clip->origin != OB_NONE ? clip->rate : fps;
    ObClip played = *clip;
    played.loop = clip->loop || ob_is_cycle(job, model, clip);
    ObDoubles moments = ob_frame_moments(job, &played, baked.rate);
    ObTexts names = ob_frame_names(job, clip, moments.count);
    ObTrack track = ob_empty_track(OB_FRAME, 0);
    for (size_t i = 0; i < moments.count; i++) {
        double time = baked.rate > 0 ? (double)i / baked.rate : moments.at[i];
        ob_append_key(job, &track, time, &(float){(float)mesh->frames.count});
        ObFrame frame = {
            names.at[i], OB_NONE, ob_posed_positions(job, model, clip, moments.at[i]), {0}, {0}};
        OB_PUSH(job, mesh->frames, frame);
    }
    baked.seconds = baked.rate > 0 ? (double)moments.count / baked.rate : clip->seconds;
    baked.tracks = (ObTracks){ob_clone(job, &track, 1, sizeof track), 1};
    return baked;
}

/* Returns all meshes as one, at rest in the model's space. Smoothing groups become normals. */
static ObMesh joined_at_rest(ObJob *job, const ObModel *model) {
    ObMesh *meshes = ob_clone(job, model->meshes.at, model->meshes.count, sizeof *meshes);
    for (ObMesh *each = meshes; each < meshes + model->meshes.count; each++) {
        ObLayer layer = {"normal", OB_PER_CORNER, .width = 3,
                         .floats = ob_corner_normals(job, each)};
        if (layer.floats.count > 0) {
            OB_APPEND(job, each->layers, layer);
        }
    }
    ObMesh mesh = ob_join_meshes(job, meshes, model->meshes.count);
    ObFloats positions = ob_posed_positions(job, model, NULL, 0);
    ObFloats normals = ob_layer_floats(&mesh, "normal", OB_PER_CORNER, 3);
    if (normals.count > 0) {
        ob_turn_normals(&mesh, positions, normals);
    }
    mesh.positions = positions;
    return mesh;
}

ObModel ob_bake_frames(ObJob *job, const ObModel *model, double fps) {
    ObModel baked = *model;
    ObMesh mesh = joined_at_rest(job, model);
    OB_UNSHARE(job, baked.clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        baked.clips.at[i] = bake_clip(job, model, &model->clips.at[i], fps, &mesh);
    }
    for (const ObMesh *each = model->meshes.at; each < model->meshes.at + model->meshes.count;
         each++) {
        if (each->frames.count > 0 && each->frames.at[0].uvs.count > 0) {
            ob_warn_on(job, "moving-uvs-lost", OB_CULPRIT(MESH, each->name),
                       "the moving UVs of \"%s\" are left out", each->name);
        }
        if (each->uv_sets.count > 1) {
            ob_warn_on(job, "uv-maps-lost", OB_CULPRIT(MESH, each->name),
                       "\"%s\" keeps only its first UV map", each->name);
        }
    }
    baked.wraps = true;
    baked.nodes.count = 0;
    OB_NEW(job, baked.meshes, 1);
    baked.meshes.at[0] = mesh;
    return baked;
}
