#include "model/findings.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

static const char *name_of(const ObModel *model, ObPartIndex culprit) {
    switch (culprit.kind) {
    case OB_OF_NODE:
        return model->nodes.at[culprit.index].name;
    case OB_OF_MESH:
        return model->meshes.at[culprit.index].name;
    case OB_OF_MATERIAL:
        return model->materials.at[culprit.index].name;
    case OB_OF_CLIP:
        return model->clips.at[culprit.index].name;
    default:
        return model->name;
    }
}

void ob_add_finding(ObChecker *checker, ObSeverity severity, const char *code, ObPartIndex culprit,
                    const char *format, ...) {
    char *message = ob_alloc(checker->job, OB_MESSAGE_SIZE, 1);
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(message, OB_MESSAGE_SIZE, format, arguments) >= OB_MESSAGE_SIZE) {
        message[ob_whole_letters(message, OB_MESSAGE_SIZE - 1)] = 0;
    }
    va_end(arguments);
    OB_PUSH(checker->job, checker->findings,
            (ObFinding){severity == OB_ERROR, code, message,
                        (int32_t)(checker->model - checker->document->models.at),
                        ob_part_kind_names[culprit.kind], (int32_t)culprit.index,
                        name_of(checker->model, culprit), severity == OB_HINT, culprit.kind,
                        checker->model->name, format});
}

void ob_warn_of_finding(ObJob *job, const ObFinding *finding, bool is_old) {
    ObWarningFacts facts = {.severity = finding->is_error ? OB_ERROR : OB_WARNING,
                            .culprit = {finding->part_kind, finding->name},
                            .is_old = is_old,
                            .code = finding->code,
                            .wording = finding->wording,
                            .model = finding->model_name,
                            .index = finding->index};
    if (finding->is_error) {
        ob_warn_with(job, facts, "it fails in the game: %s", finding->message);
    } else {
        ob_warn_with(job, facts, "%s", finding->message);
    }
}
