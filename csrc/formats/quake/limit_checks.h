/* Holds a model against the limits in the table of engines. */
#pragma once

#include "formats/quake/engines.h"

/* Adds a finding for each limit that the model passes. Its clips must be runs of frames, and
 * `file_bytes` is 0 if that is not known. */
void quake_check_limits(ObChecker *checker, const ObModel *model, bool is_md2, int32_t file_bytes);
