#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for setitimer */
#include "exercise.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <zlib.h>

#include "anim/edit.h"
#include "anim/fcurves/curves.h"
#include "anim/pose.h"
#include "archives/index.h"
#include "base/text.h"
#include "formats/attribute_tables.h"
#include "formats/checking.h"
#include "formats/formats.h"
#include "formats/gltf/attributes.h"
#include "formats/retargeting.h"
#include "formats/tomb/attributes.h"
#include "host.h"
#include "image/dds.h"
#include "image/pcx.h"
#include "image/plt.h"
#include "image/tga.h"
#include "image/thumbnail.h"
#include "mesh/split.h"

enum { MOST_SECONDS = 5, EDITS = 8, GOALS = 4, CLIPS_TRIED = 4, LONGEST_CLIP_SECONDS = 20 };

typedef struct {
    Trial trial;
    Outcome outcome;
    ObFiles files;
    const ObDocument *document;
    const char *format; /* This is the format to write. */
    ObWriteRequest request;
    ObFiles written;
    ObImage image;
    ObArchiveIndex index;
} Run;

static bool is_starved(const ObJob *job) {
    return job->failing_allocation > 0 && job->allocations >= job->failing_allocation;
}

/* Once an allocation has failed, the only promise is to say so. */
static void blame(ObJob *job, Run *run, const char *promise, const char *detail) {
    if (!(is_starved(job) && job->error.kind == OB_OUT_OF_MEMORY) && !*run->outcome.fault) {
        (void)snprintf(run->outcome.fault, sizeof run->outcome.fault, "%s: %s", promise, detail);
    }
}

/* A failed allocation ends the exercise with the step that it was in. */
static bool may(ObJob *job, Run *run, ObWork *work) {
    return !is_starved(job) && ob_attempt(job, work, run) && !is_starved(job);
}

static bool must(ObJob *job, Run *run, ObWork *work, const char *promise) {
    bool done = may(job, run, work);
    if (!done) {
        blame(job, run, promise, job->error.message);
    }
    return done;
}

static void load(ObJob *job, void *data) {
    Run *run = data;
    ObFiles companions = {run->files.at + 1, run->files.count - 1};
    run->document = ob_read(job, run->files.at[0], companions);
}

static void validate_attributes(ObJob *job, void *data) {
    ob_validate_attributes(job, ((Run *)data)->document);
}

static void list_needs(ObJob *job, void *data) {
    const Run *run = data;
    size_t damaged = run->trial.specimen->damaged;
    ob_needs(job, run->files.at[damaged], damaged > 0);
}

static void show_model(ObJob *job, const ObModel *model) {
    ob_pose(job, model, NULL, 0);
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObMesh split = ob_split_mesh(job, &model->meshes.at[i]);
        ob_validate_mesh(job, &split);
    }
    for (size_t i = 0; i < OB_MIN(model->clips.count, CLIPS_TRIED); i++) {
        ob_pose(job, model, &model->clips.at[i], 0.15);
    }
}

static void show(ObJob *job, void *data) {
    const ObDocument *document = ((Run *)data)->document;
    const ObFormat *format = ob_format_named(job, document->format);
    ob_findings_of(job, document, (ObAttributes){0});
    if (format->stats) {
        format->stats(job, document);
    }
    for (size_t i = 0; i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        ObModel assembled = format->assemble ? format->assemble(job, document, model) : *model;
        show_model(job, &assembled);
        if (i == 0) {
            ob_thumbnail(job, document->images, &assembled, (ObSitting){.size = 2});
        }
    }
}

/* Calls the hooks that only one game has. */
static void use_game(ObJob *job, void *data) {
    static const char *const things[] = {"graph", "sound", "header", "weapon"};
    const Run *run = data;
    const ObDocument *document = run->document;
    const ObFormat *format = ob_format_named(job, document->format);
    for (size_t i = 0; format->step && i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        ObTick tick = {.clip = (int32_t)(run->trial.way % OB_MAX(model->clips.count, 1))};
        for (int32_t ticks = 0; model->clips.count > 0 && ticks < 40; ticks++) {
            format->step(job, model, ticks / 10, &tick);
        }
    }
    if (format->key_boxes) {
        format->key_boxes(job, document, 0, 0);
    }
    if (format->sound_names) {
        format->sound_names(job, document);
    }
    if (format->slot_names) {
        format->slot_names(job, document, (ObAttributes){0});
    }
    ObAttributes options = {0};
    ob_add_int(job, &options, TOMB_OPT_MODEL, 0);
    ob_add_text(job, &options, TOMB_OPT_SAMPLE, "step.wav");
    if (format->make) {
        format->make(job, document, things[run->trial.way % OB_COUNT(things)], options);
    }
}

static void write_files(ObJob *job, void *data) {
    Run *run = data;
    const ObFormat *format = ob_format_named(job, run->format);
    if (format->needs_to_write) {
        format->needs_to_write(job, run->request.document, run->request.name);
    }
    if (format->texture_names) {
        format->texture_names(job, run->request.document);
    }
    run->written = ob_write(job, run->format, &run->request, &(ObCompanions){0});
}

static void read_again(ObJob *job, void *data) {
    const Run *run = data;
    ObFiles companions = {0};
    for (size_t i = 0; i + 1 < run->written.count; i++) {
        OB_PUSH(job, companions, run->written.at[i]);
    }
    for (size_t i = 1; i < run->files.count; i++) {
        OB_PUSH(job, companions, run->files.at[i]);
    }
    ob_read(job, run->written.at[run->written.count - 1], companions);
}

/* A writer may refuse, but what it writes must load. Only the Python library reads glTF. */
static void write_or_refuse(ObJob *job, Run *run) {
    if (may(job, run, write_files) && !ob_format_named(job, run->format)->remasters) {
        must(job, run, read_again, ob_print(job, "its %s does not load", run->format));
    }
}

static bool has_warned_of_damage(const ObJob *job) {
    bool found = false;
    for (size_t i = 0; i < job->warning_count; i++) {
        found |= strstr(job->warnings[i].text, "damaged") != NULL;
    }
    return found;
}

/* The extension asks Cal3D's writer for a kind of part, which such a file may not hold. */
static bool is_misnamed_part(const ObJob *job, const ObFile *file) {
    return job->error.kind == OB_CANT_HOLD &&
           strcmp(ob_format_of(file->bytes)->game, "cal3d") == 0 &&
           !ob_same_name(strrchr(file->name, '.'), ".cfg") &&
           !ob_same_ignoring_case((const char *)file->bytes.at, strrchr(file->name, '.') + 1, 3);
}

static void write_unedited(ObJob *job, Run *run) {
    run->format = run->document->format;
    run->request = (ObWriteRequest){run->document, run->document, run->files.at[0].name,
                                    .companions = {run->files.at + 1, run->files.count - 1}};
    const char *saved_as = ob_format_named(job, run->format)->saved_as;
    if (saved_as) {
        run->format = saved_as;
        write_or_refuse(job, run);
        return;
    }
    if (!may(job, run, write_files)) {
        if (!is_misnamed_part(job, run->files.at)) {
            blame(job, run, "it loads, but can't be saved", job->error.message);
        }
        return;
    }
    for (const ObFile *file = run->written.at; file < run->written.at + run->written.count;
         file++) {
        const ObFile *before = ob_find_file(run->files, file->name);
        /* A .cfg lists its parts by the names that they get beside it. */
        bool lists =
            before == run->files.at && strcmp(run->trial.specimen->target, "cal3d-cfg") == 0;
        if (before && !lists && !OB_SAME(before->bytes, file->bytes) &&
            !has_warned_of_damage(job)) {
            blame(job, run, "it was not edited, but changes", file->name);
        }
    }
    if (!OB_SAME(run->written.at[run->written.count - 1].bytes, run->files.at->bytes)) {
        must(job, run, read_again, "it was not edited, but no longer loads");
    }
}

static void make_curves(ObJob *job, const ObModel *model, const ObClip *clip) {
    static const ObBone at_rest = {
        .rotation = {0, 0, 0, 1}, .twist = {0, 0, 0, 1}, .unit = 1, .scale = 1};
    ObBoneSpaces spaces = {.fps = 30};
    OB_NEW(job, spaces.bones, model->nodes.count);
    for (size_t i = 0; i < spaces.bones.count; i++) {
        spaces.bones.at[i] = at_rest;
    }
    ob_curves_of_clip(job, model, clip, &spaces, false);
}

/* The model is both source and target, and so has to be understood whatever it is like. */
static void retarget(ObJob *job, ObGameModel model, ObClip *clip) {
    ObClip image = ob_mirror(job, model, clip);
    ObRetargeting request = {model, model, &image, ob_match_models(job, model, model).sources,
                             .fps = 30};
    *clip = ob_retarget(job, &request);
}

static void edit_clip(ObJob *job, void *data) {
    Run *run = data;
    ObDocument *edited = ob_clone(job, run->document, 1, sizeof *edited);
    OB_UNSHARE(job, edited->models);
    ObModel *model = edited->models.at;
    *model = ob_editable_model(job, model);
    ObClipEdit edit = ob_begin_edit(job, model, run->trial.way % model->clips.count);
    const ObTiming timings[] = {
        {.kind = OB_REVERSE},
        {OB_STRETCH, .amount = 0.5},
        {OB_TRIM, .start = 0.05, .end = 0.15},
        {OB_TO_FRAMES, .amount = 3, .smooth = run->trial.way / EDITS % 2 == 0},
        {.kind = OB_CLOSE_LOOP}};
    const ObFormat *format = ob_format_named(job, edited->format);
    size_t way = run->trial.way % EDITS;
    if (way < OB_COUNT(timings)) {
        (format->change_timing ? format->change_timing : ob_change_timing)(edit, timings[way]);
    } else if (way == OB_COUNT(timings)) {
        ob_reduce(edit, 0.1);
    } else if (way == OB_COUNT(timings) + 1) {
        retarget(job, (ObGameModel){model, format}, edit.clip);
    } else {
        make_curves(job, model, edit.clip);
    }
    ob_validate_document(job, edited);
    run->request.document = edited;
}

/* Baking a clip of hours rightly takes long. */
static bool has_long_clip(const ObDocument *document) {
    bool found = false;
    for (size_t i = 0; i < document->models.count; i++) {
        ObClips clips = document->models.at[i].clips;
        for (size_t k = 0; k < clips.count; k++) {
            found |= clips.at[k].seconds > LONGEST_CLIP_SECONDS;
        }
    }
    return found;
}

static size_t format_count(void) {
    size_t count = 1;
    while (ob_formats[count]) {
        count++;
    }
    return count;
}

static void aim_at(ObJob *job, Run *run, const ObFormat *format) {
    run->format = format->name;
    run->request.name =
        ob_print(job, "out%.*s", (int)strcspn(format->extensions, " "), format->extensions);
    if (format->remasters) {
        bool takes_all_options = run->trial.way % 2;
        ob_add_int(job, &run->request.options, GLTF_OPT_JOIN, takes_all_options);
        ob_add_int(job, &run->request.options, GLTF_OPT_QUANTIZE, takes_all_options);
        ob_add_int(job, &run->request.options, OB_OPT_ROOT_MOTION, takes_all_options);
    } else if (!format->holds_many) {
        ob_add_int(job, &run->request.options, OB_OPT_MODELS, 0);
    }
    if (format->is_only_clip) {
        ob_add_int(job, &run->request.options, OB_OPT_CLIPS, 0);
    }
}

/* Writes the document afresh, or edited, or edited and in another format. */
static void write_otherwise(ObJob *job, Run *run) {
    const ObDocument *document = run->document;
    size_t goal = run->trial.way % GOALS;
    run->request.base = goal == 0 ? NULL : document;
    if (goal > 0 && document->models.count > 0 && document->models.at->clips.count > 0) {
        may(job, run, edit_clip);
    }
    if (goal > 1) {
        aim_at(job, run, ob_formats[run->trial.way / GOALS % format_count()]);
    }
    write_or_refuse(job, run);
}

/* Requires an error to name a byte or line, a part, or a file among several. */
static void require_location(ObJob *job, Run *run) {
    static const char *const marks[] = {"byte ", "line ", "\"", "limit of"};
    bool found = false;
    for (size_t i = 0; i < OB_COUNT(marks); i++) {
        found |= strstr(job->error.message, marks[i]) != NULL;
    }
    for (size_t i = 0; i < run->files.count; i++) {
        found |= ob_holds_ignoring_case(job->error.message, run->files.at[i].name);
    }
    if (!found) {
        blame(job, run, "its error names no place", job->error.message);
    }
}

static void use_model(ObJob *job, Run *run) {
    may(job, run, list_needs);
    run->outcome.loaded = may(job, run, load);
    if (!run->outcome.loaded) {
        require_location(job, run);
        return;
    }
    must(job, run, validate_attributes, "its reader adds what no table lists");
    must(job, run, show, "it loads, but can't be shown");
    may(job, run, use_game);
    write_unedited(job, run);
    if (!has_long_clip(run->document)) {
        write_otherwise(job, run);
    }
}

typedef ObImage Decoder(ObJob *job, ObBytes file, const char *name);

static Decoder *decoder_of(const Specimen *specimen) {
    static const struct {
        const char *target;
        Decoder *decoder;
    } decoders[] = {
        {"pcx", ob_read_pcx}, {"plt", ob_read_plt}, {"dds", ob_read_dds}, {"tga", ob_read_tga}};
    for (size_t i = 0; i < OB_COUNT(decoders); i++) {
        if (strcmp(specimen->target, decoders[i].target) == 0) {
            return decoders[i].decoder;
        }
    }
    return NULL;
}

static void decode(ObJob *job, void *data) {
    Run *run = data;
    run->image = decoder_of(run->trial.specimen)(job, run->files.at->bytes, "image");
}

static void encode_and_decode(ObJob *job, void *data) {
    const ObImage *image = &((Run *)data)->image;
    ob_validate_image(job, image);
    if (OB_MAX(image->width, image->height) > UINT16_MAX) {
        return;
    }
    ObImage again = ob_is_indexed(image)
                        ? ob_read_pcx(job, ob_write_pcx(job, image), "again")
                        : ob_read_tga(job, ob_write_tga(job, image, NULL), "again");
    if (again.width != image->width || !OB_SAME(again.pixels, image->pixels) ||
        !OB_SAME(again.palette, image->palette)) {
        ob_fail(job, OB_DAMAGED, "its pixels differ");
    }
}

static void use_image(ObJob *job, Run *run) {
    run->outcome.loaded = may(job, run, decode);
    if (run->outcome.loaded) {
        must(job, run, encode_and_decode, "it loads, but can't be saved");
    } else {
        require_location(job, run);
    }
}

static bool is_archive(const Specimen *specimen) {
    static const char *const targets[] = {"pak", "erf", "key", "bif"};
    bool found = false;
    for (size_t i = 0; i < OB_COUNT(targets); i++) {
        found |= strcmp(specimen->target, targets[i]) == 0;
    }
    return found;
}

/* Each range is a copy of just its size, so that reading past its end is seen. */
static ObBytes read_range(ObJob *job, ObArchiveFile *file, uint64_t offset, size_t count) {
    const ObBytes *whole = file->context;
    if (offset > whole->count || count > whole->count - offset) {
        abort();
    }
    return (ObBytes){ob_clone(job, whole->at + offset, count, 1), count};
}

static void read_index(ObJob *job, void *data) {
    Run *run = data;
    ObBytes *whole = &run->files.at->bytes;
    run->index = ob_read_index(job, &(ObArchiveFile){whole->count, read_range, whole});
}

static size_t count_names(ObBytes names) {
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        count += names.at[i] == 0;
    }
    return count;
}

static void validate_index(ObJob *job, void *data) {
    const ObArchiveIndex *index = &((Run *)data)->index;
    size_t size = ((Run *)data)->files.at->bytes.count;
    if (strcmp(index->format, "bif") != 0 && count_names(index->names) != index->members.count) {
        ob_fail(job, OB_DAMAGED, "its names and members differ in number");
    }
    for (size_t i = 0; i < index->members.count; i++) {
        const ObMember *member = &index->members.at[i];
        bool is_outside = member->stored_size > 0 &&
                          (member->offset > size || member->stored_size > size - member->offset);
        if (is_outside ||
            (member->packing == OB_IN_BIF && member->extra >= count_names(index->bif_names))) {
            ob_fail(job, OB_DAMAGED, "member %zu lies nowhere", i);
        }
    }
}

static void use_archive(ObJob *job, Run *run) {
    run->outcome.loaded = may(job, run, read_index);
    if (run->outcome.loaded) {
        must(job, run, validate_index, "it opens, but its index is unsound");
    } else {
        require_location(job, run);
    }
}

static void use(ObJob *job, void *data) {
    Run *run = data;
    const Trial *trial = &run->trial;
    run->files = trial->specimen->files;
    OB_UNSHARE(job, run->files);
    /* The copy has just its size, so that reading past its end is seen. */
    run->files.at[trial->specimen->damaged].bytes =
        (ObBytes){ob_clone(job, trial->bytes.at, trial->bytes.count, 1), trial->bytes.count};
    if (is_archive(trial->specimen)) {
        use_archive(job, run);
    } else {
        (decoder_of(trial->specimen) ? use_image : use_model)(job, run);
    }
}

static void give_up(int signal_number) {
    (void)signal_number;
    abort();
}

/* Limits processor time rather than the clock's, so that a busy machine is no fault. */
static void allow_seconds(time_t seconds) {
    (void)signal(SIGPROF, give_up);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

Outcome exercise(Trial trial) {
    Run run = {.trial = trial};
    ObJob job = hosted_job();
    job.failing_allocation = trial.failing_allocation;
    allow_seconds(MOST_SECONDS);
    if (!ob_job_run(&job, use, &run)) {
        blame(&job, &run, "the exercise itself failed", job.error.message);
    }
    allow_seconds(0);
    ob_arena_free(&job.result);
    run.outcome.allocations = job.allocations;
    return run.outcome;
}

size_t way_count(void) {
    return (size_t)EDITS * GOALS * format_count();
}

size_t way_for(ObBytes bytes) {
    return crc32(0, bytes.at, (uInt)bytes.count) % way_count();
}
