/* Makes a clip for each animation. A morph animation joins the one of its name. */
#include "anim/sample.h"
#include "base/text.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/to_document.h"

/* A clip counts as a cycle if it ends this near its start, in radians and as a fraction of the
 * skeleton. */
static const double cycle_angle = 0.7;
static const float cycle_way = 0.15F;
/* A key within so many seconds of an end of its clip counts as standing there. */
static const float instant = 2e-4F;

static ObTrack new_track(ObJob *job, ObChannel channel, int32_t target, ObDoubles times) {
    ObTrack track = ob_empty_track(channel, target);
    track.times = times;
    OB_NEW(job, track.values, times.count * (size_t)track.width);
    return track;
}

static ObDoubles times_of(ObJob *job, const char *file, CalKeys keys) {
    ObDoubles times;
    OB_NEW(job, times, keys.count);
    for (size_t i = 0; i < keys.count; i++) {
        times.at[i] = keys.at[i].time;
        if (i > 0 && times.at[i] < times.at[i - 1]) {
            ob_warn(job, "keys-out-of-order",
                    "%s has a key out of order, which is put at the time of the one before", file);
            times.at[i] = times.at[i - 1];
        }
    }
    return times;
}

static void add_motion(const CalBuilder *builder, ObClip *clip, int32_t node, CalKeys keys) {
    ObDoubles times = times_of(builder->job, clip->name, keys);
    ObTrack moves = new_track(builder->job, OB_TRANSLATION, node, times);
    ObTrack rotations = new_track(builder->job, OB_ROTATION, node, times);
    for (size_t i = 0; i < keys.count; i++) {
        CalTransform transform = cal_usual(keys.at[i].transform);
        bool rests = transform.translation[0] == CAL_AT_REST;
        glm_vec3_copy(rests ? builder->bones[node].local.translation : transform.translation,
                      &moves.values.at[3 * i]);
        glm_vec4_ucopy(transform.rotation, &rotations.values.at[4 * i]);
    }
    OB_PUSH(builder->job, clip->tracks, moves);
    OB_PUSH(builder->job, clip->tracks, rotations);
}

/* The file does not say whether the game plays it as a cycle. */
static bool ends_near_its_start(const CalBuilder *builder, const ObClip *clip) {
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        float *last = &track->values.at[track->values.count - (size_t)track->width];
        if (track->channel == OB_ROTATION
                ? ob_angle_between(track->values.at, last) > cycle_angle
                : glm_vec3_distance(track->values.at, last) > cycle_way * builder->reach) {
            return false;
        }
    }
    return true;
}

static void add_animation(const CalBuilder *builder, const CalPart *part, ObClip *clip) {
    ObJob *job = builder->job;
    bool *moved = ob_scratch(job, builder->nodes.count, sizeof *moved);
    for (size_t i = 0; i < part->pieces.count; i++) {
        const CalPiece *track = &part->pieces.at[i];
        if (!ob_in_range(track->id, builder->nodes.count)) {
            ob_warn(job, "track-without-node", "%s moves bone %d, but the skeleton has %zu bones",
                    part->file, track->id, builder->nodes.count);
        } else if (track->keys.count == 0 || moved[builder->nodes.at[track->id]]) {
            ob_warn(job, "spare-track", "%s has an empty or a second track for bone %d", part->file,
                    track->id);
        } else {
            moved[builder->nodes.at[track->id]] = true;
            add_motion(builder, clip, builder->nodes.at[track->id], track->keys);
        }
    }
    clip->loop = ends_near_its_start(builder, clip);
    for (size_t i = 0; clip->loop && i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].times.count > 1) {
            clip->tracks.at[i] = ob_closed_track(job, &clip->tracks.at[i], clip->seconds);
        }
    }
    for (size_t node = 0; node < builder->nodes.count; node++) {
        CalKey rest = {.transform = builder->bones[node].local};
        CalTransform usual = cal_usual(rest.transform);
        if (!moved[node] && !ob_same_bytes(&usual, &builder->bones[node].built, sizeof usual)) {
            add_motion(builder, clip, (int32_t)node, (CalKeys){&rest, 1});
        }
    }
    cal_describe(job, &clip->attributes, CAL_OWN_FILE, part);
}

static int32_t frame_for(const CalBuilder *builder, const CalPiece *track, size_t mesh) {
    ObFrames frames = builder->model->meshes.at[mesh].frames;
    for (size_t i = 0; *track->name && i < frames.count; i++) {
        if (strcmp(frames.at[i].name, track->name) == 0) {
            return (int32_t)i;
        }
    }
    bool listed = track->submeshes.count == 0;
    for (size_t i = 0; i < track->submeshes.count; i++) {
        listed = listed || track->submeshes.at[i] == builder->submeshes.at[mesh];
    }
    bool ours = listed && (track->mesh < 0 || track->mesh == builder->mesh_files.at[mesh]);
    return ours && ob_in_range(track->id, frames.count) ? track->id : OB_NONE;
}

/* Before its first key and after its last, the current library gives a morph no weight. */
static CalKeys as_played(ObJob *job, const CalPart *part, CalKeys keys) {
    if (!part->layout.offsets || keys.count == 0) {
        return keys;
    }
    CalKey first = keys.at[0];
    CalKey last = keys.at[keys.count - 1];
    CalKeys played = {0};
    if (first.time > instant && first.weight != 0) {
        OB_PUSH(job, played, (CalKey){.time = first.time});
    }
    for (size_t i = 0; i < keys.count; i++) {
        OB_PUSH(job, played, keys.at[i]);
    }
    if (last.time < part->duration - instant && last.weight != 0) {
        OB_PUSH(job, played, (CalKey){.time = last.time});
    }
    return played;
}

static void add_morphing(const CalBuilder *builder, const CalPart *part, ObClip *clip) {
    ObJob *job = builder->job;
    for (size_t i = 0; i < part->pieces.count; i++) {
        CalKeys keys = as_played(job, part, part->pieces.at[i].keys);
        ObTrack track = new_track(job, OB_WEIGHT, 0, times_of(job, part->file, keys));
        for (size_t key = 0; key < keys.count; key++) {
            track.values.at[key] = keys.at[key].weight;
        }
        size_t before = clip->tracks.count;
        for (size_t mesh = 0; keys.count > 0 && mesh < builder->model->meshes.count; mesh++) {
            track.target = (int32_t)mesh;
            track.frame = frame_for(builder, &part->pieces.at[i], mesh);
            if (track.frame != OB_NONE) {
                OB_PUSH(job, clip->tracks, track);
            }
        }
        if (clip->tracks.count == before) {
            ob_warn(job, "track-without-morph",
                    "track %zu of %s moves a morph \"%s\" that no mesh has", i, part->file,
                    part->pieces.at[i].name);
        }
    }
    cal_describe(job, &clip->attributes, CAL_MORPH_FILE, part);
}

static ObClip *clip_for(const CalBuilder *builder, const CalPart *part) {
    ObClips *clips = &builder->model->clips;
    const char *name = ob_file_stem(builder->job, part->file);
    for (size_t i = 0; part->kind == CAL_MORPH_ANIMATION && i < clips->count; i++) {
        ObClip *clip = &clips->at[i];
        if (strcmp(clip->name, name) == 0 && clip->seconds == part->duration &&
            !OB_FIND_ATTRIBUTE(clip->attributes, CAL_ATTR_MORPH_FILE)) {
            return clip;
        }
    }
    OB_PUSH(builder->job, *clips,
            (ObClip){name, (int32_t)clips->count, part->duration, .inherited = ""});
    return &clips->at[clips->count - 1];
}

void cal_clips_to_document(CalBuilder *builder) {
    const CalPart *end = builder->parts.at + builder->parts.count;
    for (const CalPart *part = builder->parts.at; part < end; part++) {
        if (part->kind == CAL_ANIMATION) {
            add_animation(builder, part, clip_for(builder, part));
        }
    }
    for (const CalPart *part = builder->parts.at; part < end; part++) {
        if (part->kind == CAL_MORPH_ANIMATION) {
            add_morphing(builder, part, clip_for(builder, part));
        }
    }
}
