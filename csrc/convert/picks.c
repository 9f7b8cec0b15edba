#include "convert/picks.h"

ObModel ob_pick_meshes(ObJob *job, const ObModel *model, ObInts picks) {
    ObModel picked = *model;
    OB_NEW(job, picked.meshes, picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        picked.meshes.at[i] = model->meshes.at[picks.at[i]];
    }
    OB_UNSHARE(job, picked.clips);
    for (ObClip *clip = picked.clips.at; clip < picked.clips.at + picked.clips.count; clip++) {
        ObTracks old = clip->tracks;
        clip->tracks = (ObTracks){0};
        for (const ObTrack *track = old.at; track < old.at + old.count; track++) {
            if (!ob_moves_vertices(track)) {
                OB_PUSH(job, clip->tracks, *track);
            }
            for (size_t i = 0; ob_moves_vertices(track) && i < picks.count; i++) {
                ObTrack moved = *track;
                moved.target = (int32_t)i;
                if (picks.at[i] == track->target) {
                    OB_PUSH(job, clip->tracks, moved);
                }
            }
        }
    }
    return picked;
}

ObModel ob_pick_nodes(ObJob *job, const ObModel *model, ObInts picks) {
    /* The table is shifted by one, so that OB_NONE has a new number too. */
    int32_t *numbers = ob_scratch_indices(job, model->nodes.count + 1) + 1;
    ObModel picked = *model;
    OB_NEW(job, picked.nodes, picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        ObNode *node = &picked.nodes.at[i];
        *node = picks.at[i] == OB_NONE ? ob_plain_node(model->name, OB_NONE)
                                       : model->nodes.at[picks.at[i]];
        node->parent = numbers[node->parent];
        numbers[picks.at[i]] = (int32_t)i;
    }
    OB_UNSHARE(job, picked.meshes);
    for (ObMesh *mesh = picked.meshes.at; mesh < picked.meshes.at + picked.meshes.count; mesh++) {
        mesh->node = numbers[mesh->node];
        OB_UNSHARE(job, mesh->skin.nodes);
        for (size_t i = 0; i < mesh->skin.nodes.count; i++) {
            mesh->skin.nodes.at[i] = OB_MAX(numbers[mesh->skin.nodes.at[i]], 0);
        }
    }
    OB_UNSHARE(job, picked.clips);
    for (ObClip *clip = picked.clips.at; clip < picked.clips.at + picked.clips.count; clip++) {
        ObTracks old = clip->tracks;
        clip->tracks = (ObTracks){0};
        for (size_t i = 0; i < old.count; i++) {
            ObTrack track = old.at[i];
            track.target = ob_moves_vertices(&track) ? track.target : numbers[track.target];
            if (track.target != OB_NONE) {
                OB_PUSH(job, clip->tracks, track);
            }
        }
    }
    return picked;
}

static void list_after_parents(ObJob *job, const ObModel *model, int32_t node, bool *is_listed,
                               ObInts *order) {
    if (node != OB_NONE && !is_listed[node]) {
        is_listed[node] = true;
        list_after_parents(job, model, model->nodes.at[node].parent, is_listed, order);
        OB_PUSH(job, *order, node);
    }
}

ObModel ob_with_parents_first(ObJob *job, const ObModel *model) {
    ObInts order = {0};
    bool *is_listed = ob_scratch(job, model->nodes.count, sizeof *is_listed);
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        list_after_parents(job, model, i, is_listed, &order);
    }
    return ob_pick_nodes(job, model, order);
}

static int32_t take_frame(ObJob *job, const ObMesh *old, ObMesh *mesh, int32_t *numbers,
                          size_t frame) {
    if (numbers[frame] == OB_NONE) {
        numbers[frame] = (int32_t)mesh->frames.count;
        OB_PUSH(job, mesh->frames, old->frames.at[frame]);
    }
    return numbers[frame];
}

static void pick_frames(ObJob *job, ObModel *model, int32_t index) {
    ObMesh *mesh = &model->meshes.at[index];
    ObMesh old = *mesh;
    int32_t *numbers = ob_scratch_indices(job, old.frames.count);
    mesh->frames = (ObFrames){0};
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        for (ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
             track++) {
            if (track->target != index || !ob_moves_vertices(track)) {
                continue;
            }
            if (track->channel == OB_WEIGHT) {
                track->frame = take_frame(job, &old, mesh, numbers, (size_t)track->frame);
                continue;
            }
            OB_UNSHARE(job, track->values);
            for (float *value = track->values.at; value < track->values.at + track->values.count;
                 value++) {
                *value = (float)take_frame(job, &old, mesh, numbers, (size_t)*value);
            }
        }
    }
}

ObModel ob_pick_clips(ObJob *job, const ObModel *model, ObInts picks) {
    ObModel picked = *model;
    OB_NEW(job, picked.clips, picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        picked.clips.at[i] = model->clips.at[picks.at[i]];
        OB_UNSHARE(job, picked.clips.at[i].tracks);
    }
    OB_UNSHARE(job, picked.meshes);
    for (size_t i = 0; i < picked.meshes.count; i++) {
        pick_frames(job, &picked, (int32_t)i);
    }
    return picked;
}
