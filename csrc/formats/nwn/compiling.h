/* Readies a model's statements for the compiler, with what other files say of it. */
#pragma once

#include "formats/nwn/from_document.h"

/* Numbers the file's parts against its supermodel, and returns it compiled. */
ObBytes nwn_compile_model(ObJob *job, const ObWriteRequest *request, const NwnExporter *exporter,
                          NwnFile *file);
