/* Checks each of a model's own clips: its settings and its keys. */
#include "anim/sample.h"
#include "base/vectors.h"
#include "formats/nwn/checks/subject.h"

static bool ends_differ(const ObClip *clip, const ObTrack *track) {
    vec4 ends[2] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        ob_sample_track(track, (ObDoubles){&(double){i == 0 ? 0 : clip->seconds}, 1}, ends[i]);
    }
    /* The limit is two degrees, or a centimetre. */
    return track->channel == OB_ROTATION ? ob_angle_between(ends[0], ends[1]) > 0.035
                                         : glm_vec4_distance(ends[0], ends[1]) > 0.01F;
}

static void check_tracks(ObChecker *checker, const ObClip *clip, ObPartIndex culprit) {
    const ObTrack *late = NULL;
    const ObTrack *open = NULL;
    const ObTrack *curved = NULL;
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        late =
            track->times.at[track->times.count - 1] > fmax(clip->seconds, 0) + 1e-3 ? track : late;
        open = clip->loop && track->channel <= OB_SCALE && ends_differ(clip, track) ? track : open;
        bool is_vector = track->width == 3 && track->channel != OB_SCALE;
        curved = track->interpolation == OB_BEZIER && !is_vector ? track : curved;
    }
    if (late) {
        ob_add_finding(
            checker, OB_WARNING, "keys-past-end", culprit,
            "clip \"%s\" lasts %g s but has a key at %g s, which never plays; lengthen the "
            "clip or move the key",
            clip->name, clip->seconds, late->times.at[late->times.count - 1]);
    }
    if (open) {
        ob_add_finding(
            checker, OB_WARNING, "open-loop", culprit,
            "the loop \"%s\" ends with \"%s\" elsewhere than it starts, so it jerks each time "
            "round; use Close Loop",
            clip->name, checker->model->nodes.at[open->target].name);
    }
    if (curved && !ob_moves_vertices(curved)) {
        ob_add_finding(checker, OB_WARNING, "bezier", culprit,
                       "clip \"%s\" has bezier keys on \"%s\" that are no position or colour, "
                       "which the game garbles; resample the clip",
                       clip->name, checker->model->nodes.at[curved->target].name);
    }
}

static void check_timing(const NwnSubject *subject, const ObClip *clip, ObPartIndex culprit) {
    ObDoubles transtime = ob_get_floats(clip->attributes, NWN_ATTR_TRANSTIME);
    /* A held pose has nothing to lose. */
    if (transtime.count > 0 && clip->seconds > 0.05 && transtime.at[0] >= clip->seconds - 1e-6) {
        ob_add_finding(
            subject->checker, OB_WARNING, "transtime", culprit,
            "clip \"%s\" lasts %g s but blends in for %g s, so it never shows in full; lower "
            "its transtime",
            clip->name, clip->seconds, transtime.at[0]);
    } else if (transtime.count > 0 && transtime.at[0] < 0) {
        ob_add_finding(subject->checker, OB_WARNING, "transtime", culprit,
                       "clip \"%s\" has a negative transtime, so it may never blend in; raise that",
                       clip->name);
    }
    if (nwn_is_kind(subject, "TILE") && nwn_is_one_of(clip->name, "day2night night2day") &&
        clip->seconds < 0.03) {
        ob_add_finding(subject->checker, OB_WARNING, "clip-length", culprit,
                       "clip \"%s\" is shorter than a frame, so the tile may not change; lengthen "
                       "it",
                       clip->name);
    }
}

static bool changes(const ObTrack *track) {
    size_t size = ob_key_size(track);
    for (size_t i = size; i < track->values.count; i++) {
        if (fabsf(track->values.at[i] - track->values.at[i % size]) > 1e-3F) {
            return true;
        }
    }
    return false;
}

static bool is_at_or_below(const ObModel *model, int32_t node, int32_t above) {
    while (node > above) {
        node = model->nodes.at[node].parent;
    }
    return node == above;
}

static void check_animroot(const NwnSubject *subject, const ObClip *clip, ObPartIndex culprit) {
    const ObModel *model = subject->model;
    const char *name = nwn_word_setting(clip->attributes, NWN_ATTR_ANIMROOT.name);
    int32_t root = *name ? nwn_node_named(model, name) : 0;
    if (root == OB_NONE) {
        ob_add_finding(
            subject->checker, OB_WARNING, "animroot", culprit,
            "the animroot \"%s\" of clip \"%s\" is no node, so the clip may not play; name the "
            "root",
            name, clip->name);
    }
    /* A creature's clip is limited on purpose, so that it can overlay another. */
    bool may_overlay = nwn_is_creature(subject->kind) || nwn_is_one_of(subject->kind, "OTHER ROBE");
    for (size_t i = 0; root > 0 && !may_overlay && i < clip->tracks.count; i++) {
        int32_t node = ob_node_moved_by(model, &clip->tracks.at[i]);
        if (node != OB_NONE && !is_at_or_below(model, node, root) && changes(&clip->tracks.at[i])) {
            ob_add_finding(subject->checker, OB_WARNING, "animroot", culprit,
                           "clip \"%s\" moves \"%s\", which is not below its animroot \"%s\" and "
                           "so stays still; name the root",
                           clip->name, model->nodes.at[node].name, name);
            break;
        }
    }
}

void nwn_check_clips(const NwnSubject *subject) {
    for (size_t i = 0; i < subject->model->clips.count; i++) {
        const ObClip *clip = &subject->model->clips.at[i];
        ObPartIndex culprit = {OB_OF_CLIP, i};
        if (!ob_is_inherited(clip)) {
            check_timing(subject, clip, culprit);
            check_animroot(subject, clip, culprit);
            check_tracks(subject->checker, clip, culprit);
        }
    }
}
