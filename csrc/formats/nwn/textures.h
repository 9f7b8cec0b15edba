/* Names and writes a model's textures, with their MTR and TXI files. */
#pragma once

#include "formats/nwn/syntax.h"

/* Returns the names of the TXI and MTR files of the document's textures. */
ObTexts nwn_needs_to_print(ObJob *job, const ObDocument *document, const char *target);

/* Returns those names, and also the supermodel's and those of the materials' MTR files. */
ObTexts nwn_needs_to_compile(ObJob *job, const ObDocument *document, const char *target);

/* Returns the textures of the document's meshes, emitters and lens flares. */
ObTexts nwn_texture_names(ObJob *job, const ObDocument *document);

/* Gives a texture's name to each image that a new material shows on a face. */
void nwn_name_textures(ObJob *job, ObImages *images, ObModel *model);

/* Writes or copies the material's image. Under a new name it takes its TXI and MTR files along. */
void nwn_add_texture(ObJob *job, const ObWriteRequest *request, ObMaterial *material,
                     ObCompanions *companions);

/* Gives a mesh the hint that calls for tangents, if that stands in its MTR file. */
void nwn_take_render_hint(ObJob *job, NwnBlock *node, ObFiles companions);
