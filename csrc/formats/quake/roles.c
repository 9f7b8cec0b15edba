#include "formats/quake/roles.h"

#include "anim/edit.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/quake/clips.h"

const char *const ob_role_names[OB_ROLES] = {"ACTIVATE", "FIRE", "IDLE", "DEACTIVATE"};

static int32_t role_by_name(const char *name) {
    /* "deactivate" holds "activ", so it is tried first. */
    static const struct {
        const char *word;
        int32_t role;
    } words[] = {{"deact", OB_DEACTIVATE},   {"put", OB_DEACTIVATE},   {"disarm", OB_DEACTIVATE},
                 {"holster", OB_DEACTIVATE}, {"lower", OB_DEACTIVATE}, {"activ", OB_ACTIVATE},
                 {"draw", OB_ACTIVATE},      {"raise", OB_ACTIVATE},   {"idle", OB_IDLE},
                 {"fire", OB_FIRE},          {"pow", OB_FIRE},         {"shoot", OB_FIRE},
                 {"shot", OB_FIRE},          {"atta", OB_FIRE},        {"slice", OB_FIRE},
                 {"throw", OB_FIRE}};
    for (size_t i = 0; i < OB_COUNT(words); i++) {
        if (ob_holds_ignoring_case(name, words[i].word)) {
            return words[i].role;
        }
    }
    return OB_NONE;
}

bool ob_find_roles(const ObModel *model, int32_t *clips) {
    bool whole = true;
    for (int32_t role = 0; role < OB_ROLES; role++) {
        int32_t stated = OB_NONE;
        int32_t guessed = OB_NONE;
        for (size_t i = model->clips.count; i-- > 0;) {
            const char *own = ob_get_text(model->clips.at[i].attributes, "role", "AUTO");
            stated = strcmp(own, ob_role_names[role]) == 0 ? (int32_t)i : stated;
            guessed = strcmp(own, "AUTO") == 0 && role_by_name(model->clips.at[i].name) == role
                          ? (int32_t)i
                          : guessed;
        }
        clips[role] = stated == OB_NONE ? guessed : stated;
        whole = whole && clips[role] != OB_NONE;
    }
    return whole;
}

static int32_t player_clip(const ObModel *model, const char *name) {
    static const char *const spellings[][2] = {{"attak", "attack"},     {"crstand", "crstnd"},
                                               {"crattack", "crattak"}, {"crdeth", "crdeath"},
                                               {"crdie", "crdeath"},    {"flipoff", "flip"}};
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
bool ob_seems_a_player(const ObModel *model) {
    static const char *const telling[] = {"crstnd", "crwalk", "crattak",
                                          "crpain", "salute", "flip"};
    size_t found = 0;
    for (size_t i = 0; i < OB_COUNT(telling); i++) {
        found += player_clip(model, telling[i]) != OB_NONE;
    }
    return found >= 3;
}

static ObModel in_weapon_order(ObJob *job, const ObModel *model) {
    int32_t clips[OB_ROLES];
    ob_find_roles(model, clips);
    ObInts picks = {0};
    bool *taken = ob_scratch(job, model->clips.count, sizeof *taken);
    for (size_t role = 0; role < OB_ROLES; role++) {
        if (clips[role] == OB_NONE) {
            ob_fail(job, "no clip has the role %s; name one so, or choose its role in the sidebar",
                    ob_role_names[role]);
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
        ob_fail(job, "it has no clips to fit to a player's");
    }
    ObInts picks = {0};
    bool *taken = ob_scratch(job, model->clips.count, sizeof *taken);
    for (size_t i = 0; i < OB_PLAYER_CLIPS; i++) {
        int32_t clip = player_clip(model, ob_player_runs[i].name);
        if (clip == OB_NONE) {
            clip = i > 0 ? picks.at[0] : 0;
            ob_warn(job, "a player needs the clip \"%s\", so \"%s\" stands in",
                    ob_player_runs[i].name, model->clips.at[clip].name);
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
    for (size_t i = 0; i < OB_PLAYER_CLIPS; i++) {
        ObClipEdit edit = ob_begin_edit(job, &fitted, i);
        ob_retime(edit, (double)ob_player_runs[i].count / OB_QUAKE_FPS);
        edit.clip->name = ob_player_runs[i].name;
    }
    return fitted;
}

ObModel ob_md2_arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    const char *order = ob_get_text(request->options, "order", "");
    return strcmp(order, "WEAPON") == 0   ? in_weapon_order(job, model)
           : strcmp(order, "PLAYER") == 0 ? as_player(job, model)
                                          : *model;
}
