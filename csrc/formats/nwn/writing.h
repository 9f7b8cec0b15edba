/* Writes a model's files: the model in either encoding, its walkmeshes and its textures. */
#pragma once

#include "formats/format.h"

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);

/* Returns the names of the TXI and MTR files of the document's textures. */
ObTexts nwn_needs_to_print(ObJob *job, const ObDocument *document, const char *target);

/* Returns those names, and also the supermodel's and those of the materials' MTR files. */
ObTexts nwn_needs_to_compile(ObJob *job, const ObDocument *document, const char *target);

/* Returns the textures of the document's meshes, emitters and lens flares. */
ObTexts nwn_texture_names(ObJob *job, const ObDocument *document);
