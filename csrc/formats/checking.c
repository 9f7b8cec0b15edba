#include "formats/checking.h"

#include "base/text.h"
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

/* The reader's own warnings would only repeat the writer's, and no check looks at a later frame's
 * vertices. */
static const ObDocument *written_document(ObJob *job, const ObWriteRequest *request,
                                          ObFiles files) {
    Reading reading = {{0}, NULL};
    for (size_t i = files.count; i-- > 0;) {
        OB_PUSH(job, reading.files, files.at[i]);
    }
    for (size_t i = 0; i < request->companions.count; i++) {
        OB_PUSH(job, reading.files, request->companions.at[i]);
    }
    job->quiet = job->skims = true;
    bool done = ob_attempt(job, read_back, &reading);
    job->quiet = job->skims = false;
    if (!done) {
        ob_warn(job, "not-checked", "it can't be read again, and so was not checked: %s",
                job->error.message);
    }
    return reading.document;
}

/* A clip that is known by its number has another name once one before it is gone. */
static bool is_alike_but_for_clip(const ObFinding *a, const ObFinding *b) {
    const char *in_a = strstr(a->message, a->name);
    const char *in_b = strstr(b->message, b->name);
    return a->part_kind == OB_OF_CLIP && in_a && in_b && in_a - a->message == in_b - b->message &&
           strcmp(a->model_name, b->model_name) == 0 &&
           strncmp(a->message, b->message, (size_t)(in_a - a->message)) == 0 &&
           strcmp(in_a + strlen(a->name), in_b + strlen(b->name)) == 0;
}

/* Returns for each finding whether it is one of those from before. */
static const bool *mark_old(ObJob *job, ObFindings now, ObFindings before) {
    bool *is_old = ob_scratch(job, now.count, sizeof *is_old);
    bool *is_taken = ob_scratch(job, before.count, sizeof *is_taken);
    for (size_t i = 0; i < now.count; i++) {
        for (size_t k = 0; k < before.count; k++) {
            if (now.at[i].code == before.at[k].code &&
                strcmp(now.at[i].message, before.at[k].message) == 0) {
                is_old[i] = is_taken[k] = true;
            }
        }
    }
    for (size_t i = 0; i < now.count; i++) {
        for (size_t k = 0; !is_old[i] && k < before.count; k++) {
            if (!is_taken[k] && now.at[i].code == before.at[k].code &&
                is_alike_but_for_clip(&now.at[i], &before.at[k])) {
                is_old[i] = is_taken[k] = true;
            }
        }
    }
    return is_old;
}

/* Returns the findings of the file that the models came from, and of one that they went into. */
static ObFindings earlier_findings(ObJob *job, const ObWriteRequest *request) {
    ObFindings found =
        request->base ? ob_findings_of(job, request->base, request->options) : (ObFindings){0};
    const ObFile *into =
        ob_find_file(request->companions, ob_get_text(request->options, OB_OPT_INTO, ""));
    if (into) {
        job->quiet = true;
        ObFindings further =
            ob_findings_of(job, ob_read(job, *into, request->companions), request->options);
        job->quiet = false;
        for (size_t i = 0; i < further.count; i++) {
            OB_PUSH(job, found, further.at[i]);
        }
    }
    return found;
}

/* Two models of one file may have clips or meshes of one name. */
static void warn_with_model(ObJob *job, const ObDocument *document, ObFinding finding,
                            bool is_old) {
    const char *name = document->models.at[finding.model].name;
    if (ob_format_named(job, document->format)->holds_many && document->models.count > 1 &&
        !strstr(finding.message, name)) {
        finding.message = ob_print(job, "in %s, %s", name, finding.message);
    }
    ob_warn_of_finding(job, &finding, is_old);
}

void ob_check_written(ObJob *job, const ObWriteRequest *request, ObFiles files) {
    const ObDocument *document = written_document(job, request, files);
    ObFindings now = document ? ob_findings_of(job, document, request->options) : (ObFindings){0};
    ObFindings before = now.count > 0 ? earlier_findings(job, request) : (ObFindings){0};
    bool has_kind = *ob_get_text(request->options, OB_OPT_MADE_AS, "");
    const bool *were_there = mark_old(job, now, before);
    size_t old = 0;
    for (const ObFinding *finding = now.at; finding < now.at + now.count; finding++) {
        bool is_old = were_there[finding - now.at];
        if (is_old && !finding->is_error) {
            old += !finding->is_hint;
        } else if (!finding->is_hint || has_kind) {
            warn_with_model(job, document, *finding, is_old);
        }
    }
    if (old > 0) {
        ob_warn_with(
            job, (ObWarningFacts){OB_NOTE, .is_old = true, .code = "old-findings"},
            "the checks have %zu more warning%s, which the file had before too; a check lists them",
            old, old > 1 ? "s" : "");
    }
}
