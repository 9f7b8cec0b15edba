/* Reads and writes the .cfg that lists a character's parts. */
#pragma once

#include "formats/cal3d/records.h"

typedef struct {
    CalKind kind;
    bool is_target;
    const char *folder; /* This comes from a `path` line. */
    const char *file;
    size_t line;
} CalEntry;

typedef OB_ARRAY(CalEntry) CalEntries;

bool cal_is_config(ObBytes file);
CalEntries cal_entries(ObJob *job, ObBytes file);
double cal_scale(ObJob *job, ObBytes file);

/* Returns the old file, which may be empty, with these entries in place of its own. */
ObBytes cal_write_config(ObJob *job, ObBytes file, CalEntries entries);
