/* Some games know animations by their numbers, so an edit that changes those is worth a warning. */
#pragma once

#include "formats/format.h"

/* Warns once if clips that the model had in its file have other numbers now. New ones at the end
 * move none. `advice` ends the warning. */
void ob_report_moved_clips(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                           const char *advice);
