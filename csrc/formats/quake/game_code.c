#include "formats/quake/game_code.h"

#include <math.h>

#include "base/buffer.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/prepare.h"
#include "formats/quake/roles.h"

static bool last_frames(const ObModel *model, int32_t *lasts) {
    QuakeRoleClips roles[QUAKE_ROLES];
    bool whole = quake_find_roles(model, roles);
    for (size_t role = 0; whole && role < QUAKE_ROLES; role++) {
        QuakeFrameRun run = quake_run_of_role(model, roles[role]);
        lasts[role] = (int32_t)(run.first + run.count) - 1;
        whole = run.count > 0;
    }
    return whole;
}

/* The list ends with 0, so it can't name frame 0. */
static void put_frames(ObBuffer *out, const ObModel *model, const char *name, ObInts given,
                       int32_t fallback) {
    size_t count = model->meshes.at[0].frames.count;
    bool *marked = ob_scratch(out->job, count, sizeof *marked);
    for (size_t i = 0; i < given.count; i++) {
        if (!ob_in_range(given.at[i], count) || given.at[i] == 0) {
            ob_fail(out->job, OB_BAD_ARGUMENT, "a %s frame must be from 1 to %zu, not %d", name,
                    count - 1, given.at[i]);
        }
        marked[given.at[i]] = true;
    }
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        QuakeFrameRun run = quake_run_of(clip);
        for (size_t i = 0; run.count > 0 && i < clip->events.count; i++) {
            double frame =
                fmin(fmax(round(clip->events.at[i].time * clip->rate), 0), (double)run.count - 1);
            marked[OB_MIN(run.first + (size_t)frame, count - 1)] |=
                ob_same_name(clip->events.at[i].name, name);
        }
    }
    const char *list = "";
    for (size_t i = 1; i < count; i++) {
        list = marked[i] ? ob_print(out->job, "%s%zu, ", list, i) : list;
    }
    list = !*list && fallback > 0 ? ob_print(out->job, "%d, ", fallback) : list;
    ob_put_text(out, ob_print(out->job, "\tstatic int %s_frames[] = {%s0};\n", name, list));
}

static void put_weapon(ObBuffer *out, const ObModel *model, const char *name, const int32_t *lasts,
                       ObAttributes options) {
    ob_put_text(out, ob_print(out->job, "void Weapon_%s (edict_t *ent)\n{\n", name));
    put_frames(out, model, "pause", ob_get_ints(options, QUAKE_OPT_PAUSE), 0);
    put_frames(out, model, "fire", ob_get_ints(options, QUAKE_OPT_FIRE), lasts[QUAKE_ACTIVATE] + 1);
    ob_put_text(out, ob_print(out->job,
                              "\n\tWeapon_Generic (ent, %d, %d, %d, %d, pause_frames, fire_frames, "
                              "Weapon_%s_Fire);\n}\n",
                              lasts[QUAKE_ACTIVATE], lasts[QUAKE_FIRE], lasts[QUAKE_IDLE],
                              lasts[QUAKE_DEACTIVATE], name));
}

static bool is_among(const char **names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

ObCompanion md2_header(ObJob *job, const ObModel *model, const char *file_name) {
    ObFrames frames = model->meshes.at[0].frames;
    const char **names = ob_scratch(job, frames.count, sizeof(void *));
    ObBuffer out = {.job = job};
    for (size_t i = 0; i < frames.count; i++) {
        names[i] = ob_identifier(job, frames.at[i].name);
        while (is_among(names, i, names[i])) {
            names[i] = ob_print(job, "%s_%zu", names[i], i);
        }
        ob_put_text(&out, ob_print(job, "#define FRAME_%-16s %zu\n", names[i], i));
    }
    int32_t lasts[QUAKE_ROLES];
    const char *stem = ob_file_stem(job, file_name);
    if (last_frames(model, lasts)) {
        ob_put_text(&out, "\n/*\n");
        put_weapon(&out, model, ob_identifier(job, stem), lasts, (ObAttributes){0});
        ob_put_text(&out, "*/\n");
    }
    const char *name = ob_print(job, "%s.h", stem);
    return (ObCompanion){name, out.bytes, OB_FIXED_NAME, .name = name,
                         .own_pattern =
                             "(#define FRAME_\\w* +\\d+\r?\n)+(\\s*/\\*((?!\\*/).)*\\*/\\s*)?"};
}

ObFiles md2_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options) {
    ObBuffer out = {.job = job};

    bool is_header = strcmp(what, "header") == 0;
    if ((!is_header && strcmp(what, "weapon") != 0) || document->models.count == 0 ||
        document->models.at[0].meshes.count == 0) {
        return (ObFiles){0};
    }
    ObModel model = quake_as_written(job, document->models.at);
    int32_t lasts[QUAKE_ROLES];
    if (is_header) {
        out.bytes = md2_header(job, &model, model.name).bytes;
    } else if (last_frames(&model, lasts)) {
        put_weapon(&out, &model, ob_identifier(job, model.name), lasts, options);
    } else {
        ob_fail(
            job, OB_BAD_ARGUMENT,
            "it is no view weapon, which has clips named like activate, fire, idle and deactivate");
    }
    return ob_one_file(job, what, out.bytes);
}

/* id's names have no leading zeros, so that its code says $stand1. */
static const char *quakec_name(ObJob *job, const char *frame_name) {
    const char *name = ob_identifier(job, frame_name);
    int stem = (int)strlen(name);
    while (stem > 0 && ob_is_digit(name[stem - 1])) {
        stem--;
    }
    const char *number = name + stem;
    while (number[0] == '0' && number[1]) {
        number++;
    }
    return ob_print(job, "%s%.*s%s", stem == 0 || ob_is_digit(*name) ? "frame" : "", stem, name,
                    number);
}

ObCompanion mdl_frame_lines(ObJob *job, const ObModel *model, const char *file_name) {
    enum { NAMES_A_LINE = 8 };
    ObFrames frames = model->meshes.at[0].frames;
    const ObClip **starting = ob_scratch(job, frames.count, sizeof(void *));
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        if (quake_run_of(clip).count > 0) {
            starting[quake_run_of(clip).first] = clip;
        }
    }
    ObTexts names = {0};
    ObBuffer out = {.job = job};
    for (size_t frame = 0, on_line = 0; frame < frames.count; on_line++) {
        const ObClip *clip = starting[frame];
        bool is_group = clip && ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0);
        const char *name = quakec_name(job, is_group ? clip->name : frames.at[frame].name);
        while (is_among(names.at, names.count, name)) {
            name = ob_print(job, "%s_%zu", name, names.count);
        }
        OB_PUSH(job, names, name);
        on_line = clip || on_line == NAMES_A_LINE ? 0 : on_line;
        ob_put_text(&out, ob_print(job, "%s %s",
                                   frame == 0     ? "$frame"
                                   : on_line == 0 ? "\n$frame"
                                                  : "",
                                   name));
        frame += is_group ? quake_run_of(clip).count : 1;
    }
    ob_put_text(&out, "\n");
    const char *name = ob_print(job, "%s.qc", ob_file_stem(job, file_name));
    return (ObCompanion){name, out.bytes, OB_FIXED_NAME, .name = name,
                         .own_pattern = "(\\$frame( \\w+)+\r?\n)+"};
}

ObFiles mdl_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options) {
    (void)options;
    if (strcmp(what, "header") != 0 || document->models.count == 0 ||
        document->models.at[0].meshes.count == 0) {
        return (ObFiles){0};
    }
    ObModel model = quake_as_written(job, document->models.at);
    return ob_one_file(job, what, mdl_frame_lines(job, &model, model.name).bytes);
}

static ObPlayerClips player_clips(ObJob *job, bool is_md2) {
    ObPlayerClips clips;
    OB_NEW(job, clips, QUAKE_PLAYER_CLIPS);
    for (size_t i = 0; i < clips.count; i++) {
        QuakeFrameRun run = quake_player_runs(is_md2).at[i];
        clips.at[i] =
            (ObPlayerClip){run.name, (int32_t)run.count, quake_other_spellings(job, run.name)};
    }
    return clips;
}

ObPlayerClips md2_player_clips(ObJob *job) {
    return player_clips(job, true);
}

ObPlayerClips mdl_player_clips(ObJob *job) {
    return player_clips(job, false);
}

ObAttributes md2_stats(ObJob *job, const ObDocument *document) {
    ObAttributes stats = {0};
    QuakeRoleClips roles[QUAKE_ROLES];
    if (document->models.count == 0 || !quake_find_roles(document->models.at, roles)) {
        return stats;
    }
    ObModel model = quake_as_written(job, document->models.at);
    int32_t lasts[QUAKE_ROLES];
    if (last_frames(&model, lasts)) {
        ob_add_ints(job, &stats, QUAKE_STAT_WEAPON, lasts, QUAKE_ROLES);
    }
    return stats;
}
