#include "formats/quake/roles.h"

#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/prepare.h"

const char *const quake_role_names[QUAKE_ROLES] = {"ACTIVATE", "FIRE", "IDLE", "DEACTIVATE"};

static int32_t role_by_name(const char *name) {
    /* "deactivate" holds "activ", so it is tried first. */
    static const struct {
        const char *word;
        int32_t role;
    } words[] = {{"deact", QUAKE_DEACTIVATE},
                 {"put", QUAKE_DEACTIVATE},
                 {"disarm", QUAKE_DEACTIVATE},
                 {"holster", QUAKE_DEACTIVATE},
                 {"lower", QUAKE_DEACTIVATE},
                 {"unequip", QUAKE_DEACTIVATE},
                 {"deselect", QUAKE_DEACTIVATE},
                 {"equip", QUAKE_ACTIVATE},
                 {"select", QUAKE_ACTIVATE},
                 {"deploy", QUAKE_ACTIVATE},
                 {"activ", QUAKE_ACTIVATE},
                 {"draw", QUAKE_ACTIVATE},
                 {"raise", QUAKE_ACTIVATE},
                 {"idle", QUAKE_IDLE},
                 {"fire", QUAKE_FIRE},
                 {"pow", QUAKE_FIRE},
                 {"shoot", QUAKE_FIRE},
                 {"shot", QUAKE_FIRE},
                 {"atta", QUAKE_FIRE},
                 {"slice", QUAKE_FIRE},
                 {"throw", QUAKE_FIRE},
                 {"swing", QUAKE_FIRE},
                 {"stab", QUAKE_FIRE}};
    for (size_t i = 0; i < OB_COUNT(words); i++) {
        if (ob_holds_ignoring_case(name, words[i].word)) {
            return words[i].role;
        }
    }
    return OB_NONE;
}

static bool is_stated(const ObClip *clip, int32_t role) {
    return strcmp(ob_get_text(clip->attributes, QUAKE_ATTR_ROLE, ""), quake_role_names[role]) == 0;
}

static bool is_guessed(const ObClip *clip, int32_t role) {
    return strcmp(ob_get_text(clip->attributes, QUAKE_ATTR_ROLE, "AUTO"), "AUTO") == 0 &&
           role_by_name(clip->name) == role;
}

bool quake_find_roles(const ObModel *model, QuakeRoleClips *roles) {
    const ObClip *clips = model->clips.at;
    bool whole = true;
    for (int32_t role = 0; role < QUAKE_ROLES; role++) {
        int32_t stated = OB_NONE;
        int32_t guessed = OB_NONE;
        for (size_t i = model->clips.count; i-- > 0;) {
            stated = is_stated(&clips[i], role) ? (int32_t)i : stated;
            guessed = is_guessed(&clips[i], role) ? (int32_t)i : guessed;
        }
        int32_t first = stated == OB_NONE ? guessed : stated;
        int32_t last = first;
        while (last != OB_NONE && (size_t)last + 1 < model->clips.count &&
               (is_stated(&clips[last + 1], role) || is_guessed(&clips[last + 1], role))) {
            last++;
        }
        roles[role] = (QuakeRoleClips){first, last};
        whole = whole && first != OB_NONE;
    }
    return whole;
}

QuakeFrameRun quake_run_of_role(const ObModel *model, QuakeRoleClips role) {
    QuakeFrameRun run = quake_run_of(&model->clips.at[role.first]);
    for (int32_t clip = role.first + 1; clip <= role.last; clip++) {
        QuakeFrameRun next = quake_run_of(&model->clips.at[clip]);
        run.count += next.first == run.first + run.count ? next.count : 0;
    }
    return run;
}

bool quake_names_tell_roles(ObJob *job, const ObModel *model, const QuakeRoleClips *roles) {
    ObModel bare = *model;
    OB_UNSHARE(job, bare.clips);
    for (size_t i = 0; i < bare.clips.count; i++) {
        bare.clips.at[i].attributes.count = 0;
    }
    QuakeRoleClips told[QUAKE_ROLES];
    quake_find_roles(&bare, told);
    return ob_same_bytes(told, roles, sizeof told);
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

/* Monsters stand, run and attack too, but don't crouch and salute, or run with a choice of arms. */
bool quake_seems_a_player(const ObModel *model, bool is_md2) {
    static const char *const telling[][6] = {
        {"axrun", "rockrun", "axstnd", "axpain", "nailatt", "rockatt"},
        {"crstnd", "crwalk", "crattak", "crpain", "salute", "flip"}};
    size_t found = 0;
    for (size_t i = 0; i < OB_COUNT(*telling); i++) {
        found += quake_player_clip(model, telling[is_md2][i]) != OB_NONE;
    }
    return found >= 3;
}
