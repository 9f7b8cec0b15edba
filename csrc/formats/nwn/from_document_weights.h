/* Makes a skin's list of weights from a document. */
#pragma once

#include "formats/nwn/from_document.h"

/* Gives the block new weights. `mesh` has the file's vertices. */
void nwn_weights_from_document(const NwnExporter *exporter, NwnBlock *block, const ObMesh *mesh);
