/* Readies a model's statements for the compiler, with what other files say of it. */
#pragma once

#include "formats/nwn/from_document.h"

/* Returns the file of the creature that a body part is compiled against, or NULL for any other. */
const char *nwn_creature_to_bind(ObJob *job, const ObModel *model, const char *target);

/* Numbers the file's parts against its supermodel, and returns it compiled. */
ObBytes nwn_compile_model(ObJob *job, const ObWriteRequest *request, const NwnExporter *exporter,
                          NwnFile *file);
