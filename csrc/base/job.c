#include "base/job.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/text.h"

enum { LISTED_OF_A_KIND = 8, FIRST_CAPACITY = 4 };

const char *const ob_part_kind_names[] = {"model", "node", "mesh", "material", "clip"};

static bool run_guarded(ObJob *job, ObWork *work, void *data) {
    if (setjmp(job->exit)) {
        return false;
    }
    work(job, data);
    return true;
}

bool ob_attempt(ObJob *job, ObWork *work, void *data) {
    jmp_buf outer;
    memcpy(outer, job->exit, sizeof outer);
    size_t allowance = job->file_allowance;
    ObCulprit part = job->current_part;
    bool done = run_guarded(job, work, data);
    job->file_allowance = allowance;
    job->current_part = part;
    memcpy(job->exit, outer, sizeof outer);
    return done;
}

bool ob_job_run(ObJob *job, ObWork *work, void *data) {
    bool done = run_guarded(job, work, data);
    ob_arena_free(&job->scratch);
    return done;
}

/* Messages quote names from files, which must not break a line of output. */
static void write_message(char *message, const char *format, va_list arguments) {
    if (vsnprintf(message, OB_MESSAGE_SIZE, format, arguments) >= OB_MESSAGE_SIZE) {
        message[ob_whole_letters(message, OB_MESSAGE_SIZE - 1)] = 0;
    }
    for (char *letter = message; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == 0x7F) {
            *letter = '?';
        }
    }
}

static _Noreturn void end_with_error(ObJob *job, ObErrorKind kind, ObCulprit culprit) {
    job->error.kind = kind;
    job->error.culprit_kind = culprit.name ? culprit.kind : OB_OF_MODEL;
    (void)snprintf(job->error.culprit_name, OB_MESSAGE_SIZE, "%s",
                   culprit.name ? culprit.name : "");
    longjmp(job->exit, 1);
}

void ob_fail(ObJob *job, ObErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_message(job->error.message, format, arguments);
    va_end(arguments);
    end_with_error(job, kind, job->current_part);
}

void ob_fail_on(ObJob *job, ObErrorKind kind, ObCulprit culprit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_message(job->error.message, format, arguments);
    va_end(arguments);
    end_with_error(job, kind, culprit);
}

void ob_fail_in_file(ObJob *job, const char *file_name) {
    ObError old = job->error;
    ob_fail_on(job, old.kind, (ObCulprit){old.culprit_kind, old.culprit_name}, "%s: %s", file_name,
               old.message);
}

ObCulprit ob_work_on(ObJob *job, ObCulprit part) {
    ObCulprit previous = job->current_part;
    job->current_part = part;
    return previous;
}

/* Returns the place for a new warning, or counts it with an earlier one and returns NULL. */
static ObWarning *place_for(ObJob *job, ObWarningFacts facts, const char *wording) {
    size_t alike = 0;
    size_t last = 0;
    for (size_t i = 0; i < job->warning_count; i++) {
        const ObWarning *each = &job->warnings[i];
        if (each->severity == facts.severity && each->is_old == facts.is_old &&
            strcmp(each->wording, wording) == 0) {
            alike++;
            last = i;
        }
    }
    /* Repeats leave half of the list to the first of each kind, and all leave room for errors. */
    size_t room = alike > 0 ? OB_MAX_WARNINGS / 2 : OB_MAX_WARNINGS;
    room -= facts.severity == OB_ERROR ? 0 : LISTED_OF_A_KIND;
    if (alike < LISTED_OF_A_KIND && job->warning_count < room) {
        return &job->warnings[job->warning_count++];
    }
    job->warnings[alike > 0 ? last : room - 1].unlisted++;
    return NULL;
}

static void add_warning(ObJob *job, ObWarningFacts facts, const char *format, va_list arguments) {
    bool is_finding = facts.wording != NULL;
    const char *wording = is_finding ? facts.wording : format;
    ObWarning *warning = job->quiet ? NULL : place_for(job, facts, wording);
    if (!warning) {
        return;
    }
    bool has_culprit = facts.culprit.name != NULL;
    *warning = (ObWarning){facts.code,
                           wording,
                           .severity = facts.severity,
                           .is_finding = is_finding,
                           .is_old = facts.is_old,
                           .culprit_kind = has_culprit ? facts.culprit.kind : OB_OF_MODEL,
                           .culprit_index = is_finding ? facts.index : -1};
    const char *model = facts.model ? facts.model : job->current_model;
    (void)snprintf(warning->model_name, OB_CULPRIT_SIZE, "%s", model ? model : "");
    (void)snprintf(warning->culprit_name, OB_CULPRIT_SIZE, "%s",
                   has_culprit ? facts.culprit.name : "");
    write_message(warning->text, format, arguments);
}

void ob_warn(ObJob *job, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_warning(job, (ObWarningFacts){OB_WARNING, .culprit = job->current_part, .code = code},
                format, arguments);
    va_end(arguments);
}

void ob_warn_on(ObJob *job, const char *code, ObCulprit culprit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_warning(job, (ObWarningFacts){OB_WARNING, .culprit = culprit, .code = code}, format,
                arguments);
    va_end(arguments);
}

void ob_note(ObJob *job, const char *code, ObCulprit culprit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_warning(job, (ObWarningFacts){OB_NOTE, .culprit = culprit, .code = code}, format,
                arguments);
    va_end(arguments);
}

void ob_warn_with(ObJob *job, ObWarningFacts facts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_warning(job, facts, format, arguments);
    va_end(arguments);
}

static void rewrite(char *message, const char *format, ...) OB_PRINTF(2);
static void rewrite(char *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_message(message, format, arguments);
    va_end(arguments);
}

void ob_name_source(ObWarning *warning, const char *file_name) {
    ObWarning old = *warning;
    rewrite(warning->text, "%s: %s", file_name, old.text);
}

void ob_allow_for_files(ObJob *job, size_t file_bytes) {
    const size_t always_allowed = (size_t)256 << 20;
    size_t allowance = always_allowed + 256 * OB_MIN(file_bytes, OB_MAX_MEMORY_BYTES / 256);
    allowance += job->result.total + job->scratch.total;
    job->file_allowance = allowance < OB_MAX_MEMORY_BYTES ? allowance : 0;
}

void ob_require_room(ObJob *job, size_t count, size_t size) {
    size_t limit = job->file_allowance > 0 ? job->file_allowance : OB_MAX_MEMORY_BYTES;
    size_t room = limit - OB_MIN(job->result.total + job->scratch.total, limit);
    if (size > 0 && count > room / size) {
        ob_fail(job, OB_OVER_LIMIT, "this needs more than the limit of %s",
                job->file_allowance > 0 ? "memory for a file of its size: 256 MiB, and 256 times "
                                          "that size"
                                        : "2 GiB of memory a document");
    }
}

static void *take(ObJob *job, ObArena *arena, size_t count, size_t size) {
    ob_require_room(job, count, size);
    bool refused = ++job->allocations == job->failing_allocation;
    void *memory = refused ? NULL : ob_arena_take(arena, count * size);
    if (!memory) {
        ob_fail_on(job, OB_OUT_OF_MEMORY, (ObCulprit){0}, "out of memory");
    }
    return memory;
}

void *ob_alloc(ObJob *job, size_t count, size_t size) {
    return take(job, &job->result, count, size);
}

void *ob_scratch(ObJob *job, size_t count, size_t size) {
    return take(job, &job->scratch, count, size);
}

void *ob_clone(ObJob *job, const void *items, size_t count, size_t size) {
    void *copy = ob_alloc(job, count, size);
    ob_copy_bytes(copy, items, count * size);
    return copy;
}

ObJobMark ob_mark(const ObJob *job) {
    return (ObJobMark){job->result, job->scratch};
}

void ob_rewind(ObJob *job, ObJobMark mark) {
    ob_arena_rewind(&job->result, mark.result);
    ob_arena_rewind(&job->scratch, mark.scratch);
}

int32_t *ob_scratch_indices(ObJob *job, size_t count) {
    return memset(ob_scratch(job, count, sizeof(int32_t)), 0xFF, count * sizeof(int32_t));
}

/* The capacity is not stored: it is the count rounded up to a power of two. */
void *ob_grow(ObJob *job, void *items, size_t count, size_t size) {
    bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full) {
        return items;
    }
    void *larger = ob_alloc(job, OB_MAX(2 * count, (size_t)FIRST_CAPACITY), size);
    ob_copy_bytes(larger, items, count * size);
    return larger;
}

void *ob_clone_with_room(ObJob *job, const void *items, size_t count, size_t size) {
    void *copy = ob_alloc(job, count + 1, size);
    ob_copy_bytes(copy, items, count * size);
    return copy;
}

ObBytes ob_host_encoded(ObJob *job, ObEncoder *encoder, const void *content) {
    ObBytes bytes = encoder ? encoder(&job->result, content) : (ObBytes){0};
    if (!bytes.at) {
        ob_fail(job, OB_OUT_OF_MEMORY, "out of memory");
    }
    return bytes;
}
