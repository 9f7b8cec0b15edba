/* Finds and names an MD5's images, in the three ways that programs do.
 *
 * Quake numbers them after the shader, as progs/SHADER_SKIN_PICTURE. Quake II ignores the shader,
 * and takes the MD2's skins from a folder md5. Elsewhere the shader is an image's path. In the
 * first two ways each picture is a material, which has the shader as an attribute. */
#pragma once

#include "formats/quake/md5/animations.h"

/* Adds the names that ask for the numbered skins of a mesh's shaders. */
void md5_ask_for_skins(ObJob *job, ObBytes file, ObTexts *names);

/* Gives the document's model its materials, and returns the one of each mesh. */
const int32_t *md5_read_skins(ObJob *job, const Md5MeshFile *file, ObFiles companions,
                              ObDocument *document);

/* Returns for each material whether a face shows it. */
const bool *md5_shown_materials(ObJob *job, const ObModel *model);

/* Adds the images' files, and returns each material's shader. One more follows for faces that have
 * no material. */
ObTexts md5_write_skins(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
