/* Writes a model's files: the model in either encoding, its walkmeshes and its textures. */
#pragma once

#include "formats/format.h"

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
/* Returns the names of the supermodel, a body part's creature, a .wok beside the target, and the
 * materials' files. */
ObTexts nwn_needs_to_write(ObJob *job, const ObDocument *document, const char *target);
