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

typedef struct {
    ObBytes value;
    size_t line; /* This is 0 if no line has the key. */
} CalSetting;

/* Returns the last line that has the key. */
CalSetting cal_setting(ObJob *job, ObBytes file, const char *key);

/* Returns the old file with these entries in place of its own. */
ObBytes cal_write_config(ObJob *job, ObBytes file, CalEntries entries);
