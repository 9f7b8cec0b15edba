#include "formats/nwn/rest_keys.h"

#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keys.h"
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

static bool is_same_channel(const ObTrack *a, const ObTrack *b) {
    return a->channel == b->channel && a->target == b->target &&
           (a->channel != OB_PROPERTY || strcmp(a->property, b->property) == 0);
}

static bool has_channel(ObTracks tracks, const ObTrack *track) {
    for (size_t i = 0; i < tracks.count; i++) {
        if (is_same_channel(&tracks.at[i], track)) {
            return true;
        }
    }
    return false;
}

/* Adds a track that holds the other's channel at rest, unless the list has that channel. */
static void add_held(ObJob *job, const ObModel *model, ObTracks *held, ObTrack like) {
    const NwnKeyword *keyword = nwn_controller_of(&like);
    if (!keyword || keyword->width == 0 || has_channel(*held, &like)) {
        return;
    }
    const ObNode *node = &model->nodes.at[like.target];
    ObTrack track = ob_empty_track((ObChannel)like.channel, like.target);
    track.property = like.property;
    track.width = like.width;
    OB_NEW(job, track.times, 1);
    OB_NEW(job, track.values, (size_t)track.width);
    ObDoubles set = ob_get_floats(node->attributes, (ObFloatsName){nwn_attribute_name(keyword)});
    for (size_t i = 0; i < track.values.count; i++) {
        if (like.channel != OB_PROPERTY) {
            track.values.at[i] = rest_value(node, like.channel)[i];
        } else {
            track.values.at[i] = i < set.count ? (float)set.at[i] : keyword->fallback;
        }
    }
    OB_PUSH(job, *held, track);
}

/* A tile plays its loops all at once, and beside them one clip for the time of day. */
static bool takes_turns(const ObModel *model, const ObClip *clip) {
    return !ob_same_name(ob_get_text(model->attributes, NWN_ATTR_CLASSIFICATION, ""), "tile") ||
           ob_holds_ignoring_case(clip->name, "day") || ob_holds_ignoring_case(clip->name, "night");
}

void nwn_add_rest_keys(ObJob *job, ObModel *model, const ObModel *supermodel) {
    ObTracks held = {0};
    for (int32_t i = 1; supermodel && i < (int32_t)model->nodes.count; i++) {
        if (nwn_node_named(supermodel, model->nodes.at[i].name) > 0) {
            add_held(job, model, &held, ob_empty_track(OB_ROTATION, i));
        }
        if (ob_same_name(model->nodes.at[i].name, "rootdummy")) {
            add_held(job, model, &held, ob_empty_track(OB_TRANSLATION, i));
        }
    }
    OB_UNSHARE(job, model->clips);
    ObClip *end = model->clips.at + model->clips.count;
    for (const ObClip *clip = model->clips.at; clip < end; clip++) {
        for (size_t i = 0; takes_turns(model, clip) && i < clip->tracks.count; i++) {
            add_held(job, model, &held, clip->tracks.at[i]);
        }
    }
    for (ObClip *clip = model->clips.at; clip < end; clip++) {
        int32_t root = nwn_node_named(model, ob_get_text(clip->attributes, NWN_ATTR_ANIMROOT, ""));
        ObTracks own = clip->tracks;
        clip->tracks = (ObTracks){0};
        for (size_t i = 0; i < own.count; i++) {
            OB_PUSH(job, clip->tracks, own.at[i]);
        }
        for (size_t i = 0; takes_turns(model, clip) && i < held.count; i++) {
            if (!has_channel(own, &held.at[i]) &&
                ob_is_within(model, held.at[i].target, OB_MAX(root, 0))) {
                OB_PUSH(job, clip->tracks, held.at[i]);
            }
        }
    }
}
