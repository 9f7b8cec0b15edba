/* Runs a game's checks. */
#pragma once

#include "formats/format.h"

ObFindings ob_findings_of(ObJob *job, const ObDocument *document, ObAttributes options);

/* Reads what was written, which is the last of `files`, and warns of its findings. Those that are
 * no errors and that the base had too are only counted. A hint is given only if it is new, and
 * the artist has said what kind of model this is. */
void ob_check_written(ObJob *job, const ObWriteRequest *request, ObFiles files);
