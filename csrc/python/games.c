/* Defines the functions of _core that ask a document's game. _core.pyi documents them. */
#include "anim/frame_time.h"
#include "formats/attribute_tables.h"
#include "formats/checking.h"
#include "image/thumbnail.h"
#include "python/functions.h"

static void do_stats(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    data->stats = format->stats ? format->stats(job, data->document) : (ObAttributes){0};
}

/* The result has no nodes or clips, and no meshes if the game shows the model as it is. */
static void do_assemble(ObJob *job, Data *data) {
    const ObModel *model = model_of(job, data);
    const ObFormat *format = ob_format_named(job, data->document->format);
    ObModel whole = format->assemble ? format->assemble(job, data->document, model) : *model;
    if (whole.meshes.at != model->meshes.at) {
        data->assembled = (ObModel){.meshes = whole.meshes, .materials = whole.materials};
    }
}

/* It draws what another game would get, which is all that this one shows. */
static void do_thumbnail(ObJob *job, Data *data) {
    ObModel model = *model_of(job, data);
    const ObFormat *format = ob_format_named(job, data->document->format);
    ObImages images = data->document->images;
    job->quiet = true;
    model = format->assemble ? format->assemble(job, data->document, model_of(job, data)) : model;
    model = format->to_common(job, &images, &model);
    const ObClip *clip =
        ob_in_range(data->clip, model.clips.count) ? &model.clips.at[data->clip] : NULL;
    data->image = ob_thumbnail(job, images, &model, (ObSitting){clip, format->facing, data->count});
}

static void do_check(ObJob *job, Data *data) {
    ob_validate_options(job, data->options);
    data->findings = ob_findings_of(job, document_of(job, data), data->options);
}

static void do_make(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    ob_validate_options(job, data->options);
    data->files =
        format->make ? format->make(job, data->document, data->what, data->options) : (ObFiles){0};
    if (data->files.count == 0) {
        ob_fail(job, OB_BAD_ARGUMENT, "%s has no %s", format->title, data->what);
    }
}

static void do_paletted(ObJob *job, Data *data) {
    const ObModel *model = model_of(job, data);
    const ObFormat *format = ob_format_named(job, data->document->format);
    ob_validate_options(job, data->options);
    if (!format->paletted || model->materials.count == 0 ||
        model->materials.at->images.count == 0) {
        ob_fail(job, OB_BAD_ARGUMENT, "this %s has no skin with a palette", format->title);
    }
    ObWriteRequest request = {
        .document = data->document, .name = data->file.name, .options = data->options};
    const ObImage *image = &data->document->images.at[model->materials.at->images.at[0]];
    data->image = format->paletted(job, &request, model, image);
}

static void do_step(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    if (!format->step) {
        ob_fail(job, OB_BAD_ARGUMENT, "%s has no state machine", format->title);
    }
    data->clip = data->tick.clip;
    clip_of(job, data);
    OB_NEW(job, data->ticks, ob_key_count(job, data->count));
    for (size_t i = 0; i < data->ticks.count; i++) {
        format->step(job, model_of(job, data), data->goal, &data->tick);
        data->ticks.at[i] = data->tick;
    }
}

static void do_player_clips(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, data->format);
    if (format->player_clips) {
        data->player_clips = format->player_clips(job);
    }
}

static void do_surfaces(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, data->format);
    if (format->surfaces) {
        data->surfaces = format->surfaces(job);
    }
}

static void do_engines(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, data->format);
    if (format->engines) {
        data->keywords = format->engines(job, format->name);
    }
}

static void do_key_boxes(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    if (format->key_boxes) {
        data->boxes = format->key_boxes(job, data->document, data->model, data->clip);
    }
}

static void do_sound_names(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    if (format->sound_names) {
        data->sounds = format->sound_names(job, data->document);
    }
}

static void do_slot_names(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    ob_validate_options(job, data->options);
    if (format->slot_names) {
        data->keywords = format->slot_names(job, data->document, data->options);
    }
}

FUNCTION(player_clips, false, RECORDS(player_clips, player_clip), TEXT(format))
FUNCTION(surfaces, false, FIELD(Data, surfaces, FIELD_ATTRIBUTES), TEXT(format))
FUNCTION(engines, false, FIELD(Data, keywords, FIELD_TEXT_PAIRS), TEXT(format))
FUNCTION(key_boxes, false, FIELD(Data, boxes, FIELD_FLOATS, .width = 6), CLIP)
FUNCTION(sound_names, false, RECORDS(sounds, sound), HANDLE(document))
FUNCTION(slot_names, false, FIELD(Data, keywords, FIELD_TEXT_PAIRS), HANDLE(document), OPTIONS)
FUNCTION(stats, false, FIELD(Data, stats, FIELD_ATTRIBUTES), HANDLE(document))
FUNCTION(assemble, false, RECORD(assembled, model), HANDLE(document), INT(model))
FUNCTION(thumbnail, false, RECORD(image, image), CLIP, INT(count))
FUNCTION(check, false, RECORDS(findings, finding), HANDLE(document), OPTIONS)
FUNCTION(make, false, RECORDS(files, file), HANDLE(document), TEXT(what), OPTIONS)
FUNCTION(paletted, false, RECORD(image, image), HANDLE(document), TEXT(file.name), OPTIONS)
FUNCTION(step, false, RECORDS(ticks, tick), HANDLE(document), INT(model), RECORD(tick, tick),
         INT(goal), INT(count))

PyMethodDef game_functions[] = {ENTRY(stats),        ENTRY(assemble),
                                ENTRY(thumbnail),    ENTRY(check),
                                ENTRY(make),         ENTRY(step),
                                ENTRY(player_clips), ENTRY(surfaces),
                                ENTRY(key_boxes),    ENTRY(sound_names),
                                ENTRY(engines),      ENTRY(slot_names),
                                ENTRY(paletted),     {0}};
