#include "formats/checking.h"

#include "formats/formats.h"

ObFindings ob_findings_of(ObJob *job, const ObDocument *document, ObAttributes options) {
    const ObFormat *format = ob_format_named(job, document->format);
    ObChecker checker = {job, document, document->models.at, {0}, options};
    for (; format->check && checker.model < document->models.at + document->models.count;
         checker.model++) {
        if (!checker.model->is_companion) {
            format->check(&checker);
        }
    }
    return checker.findings;
}

typedef struct {
    ObFiles files;
    const ObDocument *document;
} Reading;

static void read_back(ObJob *job, void *data) {
    Reading *reading = data;
    reading->document = ob_read(job, reading->files.at[0], reading->files);
}

/* The reader's own warnings would only repeat the writer's. */
static const ObDocument *written_document(ObJob *job, const ObWriteRequest *request,
                                          ObFiles files) {
    Reading reading = {{0}, NULL};
    for (size_t i = files.count; i-- > 0;) {
        OB_PUSH(job, reading.files, files.at[i]);
    }
    for (size_t i = 0; i < request->companions.count; i++) {
        OB_PUSH(job, reading.files, request->companions.at[i]);
    }
    job->quiet = true;
    bool done = ob_attempt(job, read_back, &reading);
    job->quiet = false;
    if (!done) {
        ob_warn(job, "it can't be read again, and so was not checked: %s", job->error.message);
    }
    return reading.document;
}

static bool is_among(ObFindings findings, const ObFinding *finding) {
    for (size_t i = 0; i < findings.count; i++) {
        if (findings.at[i].code == finding->code &&
            strcmp(findings.at[i].message, finding->message) == 0) {
            return true;
        }
    }
    return false;
}

void ob_check_written(ObJob *job, const ObWriteRequest *request, ObFiles files) {
    const ObDocument *document = written_document(job, request, files);
    ObFindings now = document ? ob_findings_of(job, document, request->options) : (ObFindings){0};
    ObFindings before = request->base && now.count > 0
                            ? ob_findings_of(job, request->base, request->options)
                            : (ObFindings){0};
    size_t old = 0;
    for (const ObFinding *finding = now.at; finding < now.at + now.count; finding++) {
        if (!finding->is_error && is_among(before, finding)) {
            old++;
        } else {
            ob_warn_of_finding(job, finding);
        }
    }
    if (old > 0) {
        ob_warn(job, "the checks have %zu more warning%s, which the file had before too", old,
                old > 1 ? "s" : "");
    }
}
