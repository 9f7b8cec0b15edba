#include "formats/quake/checks.h"

#include <math.h>

#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/flood_fill.h"
#include "formats/quake/kinds.h"
#include "formats/quake/limit_checks.h"
#include "formats/quake/md2.h"
#include "formats/quake/roles.h"

enum { WEAPON_FRAMES = 256, FRAMES_BEFORE_DEATHS = 173, GROUP_SLOTS = 4 };

/* Returns the titles of the engines in question that have the trait, or "". */
static const char *those_with(const ObChecker *checker, QuakeTrait trait) {
    bool is_md2 = strcmp(checker->document->format, "md2") == 0;
    QuakeTrait type = quake_file_type(checker->model, is_md2);
    return quake_titles_with(checker->job, quake_engines(checker->job, type, checker->options),
                             trait);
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
    QuakeRoleClips roles[QUAKE_ROLES];
    if (!quake_find_roles(model, roles) || can_be_hurt(model)) {
        return;
    }
    for (size_t role = 0, next = 0; role < QUAKE_ROLES; role++) {
        QuakeFrameRun run = quake_run_of_role(model, roles[role]);
        if (run.first != next) {
            ob_add_finding(
                checker, OB_WARNING, "weapon-order",
                (ObPartIndex){OB_OF_CLIP, (size_t)roles[role].first},
                "\"%s\" starts at frame %zu, but Weapon_Generic plays activate, fire, idle and "
                "deactivate in a row, and looks for it at %zu; export in weapon order",
                run.name, run.first, next);
            break;
        }
        next += run.count;
    }
    const char *engines = those_with(checker, QUAKE_WRAPS_WEAPON_FRAMES);
    if (*engines && model->meshes.at[0].frames.count > WEAPON_FRAMES) {
        ob_add_finding(checker, OB_WARNING, "engine-limit", OB_WHOLE_MODEL,
                       "in %s a view weapon's frames from 256 on show as the first ones again; "
                       "shorten or drop clips",
                       engines);
    }
}

static ObChecker checker_of(ObJob *job, const ObModel *model, bool is_md2, ObAttributes options) {
    ObDocument document = {is_md2 ? "md2" : "quake-mdl", .models = {(ObModel *)model, 1}};
    return (ObChecker){job, ob_clone(job, &document, 1, sizeof document), model, {0}, options};
}

void md2_report_roles(ObJob *job, const ObModel *model) {
    QuakeRoleClips roles[QUAKE_ROLES];
    if (!quake_find_roles(model, roles) || quake_names_tell_roles(job, model, roles)) {
        return;
    }
    ObChecker checker = checker_of(job, model, true, (ObAttributes){0});
    check_weapon(&checker, model);
    for (size_t i = 0; i < checker.findings.count; i++) {
        ob_warn_of_finding(job, &checker.findings.at[i], false);
    }
}

void quake_report_limits(const QuakePrepared *part, bool is_md2) {
    ObChecker checker = checker_of(part->job, &part->model, is_md2, part->request->options);
    quake_check_limits(&checker, &part->model, is_md2, 0);
    for (ObFinding *finding = checker.findings.at;
         finding < checker.findings.at + checker.findings.count; finding++) {
        finding->message = ob_print(part->job, "in %s, %s", part->request->name, finding->message);
        ob_warn_of_finding(part->job, finding, false);
    }
}

static void check_player(ObChecker *checker, const ObModel *model, bool is_md2) {
    size_t count = model->meshes.at[0].frames.count;
    const char *game = is_md2 ? "Quake II" : "Quake";
    if (!quake_seems_a_player(model, is_md2)) {
        return;
    }
    /* A Quake II player's weapon often stops before the deaths, and mods append frames. */
    size_t usual = quake_player_frames(is_md2);
    bool lacks_deaths = count == FRAMES_BEFORE_DEATHS || count == FRAMES_BEFORE_DEATHS + 1;
    if (count < usual && !(is_md2 && lacks_deaths)) {
        ob_add_finding(
            checker, OB_WARNING, "player-frames", OB_WHOLE_MODEL,
            "it has %zu frames, but %s plays a player's %zu by number, and would show the "
            "wrong ones; export with its clips fitted to a player's",
            count, game, usual);
        return;
    }
    QuakeFrameRuns runs = quake_player_runs(is_md2);
    for (const QuakeFrameRun *fixed = runs.at; fixed < runs.at + runs.count; fixed++) {
        int32_t clip = quake_player_clip(model, fixed->name);
        QuakeFrameRun run = clip == OB_NONE ? *fixed : quake_run_of(&model->clips.at[clip]);
        /* A clip may seem shorter than it is, where a frame has a stray name. */
        if (run.count > 0 &&
            (run.first < fixed->first || run.first + run.count > fixed->first + fixed->count)) {
            ob_add_finding(checker, OB_WARNING, "player-frames",
                           (ObPartIndex){OB_OF_CLIP, (size_t)clip},
                           "\"%s\" has frames %zu to %zu, but %s plays a player's %zu to %zu by "
                           "number, and would "
                           "show the wrong ones; export with its clips fitted to a player's",
                           run.name, run.first, run.first + run.count - 1, game, fixed->first,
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
        if (length >= MD2_SKIN_SIZE && *those_with(checker, QUAKE_NEEDS_ALIGNMENT)) {
            fault = "leaves no room for a NUL, so Q2PRO refuses it; shorten it";
        } else if (strpbrk(path, "\\:") || *path == '/' || strstr(path, "..")) {
            fault = "does not lead down from the game's folder, so the model is untextured; write "
                    "it as models/name/skin.pcx";
        } else if (length > 0 && (length < 4 || !ob_same_name(path + length - 4, ".pcx")) &&
                   *those_with(checker, QUAKE_NEEDS_PCX)) {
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
            checker, OB_WARNING, "empty", OB_WHOLE_MODEL,
            "it has no triangles or no frames, so it shows nothing, and id's engines stop "
            "with an error; give it one of each");
    }
    return model->meshes.count > 0;
}

static void check_sizes(ObChecker *checker, const ObModel *model) {
    const char *engines = those_with(checker, QUAKE_NEEDS_ALIGNMENT);
    size_t frame_size = md2_frame_size(ob_vertex_count(model->meshes.at),
                                       ob_get_int(model->attributes, QUAKE_ATTR_HD, 0));
    if (*engines && frame_size % 4 != 0) {
        ob_add_finding(
            checker, OB_WARNING, "engine-limit", OB_WHOLE_MODEL,
            "%s refuses frames of %zu bytes, which is no multiple of 4; turn HD off for it",
            engines, frame_size);
    }
    QuakeTexel skin = quake_skin_size(model);
    if (*engines && (skin.s <= 0 || skin.t <= 0)) {
        ob_add_finding(checker, OB_WARNING, "skin-size", OB_WHOLE_MODEL,
                       "%s refuses a skin size of %d x %d; set one", engines, skin.s, skin.t);
    }
}

static void check_layout(ObChecker *checker, const Md2Encoding *encoding) {
    const Md2Header *header = &encoding->header;
    const char *engines = those_with(checker, QUAKE_NEEDS_ALIGNMENT);
    if (*engines && !md2_is_aligned(encoding)) {
        ob_add_finding(checker, OB_WARNING, "layout", OB_WHOLE_MODEL,
                       "%s refuses sections that are not aligned, such as frames that start at no "
                       "multiple of 4; edit it, or save it fresh",
                       engines);
    }
    engines = those_with(checker, QUAKE_NEEDS_END_IN_FILE);
    if (*engines && !md2_ends_in_file(encoding)) {
        ob_add_finding(
            checker, OB_WARNING, "layout", OB_WHOLE_MODEL,
            "%s refuses an end offset of %d in a file of %zu bytes; edit it, or save it fresh",
            engines, header->end, encoding->file.count);
    }
    engines = those_with(checker, QUAKE_DRAWS_GL_COMMANDS);
    size_t count = *engines && encoding->commands_whole
                       ? md2_count_disagreements(checker->job, encoding, checker->model->meshes.at)
                       : 0;
    if (count > 0) {
        ob_add_finding(
            checker, OB_WARNING, "gl-commands", OB_WHOLE_MODEL,
            "its GL commands differ from its triangles in %zu of them, so the GL renderers "
            "of %s show another mesh than Blender does; save it fresh",
            count, engines);
    }
}

void md2_check(ObChecker *checker) {
    const Md2Encoding *encoding = checker->document->encoding;
    ObModel model = quake_as_written(checker->job, checker->model);
    if (!check_content(checker, &model)) {
        return;
    }
    quake_check_limits(checker, &model, true, encoding ? encoding->header.end : 0);
    check_sizes(checker, &model);
    if (encoding) {
        check_layout(checker, encoding);
    }
    check_skin_paths(checker);
    check_weapon(checker, &model);
    check_player(checker, &model, true);
}

static bool plays_as_stored(ObDoubles ends) {
    bool is_even = true;
    for (size_t i = 0; i < ends.count; i++) {
        is_even = is_even && fabs(ends.at[i] - (double)(i + 1) / QUAKE_FPS) < 1e-3;
    }
    return ends.count <= 1 || (is_even && GROUP_SLOTS % ends.count == 0);
}

static void check_gl_habits(ObChecker *checker, const ObModel *model, const char *engines) {
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *skin = &model->materials.at[i];
        ObPartIndex culprit = {OB_OF_MATERIAL, i};
        if (!plays_as_stored(skin->image_ends)) {
            ob_add_finding(
                checker, OB_WARNING, "skin-group", culprit,
                "the skin group \"%s\" has %zu pictures in %g s, but %s show four at ten a "
                "second; give it two or four of 0.1 s",
                skin->name, skin->image_ends.count, skin->image_ends.at[skin->image_ends.count - 1],
                engines);
        }
        const ObImage *image = skin->images.count == 1 && i == 0
                                   ? &checker->document->images.at[skin->images.at[0]]
                                   : NULL;
        if (image && ob_is_indexed(image) &&
            quake_floods_faces(checker->job, image, model->meshes.at)) {
            ob_add_finding(
                checker, OB_WARNING, "flood-fill", culprit,
                "faces show the colour that joins the skin's first texel, which %s paint "
                "over; paint that texel black",
                engines);
        }
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (quake_shortest_uneven_step(&model->clips.at[i]) > 0) {
            ob_add_finding(
                checker, OB_WARNING, "frame-group", (ObPartIndex){OB_OF_CLIP, i},
                "the frame group \"%s\" has uneven times, but %s show each pose for as long "
                "as the first; resample it",
                model->clips.at[i].name, engines);
        }
    }
}

void mdl_check(ObChecker *checker) {
    ObModel model = quake_as_written(checker->job, checker->model);
    if (!check_content(checker, &model)) {
        return;
    }
    quake_check_limits(checker, &model, false, 0);
    QuakeTexel skin = quake_skin_size(&model);
    const char *engines = those_with(checker, QUAKE_NEEDS_WIDTH_BY_4);
    if (*engines && skin.s % 4 != 0) {
        ob_add_finding(checker, OB_WARNING, "skin-size", OB_WHOLE_MODEL,
                       "%s refuses a skin %d wide, which is no multiple of 4; resize it", engines,
                       skin.s);
    }
    engines = those_with(checker, QUAKE_NEEDS_CONTENT);
    if (*engines && model.materials.count == 0) {
        ob_add_finding(checker, OB_WARNING, "skin-size", OB_WHOLE_MODEL,
                       "it has no skin, but %s need one; give it a material", engines);
    }
    engines = those_with(checker, QUAKE_EVENS_GROUPS);
    if (*engines) {
        check_gl_habits(checker, &model, engines);
    }
    check_player(checker, &model, false);
}
