/* Declares Neverwinter Nights' MDL, as text or compiled, with its walkmeshes. */
#pragma once

#include "formats/format.h"

extern const ObFormat ob_nwn_ascii_format;
extern const ObFormat ob_nwn_binary_format;

/* Returns a walkmesh file's extension in lower case, or NULL if the file is no walkmesh. */
const char *nwn_walkmesh_extension(const char *name);

/* Returns the model as it was read, or NULL if the request has no base of this game with it. */
const ObModel *nwn_base_model(const ObWriteRequest *request, const ObModel *model);

/* Returns the nodes and meshes of a file that only guides the writer, or none if it is damaged. */
ObModel nwn_companion_model(ObJob *job, const ObFile *file);
