/* Readies a model's statements for text, of which the game makes its own tree and numbers. */
#pragma once

#include "formats/nwn/from_document.h"

/* Changes the model so that the game will read its text as the same model, or says why not. */
void nwn_ready_for_text(const NwnExporter *exporter, NwnBlock *model);
