/* Tells archives, whose members a reader must not take for the file itself. */
#pragma once

#include "base/arrays.h"

/* Returns what kind of archive the file is, with its article, or NULL if it is none. */
const char *ob_archive_kind(ObBytes bytes);
