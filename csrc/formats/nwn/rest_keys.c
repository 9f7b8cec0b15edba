#include "formats/nwn/rest_keys.h"

#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/kinds.h"

enum { CHANNELS = OB_SCALE + 1 };

static const float *rest_value(const ObNode *node, int32_t channel) {
    if (channel == OB_ROTATION) {
        return node->rotation;
    }
    return channel == OB_SCALE ? node->scale : node->translation;
}

static size_t slot_of(const ObTrack *track) {
    return CHANNELS * (size_t)track->target + (size_t)track->channel;
}

/* Returns whether a track of positions or scales stays within a tenth of a millimetre of rest. */
static bool stays_at_rest(const ObModel *model, const ObTrack *track) {
    const float *rest = rest_value(&model->nodes.at[track->target], track->channel);
    bool stays = track->channel != OB_ROTATION;
    for (size_t i = 0; stays && i < track->values.count; i++) {
        bool is_handle = i % ob_key_size(track) >= 3;
        stays = fabsf(track->values.at[i] - (is_handle ? 0 : rest[i % 3])) <= 1e-4F;
    }
    return stays;
}

static bool is_new(const ObModel *model, const ObModel *before, const ObClip *clip,
                   const ObTrack *track) {
    if (clip->origin == OB_NONE || !before || !ob_in_range(clip->origin, before->clips.count)) {
        return clip->origin == OB_NONE;
    }
    ObTracks old = before->clips.at[clip->origin].tracks;
    for (size_t i = 0; i < old.count; i++) {
        if (old.at[i].channel == track->channel &&
            old.at[i].target == model->nodes.at[track->target].origin) {
            return false;
        }
    }
    return true;
}

void nwn_drop_rest_keys(ObJob *job, ObModel *model, const ObModel *before) {
    /* A few of the humanoids' own clips move a hand's hook or a cloak, and none puts that back. */
    int32_t root = nwn_node_named(model, "rootdummy");
    bool is_humanoid = root != OB_NONE && nwn_node_named(model, "torso_g") != OB_NONE;
    bool *is_needed = ob_scratch(job, CHANNELS * model->nodes.count, sizeof *is_needed);
    OB_UNSHARE(job, model->clips);
    ObClip *end = model->clips.at + model->clips.count;
    for (const ObClip *clip = model->clips.at; clip < end; clip++) {
        for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
             track++) {
            if (track->channel <= OB_SCALE && !is_needed[slot_of(track)]) {
                is_needed[slot_of(track)] =
                    (track->target == root && track->channel == OB_TRANSLATION) ||
                    track->channel == OB_ROTATION ||
                    (!stays_at_rest(model, track) &&
                     (!is_humanoid || is_new(model, before, clip, track)));
            }
        }
    }
    for (ObClip *clip = model->clips.at; clip < end; clip++) {
        ObTracks old = clip->tracks;
        clip->tracks = (ObTracks){0};
        for (const ObTrack *track = old.at; track < old.at + old.count; track++) {
            if (track->channel > OB_SCALE || is_needed[slot_of(track)] ||
                !is_new(model, before, clip, track)) {
                OB_PUSH(job, clip->tracks, *track);
            }
        }
    }
}

/* Marks each channel that the clip keys. */
static void mark_keyed(const ObClip *clip, bool *is_keyed) {
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->channel <= OB_SCALE) {
            is_keyed[slot_of(track)] = true;
        }
    }
}

void nwn_add_rest_keys(ObJob *job, ObModel *model, const ObModel *supermodel) {
    size_t slots = CHANNELS * model->nodes.count;
    bool *is_moved = ob_scratch(job, slots, sizeof *is_moved);
    for (size_t i = 1; supermodel && i < model->nodes.count; i++) {
        const char *name = model->nodes.at[i].name;
        is_moved[CHANNELS * i + OB_ROTATION] = nwn_node_named(supermodel, name) > 0;
        is_moved[CHANNELS * i + OB_TRANSLATION] = ob_same_name(name, "rootdummy");
    }
    OB_UNSHARE(job, model->clips);
    ObClip *end = model->clips.at + model->clips.count;
    for (const ObClip *clip = model->clips.at; clip < end; clip++) {
        mark_keyed(clip, is_moved);
    }
    for (ObClip *clip = model->clips.at; clip < end; clip++) {
        bool *is_keyed = ob_scratch(job, slots, sizeof *is_keyed);
        mark_keyed(clip, is_keyed);
        int32_t animroot =
            nwn_node_named(model, ob_get_text(clip->attributes, NWN_ATTR_ANIMROOT, ""));
        for (size_t slot = 0; slot < slots; slot++) {
            ObTrack track =
                ob_empty_track((ObChannel)(slot % CHANNELS), (int32_t)(slot / CHANNELS));
            if (is_moved[slot] && !is_keyed[slot] &&
                ob_is_within(model, track.target, OB_MAX(animroot, 0))) {
                OB_NEW(job, track.times, 1);
                track.values.count = (size_t)track.width;
                track.values.at =
                    ob_clone(job, rest_value(&model->nodes.at[track.target], track.channel),
                             track.values.count, sizeof(float));
                OB_APPEND(job, clip->tracks, track);
            }
        }
    }
}
