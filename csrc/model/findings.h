/* Collects what a game would get wrong in a model that its format can hold. */
#pragma once

#include "model/document.h"

typedef struct {
    bool is_error; /* The game fails, rather than showing something odd. */
    const char *code;
    const char *message; /* This says what would happen in the game, and how to fix it. */
    int32_t model;
    const char *kind; /* The culprit is a "model", "node", "mesh", "material" or "clip". */
    int32_t index;
    const char *name;
    bool is_hint;
    ObPartKind part_kind;
    const char *model_name;
    const char *wording; /* This is the format string of its message. */
} ObFinding;

typedef OB_ARRAY(ObFinding) ObFindings;

typedef struct {
    ObJob *job;
    const ObDocument *document;
    const ObModel *model; /* This is the model being checked. */
    ObFindings findings;
    ObAttributes options; /* These are a writer's, such as the engine that is aimed at. */
} ObChecker;

typedef struct {
    ObPartKind kind;
    size_t index;
} ObPartIndex;

#define OB_WHOLE_MODEL ((ObPartIndex){OB_OF_MODEL, 0})

/* Adds a finding about the checker's model. The message says what would happen in the game, and
 * after a semicolon how to fix it. */
void ob_add_finding(ObChecker *checker, ObSeverity severity, const char *code, ObPartIndex culprit,
                    const char *format, ...) OB_PRINTF(5);

/* Repeats a finding among the job's warnings. With `is_old` the file had it before its edits. */
void ob_warn_of_finding(ObJob *job, const ObFinding *finding, bool is_old);
