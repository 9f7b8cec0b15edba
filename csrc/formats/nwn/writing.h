/* A model's files: itself in either encoding, its walkmeshes and its textures. */
#pragma once

#include "formats/format.h"

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);

/* Its textures' TXI and MTR files. */
ObTexts nwn_needs_to_print(ObJob *job, const ObDocument *document, const char *target);

/* Those, its supermodel, and its materials' MTR files. */
ObTexts nwn_needs_to_compile(ObJob *job, const ObDocument *document, const char *target);

/* The textures of its meshes, emitters and lens flares. */
ObTexts nwn_texture_names(ObJob *job, const ObDocument *document);
