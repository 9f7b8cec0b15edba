/* A model's files: itself in either encoding, its walkmeshes and its textures. */
#pragma once

#include "formats/format.h"

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObFiles *companions);
ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObFiles *companions);

/* Its supermodel, and its materials' MTR files. */
ObTexts nwn_needs_to_compile(ObJob *job, const ObDocument *document);
