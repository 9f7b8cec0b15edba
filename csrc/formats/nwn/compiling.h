/* Readies a model's statements for the compiler, with what other files say of it. */
#pragma once

#include "formats/nwn/from_document.h"

/* Returns the names of all the files that compiling reads. A body part needs its creature too. */
ObTexts nwn_needs_to_bind(ObJob *job, const ObDocument *document, const char *target);

/* Numbers the file's parts against its supermodel, and returns it compiled. */
ObBytes nwn_compile_model(ObJob *job, const ObWriteRequest *request, const NwnExporter *exporter,
                          NwnFile *file);
