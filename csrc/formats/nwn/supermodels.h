/* Reads the chain of models whose clips a model inherits. */
#pragma once

#include "formats/nwn/to_document.h"

typedef OB_ARRAY(NwnFile) NwnFiles;

/* Reads a file of either encoding into statements. */
NwnFile nwn_read_file(ObJob *job, ObBytes bytes);

/* Reads a companion. If it is damaged that is a warning, and the result has no model. */
NwnFile nwn_read_companion(ObJob *job, const ObFile *file);

/* Reads a model's supermodels, nearest first, each with its part numbers. A missing link or a cycle
 * is a warning. */
NwnFiles nwn_read_chain(ObJob *job, const char *model, const char *supermodel, ObFiles companions);

/* Adds the clips that no nearer model has. The file's nodes must have their part numbers. */
void nwn_inherit_clips(NwnBuilder *builder, NwnFiles chain);
