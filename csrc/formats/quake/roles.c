#include "formats/quake/roles.h"

#include "anim/edit.h"
#include "anim/frames.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/quake/attributes.h"
#include "formats/quake/prepare.h"

const char *const quake_role_names[QUAKE_ROLES] = {"ACTIVATE", "FIRE", "IDLE", "DEACTIVATE"};

static int32_t role_by_name(const char *name) {
    /* "deactivate" holds "activ", so it is tried first. */
    static const struct {
        const char *word;
        int32_t role;
    } words[] = {
        {"deact", QUAKE_DEACTIVATE},   {"put", QUAKE_DEACTIVATE},   {"disarm", QUAKE_DEACTIVATE},
        {"holster", QUAKE_DEACTIVATE}, {"lower", QUAKE_DEACTIVATE}, {"activ", QUAKE_ACTIVATE},
        {"draw", QUAKE_ACTIVATE},      {"raise", QUAKE_ACTIVATE},   {"idle", QUAKE_IDLE},
        {"fire", QUAKE_FIRE},          {"pow", QUAKE_FIRE},         {"shoot", QUAKE_FIRE},
        {"shot", QUAKE_FIRE},          {"atta", QUAKE_FIRE},        {"slice", QUAKE_FIRE},
        {"throw", QUAKE_FIRE}};
    for (size_t i = 0; i < OB_COUNT(words); i++) {
        if (ob_holds_ignoring_case(name, words[i].word)) {
            return words[i].role;
        }
    }
    return OB_NONE;
}

bool quake_find_roles(const ObModel *model, int32_t *clips) {
    bool whole = true;
    for (int32_t role = 0; role < QUAKE_ROLES; role++) {
        int32_t stated = OB_NONE;
        int32_t guessed = OB_NONE;
        for (size_t i = model->clips.count; i-- > 0;) {
            const char *own = ob_get_text(model->clips.at[i].attributes, QUAKE_ATTR_ROLE, "AUTO");
            stated = strcmp(own, quake_role_names[role]) == 0 ? (int32_t)i : stated;
            guessed = strcmp(own, "AUTO") == 0 && role_by_name(model->clips.at[i].name) == role
                          ? (int32_t)i
                          : guessed;
        }
        clips[role] = stated == OB_NONE ? guessed : stated;
        whole = whole && clips[role] != OB_NONE;
    }
    return whole;
}

bool quake_names_tell_roles(const ObModel *model, const int32_t *clips) {
    for (size_t i = 0; i < model->clips.count; i++) {
        int32_t told = role_by_name(model->clips.at[i].name);
        for (int32_t role = 0; role < QUAKE_ROLES; role++) {
            if ((int32_t)i <= clips[role] && (told == role) != ((int32_t)i == clips[role])) {
                return false;
            }
        }
    }
    return true;
}

static const char *const spellings[][2] = {{"attak", "attack"},     {"crstand", "crstnd"},
                                           {"crattack", "crattak"}, {"crdeth", "crdeath"},
                                           {"crdie", "crdeath"},    {"flipoff", "flip"}};

ObTexts quake_other_spellings(ObJob *job, const char *name) {
    ObTexts list = {0};
    for (size_t i = 0; i < OB_COUNT(spellings); i++) {
        if (strcmp(name, spellings[i][1]) == 0) {
            OB_PUSH(job, list, spellings[i][0]);
        }
    }
    return list;
}

int32_t quake_player_clip(const ObModel *model, const char *name) {
    for (size_t i = 0; i < model->clips.count; i++) {
        const char *own = model->clips.at[i].name;
        for (size_t k = 0; k < OB_COUNT(spellings); k++) {
            own = ob_same_name(own, spellings[k][0]) ? spellings[k][1] : own;
        }
        if (ob_same_name(own, name)) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

/* Monsters stand, run and attack too, but don't crouch and salute. */
bool quake_seems_a_player(const ObModel *model) {
    static const char *const telling[] = {"crstnd", "crwalk", "crattak",
                                          "crpain", "salute", "flip"};
    size_t found = 0;
    for (size_t i = 0; i < OB_COUNT(telling); i++) {
        found += quake_player_clip(model, telling[i]) != OB_NONE;
    }
    return found >= 3;
}

static ObModel in_weapon_order(ObJob *job, const ObModel *model) {
    int32_t clips[QUAKE_ROLES];
    quake_find_roles(model, clips);
    ObInts picks = {0};
    bool *taken = ob_scratch(job, model->clips.count, sizeof *taken);
    for (size_t role = 0; role < QUAKE_ROLES; role++) {
        if (clips[role] == OB_NONE) {
            ob_fail(job, OB_BAD_ARGUMENT,
                    "no clip has the role %s; name one so, or choose its role in the sidebar",
                    quake_role_names[role]);
        }
        OB_PUSH(job, picks, clips[role]);
        taken[clips[role]] = true;
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!taken[i]) {
            OB_PUSH(job, picks, (int32_t)i);
        }
    }
    return ob_pick_clips(job, model, picks);
}

static ObModel as_player(ObJob *job, const ObModel *model) {
    if (model->clips.count == 0) {
        ob_fail(job, OB_CANT_HOLD, "it has no clips to fit to a player's");
    }
    ObInts picks = {0};
    bool *taken = ob_scratch(job, model->clips.count, sizeof *taken);
    for (size_t i = 0; i < QUAKE_PLAYER_CLIPS; i++) {
        int32_t clip = quake_player_clip(model, quake_player_runs[i].name);
        if (clip == OB_NONE) {
            clip = i > 0 ? picks.at[0] : 0;
            ob_warn(job, "a player needs the clip \"%s\", so \"%s\" stands in",
                    quake_player_runs[i].name, model->clips.at[clip].name);
        }
        taken[clip] = true;
        OB_PUSH(job, picks, clip);
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!taken[i]) {
            ob_warn(job, "a player has no clip \"%s\", so it is left out", model->clips.at[i].name);
        }
    }
    ObModel fitted = ob_pick_clips(job, model, picks);
    for (size_t i = 0; i < QUAKE_PLAYER_CLIPS; i++) {
        ObClipEdit edit = ob_begin_edit(job, &fitted, i);
        ob_retime(edit, (double)quake_player_runs[i].count / QUAKE_FPS);
        edit.clip->rate = QUAKE_FPS;
        /* Under another name it is a new clip, whose frames are named after it. */
        if (strcmp(edit.clip->name, quake_player_runs[i].name) != 0) {
            edit.clip->name = quake_player_runs[i].name;
            edit.clip->origin = OB_NONE;
        }
    }
    return fitted;
}

static bool wants_order(const ObWriteRequest *request, const char *order) {
    return strcmp(ob_get_text(request->options, QUAKE_OPT_ORDER, ""), order) == 0;
}

ObModel md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    return wants_order(request, "WEAPON")   ? in_weapon_order(job, model)
           : wants_order(request, "PLAYER") ? as_player(job, model)
                                            : *model;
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
        ob_append_key(job, &track, (double)i / QUAKE_FPS, &(float){(float)frames->count});
        OB_PUSH(job, *frames, frame);
    }
    clip->tracks = (ObTracks){ob_clone(job, &track, 1, sizeof track), 1};
}

void md2_order_frames(ObJob *job, const ObWriteRequest *request, ObModel *model) {
    bool is_player = wants_order(request, "PLAYER");
    if (!is_player && !wants_order(request, "WEAPON")) {
        return;
    }
    ObFrames frames = {0};
    for (size_t i = 0; i < model->clips.count; i++) {
        ObClip *clip = &model->clips.at[i];
        append_frames(job, model->meshes.at, clip, is_player && clip->origin == OB_NONE, &frames);
        /* A clip from another game has lost its attributes on the way. */
        if (!is_player && i < QUAKE_ROLES) {
            ob_set_text(job, &clip->attributes, QUAKE_ATTR_ROLE, quake_role_names[i]);
        }
    }
    model->meshes.at[0].frames = frames;
}
