#include "formats/quake/ordering.h"

#include <math.h>

#include "anim/edit.h"
#include "anim/frames.h"
#include "base/text.h"
#include "convert/bake.h"
#include "convert/picks.h"
#include "formats/quake/attributes.h"
#include "formats/quake/kinds.h"
#include "formats/quake/original.h"
#include "formats/quake/prepare.h"
#include "formats/quake/roles.h"
#include "formats/quake/stand_ins.h"

/* An order that was asked for by name is an error where it can't be had. A kind's does its best. */
static bool is_asked_for(const ObWriteRequest *request) {
    const char *order = ob_get_text(request->options, QUAKE_OPT_ORDER, "");
    return strcmp(order, "WEAPON") == 0 || strcmp(order, "PLAYER") == 0;
}

/* Adds a clip of one frame that holds the rest pose, and returns its index. */
static int32_t add_rest(ObJob *job, ObModel *model, const char *name) {
    ObClip rest = {name, OB_NONE, 1.0 / QUAKE_FPS, QUAKE_FPS, .inherited = ""};
    OB_APPEND(job, model->clips, rest);
    return (int32_t)model->clips.count - 1;
}

static void pick_role(ObJob *job, QuakeRoleClips role, ObInts *picks) {
    for (int32_t clip = role.first; clip != OB_NONE && clip <= role.last; clip++) {
        OB_PUSH(job, *picks, clip);
    }
}

static bool *mark_picked(ObJob *job, const ObModel *model, ObInts picks) {
    bool *is_picked = ob_scratch(job, model->clips.count, sizeof *is_picked);
    for (size_t i = 0; i < picks.count; i++) {
        is_picked[picks.at[i]] = true;
    }
    return is_picked;
}

static ObModel with_picks_first(ObJob *job, const ObModel *model, ObInts picks) {
    const bool *is_picked = mark_picked(job, model, picks);
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!is_picked[i]) {
            OB_PUSH(job, picks, (int32_t)i);
        }
    }
    return ob_pick_clips(job, model, picks);
}

static ObModel as_md2_weapon(ObJob *job, const ObWriteRequest *request, ObModel model) {
    static const char *const usual_names[] = {"active", "pow", "idle", "putway"};
    QuakeRoleClips roles[QUAKE_ROLES];
    quake_find_roles(&model, roles);
    ObInts picks = {0};
    for (size_t role = 0; role < QUAKE_ROLES; role++) {
        if (roles[role].first == OB_NONE && is_asked_for(request)) {
            ob_fail(job, OB_BAD_ARGUMENT,
                    "no clip has the role %s; name one so, or choose its role in the sidebar",
                    quake_role_names[role]);
        }
        if (roles[role].first == OB_NONE) {
            ob_warn(job, "clip-stand-in", "no clip has the role %s, so the rest pose stands in",
                    quake_role_names[role]);
            roles[role].first = roles[role].last = add_rest(job, &model, usual_names[role]);
        }
        pick_role(job, roles[role], &picks);
    }
    return with_picks_first(job, &model, picks);
}

/* Game code shows a frame group as one frame, which plays by itself. */
static void make_group(ObJob *job, ObModel *model) {
    ObClip *first = model->clips.at;
    if (!OB_FIND_ATTRIBUTE(first->attributes, QUAKE_ATTR_GROUP) && first->origin == OB_NONE) {
        ob_set_ints(job, &first->attributes, QUAKE_ATTR_GROUP,
                    (ObInts){ob_clone(job, &(int32_t){1}, 1, sizeof(int32_t)), 1});
    }
}

/* Quake shows a weapon's frame 0 while it is idle, and fires with those that follow. */
static ObModel as_mdl_weapon(ObJob *job, const ObModel *model) {
    QuakeRoleClips roles[QUAKE_ROLES];
    quake_find_roles(model, roles);
    ObInts picks = {0};
    roles[QUAKE_IDLE].last = roles[QUAKE_IDLE].first;
    pick_role(job, roles[QUAKE_IDLE], &picks);
    pick_role(job, roles[QUAKE_FIRE], &picks);
    ObModel ordered = with_picks_first(job, model, picks);
    if (roles[QUAKE_IDLE].first != OB_NONE) {
        make_group(job, &ordered);
    }
    return ordered;
}

static void report_stand_ins(ObJob *job, const ObModel *model, QuakeFrameRuns runs, ObInts picks) {
    const bool *is_picked = mark_picked(job, model, picks);
    for (size_t clip = 0; clip < model->clips.count; clip++) {
        const char *names = "";
        for (size_t i = 0; i < runs.count; i++) {
            if ((size_t)picks.at[i] == clip &&
                quake_player_clip(model, runs.at[i].name) == OB_NONE) {
                names = ob_print(job, "%s%s\"%s\"", names, *names ? ", " : "", runs.at[i].name);
            }
        }
        if (*names) {
            ob_warn_on(job, "clip-stand-in", OB_CULPRIT(CLIP, model->clips.at[clip].name),
                       "a player needs the clip %s, so \"%s\" stands in", names,
                       model->clips.at[clip].name);
        } else if (!is_picked[clip]) {
            ob_warn_on(job, "clips-lost", OB_CULPRIT(CLIP, model->clips.at[clip].name),
                       "a player has no clip \"%s\", so it is left out",
                       model->clips.at[clip].name);
        }
    }
}

static ObModel as_player(ObJob *job, const ObModel *model, bool is_md2) {
    QuakeFrameRuns runs = quake_player_runs(is_md2);
    ObInts picks = {0};
    for (size_t i = 0; i < runs.count; i++) {
        int32_t clip = quake_clip_for_run(job, model, runs, i);
        OB_PUSH(job, picks, clip);
    }
    report_stand_ins(job, model, runs, picks);
    ObModel fitted = ob_pick_clips(job, model, picks);
    for (size_t i = 0; i < runs.count; i++) {
        ObClipEdit edit = ob_begin_edit(job, &fitted, i);
        ob_retime(edit, (double)runs.at[i].count / QUAKE_FPS);
        edit.clip->rate = QUAKE_FPS;
        /* Under another name it is a new clip, whose frames are named after it. */
        if (strcmp(edit.clip->name, runs.at[i].name) != 0) {
            edit.clip->name = runs.at[i].name;
            edit.clip->origin = OB_NONE;
        }
    }
    return fitted;
}

/* Quake's modellers lay a player's frames out themselves, in one clip or in a list of shapes. */
static bool has_player_layout(const ObModel *model, bool is_md2) {
    const ObClip *clip = model->clips.at;
    double frames = model->clips.count == 1 ? round(clip->seconds * clip->rate)
                    : model->clips.count == 0 && model->meshes.count > 0
                        ? (double)model->meshes.at[0].frames.count
                        : 0;
    return frames >= (double)quake_player_frames(is_md2);
}

/* Another game's keys are not frames, however many a clip has. */
static bool is_of_another_game(ObJob *job, const ObDocument *document) {
    return *document->format && strcmp(ob_format_named(job, document->format)->game,
                                       ob_format_named(job, "md2")->game) != 0;
}

static ObModel arranged(ObJob *job, const ObWriteRequest *request, ObModel model, bool is_md2) {
    QuakeKind kind = quake_stated_kind(request);
    if (kind == QUAKE_PLAYER &&
        (is_of_another_game(job, request->document) || !has_player_layout(&model, is_md2))) {
        if (model.clips.count == 0) {
            add_rest(job, &model, "stand");
        }
        return as_player(job, &model, is_md2);
    }
    if (kind == QUAKE_VIEW_WEAPON && (model.clips.count > 0 || is_asked_for(request))) {
        return is_md2 ? as_md2_weapon(job, request, model) : as_mdl_weapon(job, &model);
    }
    /* Quake's code never changes an item's frame. */
    if (kind == QUAKE_ITEM && !is_md2 && model.clips.count == 1 &&
        (model.clips.at[0].loop || ob_is_cycle(job, &model, model.clips.at))) {
        OB_UNSHARE(job, model.clips);
        make_group(job, &model);
    }
    return model;
}

ObModel md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    return arranged(job, request, *model, true);
}

ObModel mdl_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    return arranged(job, request, *model, false);
}

ObModel quake_arrange_replacement(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    QuakeKind kind = quake_stated_kind(request);
    if (kind != QUAKE_PLAYER && kind != QUAKE_VIEW_WEAPON) {
        return *model;
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    bool is_md2 = original.model
                      ? original.is_md2
                      : *original.folder && !ob_starts_ignoring_case(original.folder, "progs/");
    bool is_whole_player = original.frame_count == quake_player_frames(is_md2);
    return original.model && !(kind == QUAKE_PLAYER && is_whole_player)
               ? *model
               : arranged(job, request, *model, is_md2);
}

/* A clip with no tracks holds the rest pose, since the game counts on its frames being there. */
static void append_frames(ObJob *job, const ObMesh *old, ObClip *clip, bool renames,
                          ObFrames *frames) {
    QuakeFrameRun run = quake_run_of(clip);
    size_t count = run.count > 0 ? run.count : ob_frame_moments(job, clip, QUAKE_FPS).count;
    ObTrack track = ob_empty_track(OB_FRAME, 0);
    for (size_t i = 0; i < count; i++) {
        ObFrame frame = run.count > 0 ? old->frames.at[run.first + i]
                                      : (ObFrame){.origin = OB_NONE, .positions = old->positions};
        if (renames || run.count == 0) {
            frame.name = ob_frame_name(job, clip->name, i, count);
        }
        double time = run.count > 0 ? clip->tracks.at[0].times.at[i] : (double)i / QUAKE_FPS;
        ob_append_key(job, &track, time, &(float){(float)frames->count});
        OB_PUSH(job, *frames, frame);
    }
    clip->tracks = (ObTracks){ob_clone(job, &track, 1, sizeof track), 1};
}

void quake_order_frames(ObJob *job, const ObWriteRequest *request, bool is_md2, ObModel *model) {
    QuakeKind kind = quake_stated_kind(request);
    if (model->clips.count == 0 || (kind != QUAKE_PLAYER && kind != QUAKE_VIEW_WEAPON)) {
        return;
    }
    ObFrames frames = {0};
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        append_frames(job, model->meshes.at, clip, kind == QUAKE_PLAYER && clip->origin == OB_NONE,
                      &frames);
    }
    model->meshes.at[0].frames = frames;
    /* Clips from another game have lost their attributes on the way. */
    QuakeRoleClips roles[QUAKE_ROLES];
    if (is_md2 && kind == QUAKE_VIEW_WEAPON && !quake_find_roles(model, roles)) {
        for (size_t role = 0; role < OB_MIN((size_t)QUAKE_ROLES, model->clips.count); role++) {
            ob_set_text(job, &model->clips.at[role].attributes, QUAKE_ATTR_ROLE,
                        quake_role_names[role]);
        }
    }
}
