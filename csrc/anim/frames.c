#include "anim/frames.h"

#include <math.h>

#include "anim/sample.h"
#include "base/buffer.h"
#include "base/text.h"

/* Weights come from Blender, whose key times are rounded to a hundredth of a frame. */
static const float weight_slack = 0.005F;
static const double factor_slack = 1e-6;

static bool moves(const ObTrack *track, int32_t mesh_index) {
    return ob_moves_vertices(track) && track->target == mesh_index;
}

static ObKeySpan frames_at(const ObTrack *track, double seconds) {
    ObKeySpan keys = ob_locate(track->times, seconds);
    ObKeySpan frames = {(size_t)track->values.at[keys.from], (size_t)track->values.at[keys.to],
                        keys.factor};
    if (keys.factor > 1 - factor_slack) {
        return (ObKeySpan){frames.to, frames.to, 0};
    }
    if (keys.factor < factor_slack || track->interpolation == OB_STEP) {
        return (ObKeySpan){frames.from, frames.from, 0};
    }
    return frames;
}

static float weight_at(const ObTrack *track, double seconds) {
    float weight = 0;
    ob_sample_track(track, (ObDoubles){&seconds, 1}, &weight);
    return weight;
}

static void add_difference(ObFloats from, ObFloats to, float factor, float *positions) {
    for (size_t i = 0; factor != 0 && i < from.count; i++) {
        positions[i] += (to.at[i] - from.at[i]) * factor;
    }
}

void ob_shape_at(const ObMesh *mesh, int32_t mesh_index, ObTracks tracks, double seconds,
                 float *positions) {
    size_t size = mesh->positions.count * sizeof(float);
    const ObFrame *frames = mesh->frames.at;
    ob_copy_bytes(positions, mesh->positions.at, size);
    if (mesh->frames.count == 0) {
        return;
    }
    for (size_t i = 0; i < tracks.count; i++) {
        if (moves(&tracks.at[i], mesh_index) && tracks.at[i].channel == OB_FRAME) {
            ObKeySpan between = frames_at(&tracks.at[i], seconds);
            ob_copy_bytes(positions, frames[between.from].positions.at, size);
            add_difference(frames[between.from].positions, frames[between.to].positions,
                           (float)between.factor, positions);
        }
    }
    for (size_t i = 0; i < tracks.count; i++) {
        const ObTrack *track = &tracks.at[i];
        if (moves(track, mesh_index) && track->channel == OB_WEIGHT) {
            add_difference(mesh->positions, frames[track->frame].positions,
                           weight_at(track, seconds), positions);
        }
    }
}

/* Blends a mesh's UVs as its shape is blended, by treating them as the positions of another
 * mesh. */
static ObFloats uvs_at(ObJob *job, const ObMesh *flat, int32_t mesh_index, ObTracks tracks,
                       double seconds) {
    ObFloats uvs;
    OB_NEW(job, uvs, flat->positions.count);
    ob_shape_at(flat, mesh_index, tracks, seconds, uvs.at);
    return uvs;
}

/* Returns a mesh whose positions are another's UVs. It has none if no frame moves the UVs. */
static ObMesh uvs_as_mesh(ObJob *job, const ObMesh *mesh) {
    ObMesh flat = {.frames = mesh->frames};
    OB_UNSHARE(job, flat.frames);
    for (size_t i = 0; mesh->uv_sets.count > 0 && i < flat.frames.count; i++) {
        ObFloats own = flat.frames.at[i].uvs;
        flat.frames.at[i].positions = own.count > 0 ? own : mesh->uv_sets.at[0].uvs;
        flat.positions = own.count > 0 ? mesh->uv_sets.at[0].uvs : flat.positions;
    }
    return flat;
}

static int32_t frame_shown_alone(int32_t mesh_index, ObTracks tracks, double seconds, float slack) {
    int32_t shown = OB_NONE;
    for (size_t i = 0; i < tracks.count; i++) {
        const ObTrack *track = &tracks.at[i];
        if (!moves(track, mesh_index)) {
            continue;
        }
        int32_t frame = track->frame;
        float weight = 1;
        if (track->channel == OB_FRAME) {
            ObKeySpan between = frames_at(track, seconds);
            frame = between.from == between.to ? (int32_t)between.from : OB_NONE;
        } else {
            weight = weight_at(track, seconds);
        }
        if (fabsf(weight) <= slack) {
            continue;
        }
        if (shown != OB_NONE || frame == OB_NONE || fabsf(weight - 1) > slack) {
            return OB_NONE;
        }
        shown = frame;
    }
    return shown;
}

static ObFrames sample_frames(ObJob *job, const ObMesh *mesh, int32_t mesh_index, ObTracks tracks,
                              ObDoubles at, float slack) {
    ObFrames frames;
    OB_NEW(job, frames, at.count);
    bool *blended = ob_scratch(job, at.count, sizeof *blended);
    size_t blends = 0;
    for (size_t i = 0; i < at.count; i++) {
        int32_t shown = frame_shown_alone(mesh_index, tracks, at.at[i], slack);
        frames.at[i] =
            shown == OB_NONE ? (ObFrame){.name = "", .origin = OB_NONE} : mesh->frames.at[shown];
        blended[i] = shown == OB_NONE;
        blends += blended[i];
    }
    /* This is one allocation, so that a result past the memory limit is refused before any work. */
    float *room = ob_alloc(job, blends, mesh->positions.count * sizeof(float));
    ObMesh flat = uvs_as_mesh(job, mesh);
    for (size_t i = 0; i < at.count; i++) {
        if (blended[i] && flat.positions.count > 0) {
            frames.at[i].uvs = uvs_at(job, &flat, mesh_index, tracks, at.at[i]);
        }
        if (blended[i]) {
            frames.at[i].positions = (ObFloats){room, mesh->positions.count};
            ob_shape_at(mesh, mesh_index, tracks, at.at[i], room);
            room += mesh->positions.count;
        }
    }
    return frames;
}

ObFrames ob_sample_frames(ObJob *job, const ObMesh *mesh, int32_t mesh_index, ObTracks tracks,
                          ObDoubles at) {
    return sample_frames(job, mesh, mesh_index, tracks, at, weight_slack);
}

ObFrames ob_sample_frames_exactly(ObJob *job, const ObMesh *mesh, int32_t mesh_index,
                                  ObTracks tracks, ObDoubles at) {
    return sample_frames(job, mesh, mesh_index, tracks, at, (float)factor_slack);
}

ObFloats ob_uvs_shown(const ObMesh *mesh, const ObFrame *frame) {
    if (mesh->uv_sets.count == 0) {
        return (ObFloats){0};
    }
    return frame->uvs.count > 0 ? frame->uvs : mesh->uv_sets.at[0].uvs;
}

ObFrames ob_frames_of(ObJob *job, const ObMesh *mesh, const ObTrack *track) {
    ObFrames frames;
    OB_NEW(job, frames, track->values.count);
    for (size_t key = 0; key < frames.count; key++) {
        frames.at[key] = mesh->frames.at[(size_t)track->values.at[key]];
    }
    return frames;
}

const char *ob_frame_name(ObJob *job, const char *clip_name, size_t index, size_t count) {
    int digits = 2;
    for (size_t rest = count / 100; rest > 0; rest /= 10) {
        digits++;
    }
    return ob_print(job, "%s%0*zu", clip_name, digits, index + 1);
}

static void mark_shown(const ObClip *clip, int32_t mesh_index, bool mark, bool *frames) {
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        for (size_t key = 0; moves(track, mesh_index) && key < track->values.count; key++) {
            if (track->channel == OB_FRAME) {
                frames[(size_t)track->values.at[key]] = mark;
            } else if (track->values.at[key] != 0) {
                frames[track->frame] = mark;
            }
        }
    }
}

static void renumber(ObJob *job, ObClip *clip, int32_t mesh_index, const int32_t *numbers) {
    OB_UNSHARE(job, clip->tracks);
    size_t kept = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObTrack track = clip->tracks.at[i];
        if (moves(&track, mesh_index) && track.channel == OB_FRAME) {
            OB_UNSHARE(job, track.values);
            for (size_t key = 0; key < track.values.count; key++) {
                track.values.at[key] = (float)numbers[(size_t)track.values.at[key]];
            }
        } else if (moves(&track, mesh_index)) {
            track.frame = numbers[track.frame];
            if (track.frame == OB_NONE) {
                continue; /* Its weight was always zero. */
            }
        }
        clip->tracks.at[kept++] = track;
    }
    clip->tracks.count = kept;
}

/* As many frames as before take the old names in order, which keeps the clip's position in a format
 * that tells clips by frame names. */
static void name_frames(ObJob *job, const ObClip *clip, ObFrames old, const bool *replaced,
                        size_t replaced_count, ObFrames frames) {
    size_t next = 0;
    for (size_t i = 0; i < frames.count; i++) {
        if (replaced_count == frames.count) {
            while (!replaced[next]) {
                next++;
            }
            frames.at[i].name = old.at[next++].name;
        } else {
            frames.at[i].name = ob_frame_name(job, clip->name, i, frames.count);
        }
    }
}

ObTrack ob_replace_frames(ObJob *job, ObModel *model, size_t clip_index, int32_t mesh_index,
                          ObFrames frames, ObDoubles times) {
    ObMesh *mesh = &model->meshes.at[mesh_index];
    ObFrames old = mesh->frames;
    bool *replaced = ob_scratch(job, old.count, sizeof *replaced);
    mark_shown(&model->clips.at[clip_index], mesh_index, true, replaced);
    for (size_t i = 0; i < model->clips.count; i++) {
        if (i != clip_index) {
            mark_shown(&model->clips.at[i], mesh_index, false, replaced);
        }
    }
    size_t first = old.count;
    size_t replaced_count = 0;
    for (size_t i = old.count; i-- > 0;) {
        first = replaced[i] ? i : first;
        replaced_count += replaced[i];
    }
    name_frames(job, &model->clips.at[clip_index], old, replaced, replaced_count, frames);

    OB_NEW(job, mesh->frames, old.count - replaced_count + frames.count);
    ob_copy_bytes(&mesh->frames.at[first], frames.at, frames.count * sizeof *frames.at);
    int32_t *numbers = ob_scratch_indices(job, old.count);
    for (size_t i = 0, next = 0; i < old.count; i++) {
        next += i == first ? frames.count : 0;
        if (!replaced[i]) {
            numbers[i] = (int32_t)next;
            mesh->frames.at[next++] = old.at[i];
        }
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (i != clip_index) {
            renumber(job, &model->clips.at[i], mesh_index, numbers);
        }
    }
    ObTrack track = ob_empty_track(OB_FRAME, mesh_index);
    track.times = times;
    OB_NEW(job, track.values, frames.count);
    for (size_t key = 0; key < frames.count; key++) {
        track.values.at[key] = (float)(first + key);
    }
    return track;
}

void ob_frames_to_weights(ObJob *job, const ObMesh *mesh, const ObTrack *track, ObTracks *weights) {
    int32_t *track_of = ob_scratch_indices(job, mesh->frames.count);
    int32_t *last_key = ob_scratch_indices(job, mesh->frames.count);
    size_t count = track->times.count;
    for (size_t key = 0; key < count; key++) {
        /* A frame needs a key where it shows, and one at zero on either side. */
        for (size_t near = key > 0 ? key - 1 : 0; near <= key + 1 && near < count; near++) {
            int32_t frame = (int32_t)track->values.at[near];
            if (track_of[frame] == OB_NONE) {
                track_of[frame] = (int32_t)weights->count;
                OB_PUSH(job, *weights,
                        (ObTrack){.channel = OB_WEIGHT,
                                  .target = track->target,
                                  .frame = frame,
                                  .property = "",
                                  .interpolation = track->interpolation,
                                  .width = 1});
            }
            if (last_key[frame] != (int32_t)key) {
                last_key[frame] = (int32_t)key;
                ObTrack *weight = &weights->at[track_of[frame]];
                OB_PUSH(job, weight->times, track->times.at[key]);
                OB_PUSH(job, weight->values, track->values.at[key] == (float)frame ? 1.0F : 0.0F);
            }
        }
    }
}

void ob_note_frame_names(ObJob *job, const ObModel *model, const ObClip *clip,
                         ObAttributes *attributes) {
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->channel == OB_FRAME) {
            ObFrames frames = ob_frames_of(job, &model->meshes.at[track->target], track);
            ObBuffer names = {.job = job};
            for (size_t i = 0; i < frames.count; i++) {
                ob_put_text(&names, frames.at[i].name);
                ob_put_u8(&names, '\n');
            }
            ob_put_u8(&names, 0);
            ob_set_text(job, attributes, OB_ATTR_FRAME_NAMES, (const char *)names.bytes.at);
            return;
        }
    }
}

ObTexts ob_noted_frame_names(ObJob *job, const ObClip *clip) {
    ObTexts names = {0};
    const char *rest = ob_get_text(clip->attributes, OB_ATTR_FRAME_NAMES, "");
    for (const char *end = strchr(rest, '\n'); end; rest = end + 1, end = strchr(rest, '\n')) {
        OB_PUSH(job, names, ob_print(job, "%.*s", (int)(end - rest), rest));
    }
    return names;
}

ObTexts ob_frame_names(ObJob *job, const ObClip *clip, size_t count) {
    ObTexts names = ob_noted_frame_names(job, clip);
    if (names.count != count) {
        OB_NEW(job, names, count);
        for (size_t i = 0; i < count; i++) {
            names.at[i] = ob_frame_name(job, clip->name, i, count);
        }
    }
    return names;
}
