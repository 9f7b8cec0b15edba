/* A job is one call into the library, with its memory, its warnings and its error.
 *
 * ob_fail jumps straight back to ob_job_run. All memory belongs to the job's arenas, so nothing
 * leaks, and no caller has a result to check. */
#pragma once

#include <setjmp.h>

#include "base/arena.h"
#include "base/arrays.h"

#define OB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { OB_MESSAGE_SIZE = 400, OB_CULPRIT_SIZE = 128, OB_MAX_WARNINGS = 128 };

/* Each kind is a subclass of oldbones.Error in Python. */
typedef enum {
    OB_BAD_ARGUMENT,   /* The caller asked for something that makes no sense. */
    OB_UNKNOWN_FORMAT, /* The file is of a kind or version that we don't read. */
    OB_DAMAGED,        /* The data breaks the rules of its own format. */
    OB_OVER_LIMIT,     /* The data passes one of our own limits, which guard memory and time. */
    OB_CANT_HOLD,      /* The target format has no way to store the model. */
    OB_OUT_OF_MEMORY,
} ObErrorKind;

typedef enum { OB_OF_MODEL, OB_OF_NODE, OB_OF_MESH, OB_OF_MATERIAL, OB_OF_CLIP } ObPartKind;

extern const char *const ob_part_kind_names[OB_OF_CLIP + 1];

/* A culprit is the part that an error or a warning is about. All zeros blames no part in
 * particular. */
typedef struct {
    ObPartKind kind;
    const char *name;
} ObCulprit;

#define OB_CULPRIT(kind, name) ((ObCulprit){OB_OF_##kind, name})
#define OB_NO_CULPRIT ((ObCulprit){0})

/* An error holds copies of its text, so it outlasts the job's memory. */
typedef struct {
    ObErrorKind kind;
    char message[OB_MESSAGE_SIZE];
    ObPartKind culprit_kind; /* It is OB_OF_MODEL if the error has no culprit. */
    char culprit_name[OB_MESSAGE_SIZE];
} ObError;

/* An error is what the game refuses or crashes on. A warning is what it plays wrongly, or what is
 * lost. A hint is a warning about what may well be meant, such as a part that a model of its kind
 * usually has. A note only says what was done, and asks for nothing. */
typedef enum { OB_NOTE, OB_HINT, OB_WARNING, OB_ERROR } ObSeverity;

typedef struct {
    const char *code;
    const char *wording; /* Like warnings share this format string. */
    size_t unlisted;     /* These are later warnings like this one, which are only counted. */
    char text[OB_MESSAGE_SIZE];
    ObSeverity severity;
    bool is_finding;
    bool is_old; /* The file had this before it was edited. */
    ObPartKind culprit_kind;
    int32_t culprit_index; /* Only a finding has one. */
    char culprit_name[OB_CULPRIT_SIZE];
    char model_name[OB_CULPRIT_SIZE]; /* It is empty if the model is not known. */
} ObWarning;

/* This is the host's zlib. It inflates to at most `most` bytes, or deflates if that is 0. The
 * result is at NULL if it fails. */
typedef ObBytes ObZlib(ObArena *arena, ObBytes bytes, size_t most);

/* This is the host's way to make a file of an ObJson or an ObImage. The result is at NULL if it
 * fails. */
typedef ObBytes ObEncoder(ObArena *arena, const void *content);

/* A job of all zeros is ready to run. */
typedef struct {
    ObArena result;  /* What the job returns lives here. */
    ObArena scratch; /* This is freed when the job ends. */
    ObZlib *zlib;
    ObEncoder *json, *png;
    /* This limits memory while reading files that are too small to need the whole limit. */
    size_t file_allowance;
    size_t allocations;
    size_t failing_allocation; /* Tests make the allocation of this number fail, counted from 1. */
    ObWarning warnings[OB_MAX_WARNINGS];
    size_t warning_count;
    bool quiet;                /* Warnings are dropped. */
    bool skims;                /* A reader gives all vertex frames the first one's vertices. */
    ObCulprit current_part;    /* ob_work_on sets this. */
    const char *current_model; /* A writer of many models names the one that it is at. */
    ObError error;
    jmp_buf exit;
} ObJob;

typedef void ObWork(ObJob *job, void *data);

/* Runs a job, and returns false if the work failed. `error` then says why. The caller frees
 * `result` either way. */
bool ob_job_run(ObJob *job, ObWork *work, void *data);

/* Runs work within a job. If it fails the job goes on, with the reason in `error`. */
bool ob_attempt(ObJob *job, ObWork *work, void *data);

/* Ends the job with an error. Its culprit is the part that ob_work_on last named, if any. */
_Noreturn void ob_fail(ObJob *job, ObErrorKind kind, const char *format, ...) OB_PRINTF(3);

/* Ends the job with an error that is about the given part. */
_Noreturn void ob_fail_on(ObJob *job, ObErrorKind kind, ObCulprit culprit, const char *format, ...)
    OB_PRINTF(4);

/* Ends the job with the error of a failed ob_attempt, and puts a file's name before its message. */
_Noreturn void ob_fail_in_file(ObJob *job, const char *file_name);

/* Makes a part the culprit of any ob_fail from here on, so that low-level encoders need not know
 * what they encode. It returns the previous part, which the caller restores when it is done. */
ObCulprit ob_work_on(ObJob *job, ObCulprit part);

/* Adds a warning. After the first few with one format string, further ones are only counted. Its
 * culprit is the part that ob_work_on last named, if any.
 *
 * Scripts know it by its code, which docs/warnings.md lists. So a code stays when the text changes,
 * and one thing has one code in every format. */
void ob_warn(ObJob *job, const char *code, const char *format, ...) OB_PRINTF(3);

/* Adds a warning that is about the given part. */
void ob_warn_on(ObJob *job, const char *code, ObCulprit culprit, const char *format, ...)
    OB_PRINTF(4);

/* Adds a warning that only informs, such as of what every conversion of this kind does. */
void ob_note(ObJob *job, const char *code, ObCulprit culprit, const char *format, ...) OB_PRINTF(4);

/* This is what is known of a warning besides its text. */
typedef struct {
    ObSeverity severity;
    ObCulprit culprit;
    bool is_old;
    const char *code;
    /* Only a finding has these. Its wording is the format string that its message was made of. */
    const char *wording, *model;
    int32_t index;
} ObWarningFacts;

void ob_warn_with(ObJob *job, ObWarningFacts facts, const char *format, ...) OB_PRINTF(3);

/* Says that a warning is about another file than the job's own. */
void ob_name_source(ObWarning *warning, const char *file_name);

/* Limits the job's memory by the size of the files that it reads. Otherwise counts and offsets
 * could make a few bytes stand for gigabytes. */
void ob_allow_for_files(ObJob *job, size_t file_bytes);

/* Fails unless so many items are within the job's limit, so that no work is done in vain. */
void ob_require_room(ObJob *job, size_t count, size_t size);

/* These return zeroed memory from the result and from scratch. They never return NULL. */
void *ob_alloc(ObJob *job, size_t count, size_t size) __attribute__((returns_nonnull));
void *ob_scratch(ObJob *job, size_t count, size_t size) __attribute__((returns_nonnull));
void *ob_clone(ObJob *job, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Returns what one of the job's encoders makes of the content. */
ObBytes ob_host_encoded(ObJob *job, ObEncoder *encoder, const void *content);

/* Rewinding frees all that the job took since the mark. */
typedef struct {
    ObArena result, scratch;
} ObJobMark;

ObJobMark ob_mark(const ObJob *job);
void ob_rewind(ObJob *job, ObJobMark mark);

/* Returns `count` indices in scratch memory, all of them OB_NONE. */
int32_t *ob_scratch_indices(ObJob *job, size_t count);

/* Gives an OB_ARRAY `length` zeroed items. */
#define OB_NEW(job, array, length)                                                                 \
    ((array).count = (length), (array).at = ob_alloc(job, (array).count, sizeof *(array).at))

/* Gives an OB_ARRAY its own copy of its items, so that it may be changed. */
#define OB_UNSHARE(job, array)                                                                     \
    ((array).at = ob_clone(job, (array).at, (array).count, sizeof *(array).at))

void *ob_grow(ObJob *job, void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends to an OB_ARRAY that began empty and has only grown this way. */
#define OB_PUSH(job, array, ...)                                                                   \
    ((array).at = ob_grow(job, (void *)(array).at, (array).count, sizeof *(array).at),             \
     (array).at[(array).count] = (__VA_ARGS__), (array).count++)

/* Returns a copy of the items with room for one more. */
void *ob_clone_with_room(ObJob *job, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Appends to any OB_ARRAY, which it copies each time. */
#define OB_APPEND(job, array, ...)                                                                 \
    ((array).at = ob_clone_with_room(job, (array).at, (array).count, sizeof *(array).at),          \
     (array).at[(array).count] = (__VA_ARGS__), (array).count++)
