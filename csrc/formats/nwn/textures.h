/* Tells which textures a model names, and writes them with their MTR and TXI files.
 *
 * A material is one texture. Besides those that faces show there are the maps, which say by
 * `map_of` whose they are, and the textures of emitters and lens flares. */
#pragma once

#include "formats/nwn/syntax.h"

/* Returns the names of the TXI and MTR files of the document's materials. */
ObTexts nwn_material_files(ObJob *job, const ObDocument *document);

/* Returns the textures of the document's meshes, emitters and lens flares. */
ObTexts nwn_texture_names(ObJob *job, const ObDocument *document);

/* Gives each new material one image or a diffuse colour, and ties those that are `is_for_node` to
 * their nodes. That attribute is an index, so this must come before the nodes are put in order. */
void nwn_fit_materials(ObJob *job, ObModel *model);

/* Adds the files of the model's textures, and gives the model their final names. */
void nwn_add_textures(ObJob *job, const ObWriteRequest *request, ObModel *model,
                      ObCompanions *companions);

/* Gives a mesh the hint that calls for tangents, if that stands in its MTR file. */
void nwn_take_render_hint(ObJob *job, NwnBlock *node, ObFiles companions);
