/* The functions of _core that ask a document's game. _core.pyi documents them. */
#include "anim/clock.h"
#include "formats/checking.h"
#include "python/functions.h"

static void do_facts(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    data->options = format->facts ? format->facts(job, data->document) : (ObAttributes){0};
}

/* Without nodes or clips, and with no meshes if it is shown as it is. */
static void do_shown(ObJob *job, Data *data) {
    const ObModel *model = model_of(job, data);
    const ObFormat *format = ob_format_named(job, data->document->format);
    ObModel shown = format->shown ? format->shown(job, data->document, model) : *model;
    if (shown.meshes.at != model->meshes.at) {
        data->shown = (ObModel){.meshes = shown.meshes, .materials = shown.materials};
    }
}

static void do_check(ObJob *job, Data *data) {
    data->findings = ob_findings_of(job, document_of(job, data));
}

static void do_make(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    data->files = format->make ? format->make(job, data->document, data->operation, data->options)
                               : (ObFiles){0};
    if (data->files.count == 0) {
        ob_fail(job, "%s has no %s", format->title, data->operation);
    }
}

static void do_step(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, document_of(job, data)->format);
    if (!format->step) {
        ob_fail(job, "%s has no state machine", format->title);
    }
    data->clip = data->tick.clip;
    clip_of(job, data);
    OB_NEW(job, data->ticks, ob_key_count(job, data->count));
    for (size_t i = 0; i < data->ticks.count; i++) {
        format->step(job, model_of(job, data), data->goal, &data->tick);
        data->ticks.at[i] = data->tick;
    }
}

FUNCTION(facts, false, OPTIONS, HANDLE(document))
FUNCTION(shown, false, RECORD(shown, model), HANDLE(document), INT(model))
FUNCTION(check, false, RECORDS(findings, finding), HANDLE(document))
FUNCTION(make, false, RECORDS(files, file), HANDLE(document), TEXT(operation), OPTIONS)
FUNCTION(step, false, RECORDS(ticks, tick), HANDLE(document), INT(model), RECORD(tick, tick),
         INT(goal), INT(count))

PyMethodDef game_functions[] = {ENTRY(facts), ENTRY(shown), ENTRY(check),
                                ENTRY(make),  ENTRY(step),  {0}};
