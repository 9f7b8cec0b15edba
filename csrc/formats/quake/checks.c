#include "formats/quake/checks.h"

#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md2.h"
#include "formats/quake/roles.h"

enum { ENGINES = 3, WEAPON_FRAMES = 256, FRAMES_BEFORE_DEATHS = 173 };

typedef struct {
    const char *what;
    int64_t count;
    int32_t most[ENGINES]; /* It is 0 where an engine has no limit. */
    const char *remedy;
} Limit;

static const char simplify[] = "simplify the mesh";
static const char shorten[] = "shorten or drop clips";
static const char shrink[] = "make the skin smaller";

static void check_limits(ObChecker *checker, const char *const *engines, const Limit *limits,
                         size_t count) {
    for (const Limit *limit = limits; limit < limits + count; limit++) {
        const char *names = "";
        size_t passed = 0;
        for (size_t i = 0; i < ENGINES; i++) {
            if (limit->most[i] > 0 && limit->count > limit->most[i]) {
                names = ob_print(checker->job, "%s%s%s (%d)", names, passed++ > 0 ? ", " : "",
                                 engines[i], limit->most[i]);
            }
        }
        if (passed > 0) {
            ob_add_finding(checker, passed == ENGINES ? OB_ERROR : OB_WARNING, "engine-limit",
                           OB_WHOLE_MODEL,
                           "%lld %s are too many for %s, which may refuse it or crash; %s",
                           (long long)limit->count, limit->what, names, limit->remedy);
        }
    }
}

/* A turret is activated and fires too, but the game does not play it as a weapon. */
static bool can_be_hurt(const ObModel *model) {
    for (size_t i = 0; i < model->clips.count; i++) {
        const char *name = model->clips.at[i].name;
        if (ob_starts_ignoring_case(name, "pain") || ob_starts_ignoring_case(name, "death")) {
            return true;
        }
    }
    return false;
}

static void check_weapon(ObChecker *checker, const ObModel *model) {
    int32_t clips[QUAKE_ROLES];
    if (!quake_find_roles(model, clips) || can_be_hurt(model)) {
        return;
    }
    QuakeFrameRun runs[QUAKE_ROLES];
    bool backwards = false;
    for (size_t role = 0; role < QUAKE_ROLES; role++) {
        runs[role] = quake_run_of(&model->clips.at[clips[role]]);
        backwards = backwards || (role > 0 && runs[role].first < runs[role - 1].first);
    }
    for (size_t role = 0, next = 0; role < QUAKE_ROLES; next += runs[role++].count) {
        if (runs[role].first != next) {
            ob_add_finding(
                checker, backwards ? OB_ERROR : OB_WARNING, "weapon-order",
                (ObPartIndex){OB_OF_CLIP, (size_t)clips[role]},
                "\"%s\" starts at frame %zu, but Weapon_Generic plays activate, fire, idle and "
                "deactivate in a row, and looks for it at %zu; export in weapon order",
                runs[role].name, runs[role].first, next);
            break;
        }
    }
    if (model->meshes.at[0].frames.count > WEAPON_FRAMES) {
        ob_add_finding(checker, OB_WARNING, "engine-limit", OB_WHOLE_MODEL,
                       "a view weapon's frames from 256 on show as the first ones again; %s",
                       shorten);
    }
}

void md2_report_roles(ObJob *job, const ObModel *model) {
    int32_t clips[QUAKE_ROLES];
    if (!quake_find_roles(model, clips) || quake_names_tell_roles(model, clips)) {
        return;
    }
    ObChecker checker = {job, &(ObDocument){.models = {(ObModel *)model, 1}}, model, {0}};
    check_weapon(&checker, model);
    for (size_t i = 0; i < checker.findings.count; i++) {
        ob_warn_of_finding(job, &checker.findings.at[i]);
    }
}

static void check_player(ObChecker *checker, const ObModel *model) {
    size_t count = model->meshes.at[0].frames.count;
    if (!quake_seems_a_player(model)) {
        return;
    }
    /* The weapon that a player holds often stops before the deaths. */
    if (count != QUAKE_PLAYER_FRAMES && count != FRAMES_BEFORE_DEATHS &&
        count != FRAMES_BEFORE_DEATHS + 1) {
        ob_add_finding(
            checker, count < FRAMES_BEFORE_DEATHS ? OB_ERROR : OB_WARNING, "player-frames",
            OB_WHOLE_MODEL,
            "it has %zu frames, but Quake II plays a player's 198 by number, and would show the "
            "wrong ones; export with its clips fitted to a player's",
            count);
        return;
    }
    for (const QuakeFrameRun *fixed = quake_player_runs;
         fixed < quake_player_runs + QUAKE_PLAYER_CLIPS; fixed++) {
        int32_t clip = quake_player_clip(model, fixed->name);
        QuakeFrameRun run = clip == OB_NONE ? *fixed : quake_run_of(&model->clips.at[clip]);
        /* A clip may seem shorter than it is, where a frame has a stray name. */
        if (run.count > 0 &&
            (run.first < fixed->first || run.first + run.count > fixed->first + fixed->count)) {
            ob_add_finding(
                checker, OB_WARNING, "player-frames", (ObPartIndex){OB_OF_CLIP, (size_t)clip},
                "\"%s\" has frames %zu to %zu, but Quake II plays a player's %zu to %zu, and would "
                "show the wrong ones; export with its clips fitted to a player's",
                run.name, run.first, run.first + run.count - 1, fixed->first,
                fixed->first + fixed->count - 1);
            return;
        }
    }
}

static void check_skin_paths(ObChecker *checker) {
    for (size_t i = 0; i < checker->model->materials.count; i++) {
        const char *path = checker->model->materials.at[i].texture;
        size_t length = strlen(path);
        const char *fault = NULL;
        if (length >= MD2_SKIN_SIZE) {
            fault = "leaves no room for a NUL, so Q2PRO refuses it; shorten it";
        } else if (strpbrk(path, "\\:") || *path == '/' || strstr(path, "..")) {
            fault = "does not lead down from the game's folder, so the model is untextured; write "
                    "it as models/name/skin.pcx";
        } else if (length > 0 && (length < 4 || !ob_same_name(path + length - 4, ".pcx"))) {
            fault = "is no .pcx, so id's renderers may show none; export the skins as PCX";
        }
        if (fault) {
            ob_add_finding(checker, OB_WARNING, "skin-path", (ObPartIndex){OB_OF_MATERIAL, i},
                           "the skin path \"%s\" %s", path, fault);
        }
    }
}

/* Checks that the model has content, and returns false if there is nothing more to check. */
static bool check_content(ObChecker *checker, const ObModel *model) {
    const ObMesh *mesh = model->meshes.at;
    if (model->meshes.count == 0 || ob_face_count(mesh) == 0 || mesh->frames.count == 0) {
        ob_add_finding(
            checker, OB_ERROR, "empty", OB_WHOLE_MODEL,
            "it has no triangles or no frames, so id's engines stop with an error; give it one "
            "of each");
    }
    return model->meshes.count > 0;
}

void md2_check(ObChecker *checker) {
    ObModel written = quake_as_written(checker->job, checker->model);
    const ObModel *model = &written;
    if (!check_content(checker, model)) {
        return;
    }
    const ObMesh *mesh = model->meshes.at;
    QuakeTexel skin = quake_skin_size(model);
    size_t frame_size =
        md2_frame_size(ob_vertex_count(mesh), ob_get_int(model->attributes, QUAKE_ATTR_HD, 0));
    const Limit limits[] = {
        {"vertices", (int64_t)ob_vertex_count(mesh), {2048, 2048, 2048}, simplify},
        {"triangles", (int64_t)ob_triangle_count(mesh), {4096, 4096, 6144}, simplify},
        {"frames", (int64_t)mesh->frames.count, {512, 512, 1024}, shorten},
        {"skins", (int64_t)model->materials.count, {32, 32, 32}, "drop some"},
        {"rows of skin", skin.t, {480, 480, 8192}, shrink},
        {"columns of skin", skin.s, {640, 0, 8192}, shrink},
        {"bytes a frame", (int64_t)frame_size, {0, 0, 8232}, "simplify the mesh, or turn HD off"},
    };
    check_limits(checker, (const char *[]){"id's Quake II", "Yamagi", "Q2PRO"}, limits,
                 OB_COUNT(limits));
    if (frame_size % 4 != 0) {
        ob_add_finding(
            checker, OB_WARNING, "engine-limit", OB_WHOLE_MODEL,
            "Q2PRO refuses frames of %zu bytes, which is no multiple of 4; turn HD off for it",
            frame_size);
    }
    if (skin.s <= 0 || skin.t <= 0) {
        ob_add_finding(checker, OB_WARNING, "skin-size", OB_WHOLE_MODEL,
                       "Q2PRO refuses a skin size of %d x %d; set one", skin.s, skin.t);
    }
    check_skin_paths(checker);
    check_weapon(checker, model);
    check_player(checker, model);
}

void mdl_check(ObChecker *checker) {
    ObModel written = quake_as_written(checker->job, checker->model);
    const ObModel *model = &written;
    if (!check_content(checker, model)) {
        return;
    }
    const ObMesh *mesh = model->meshes.at;
    QuakeTexel skin = quake_skin_size(model);
    int64_t numbers = (int64_t)mesh->frames.count;
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        numbers -= ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0)
                       ? (int64_t)quake_run_of(clip).count - 1
                       : 0;
    }
    const Limit limits[] = {
        {"vertices", (int64_t)ob_vertex_count(mesh), {2000, 1024, 2000}, simplify},
        {"triangles", (int64_t)ob_triangle_count(mesh), {0, 2048, 4096}, simplify},
        {"poses", (int64_t)mesh->frames.count, {0, 256, 1024}, shorten},
        {"frame numbers", numbers, {256, 256, 0}, shorten},
        {"skins", (int64_t)model->materials.count, {0, 32, 32}, "drop some"},
        {"rows of skin", skin.t, {480, 480, 0}, shrink},
        {"pixels a skin", (int64_t)skin.s * skin.t, {0, 640 * 480, 0}, shrink},
    };
    check_limits(checker, (const char *[]){"WinQuake", "GLQuake", "QuakeSpasm"}, limits,
                 OB_COUNT(limits));
    if (skin.s % 4 != 0) {
        ob_add_finding(checker, OB_WARNING, "skin-size", OB_WHOLE_MODEL,
                       "WinQuake refuses a skin %d wide, which is no multiple of 4; resize it",
                       skin.s);
    }
    if (model->materials.count == 0) {
        ob_add_finding(
            checker, OB_ERROR, "skin-size", OB_WHOLE_MODEL,
            "it has no skin, but WinQuake, GLQuake and QuakeSpasm need one; give it a material");
    }
}
