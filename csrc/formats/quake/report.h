/* Warnings that both writers give. */
#pragma once

#include "model/attributes.h"

enum { OB_ENGINES = 3 };

typedef struct {
    const char *what;
    int64_t count;
    int32_t most[OB_ENGINES]; /* 0 where an engine has no limit */
} ObEngineLimit;

/* Warns of each limit that is passed, naming the engines. */
void ob_quake_check_engines(ObJob *job, const char *const *engines, const ObEngineLimit *limits,
                            size_t count);

/* Warns if the model has the other format's trailing data. */
void ob_quake_report_trailer(ObJob *job, ObAttributes attributes, const char *name);
