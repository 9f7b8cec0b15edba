/* Writes or copies the images of an MD3's skins, with their fullbright layers. */
#pragma once

#include "formats/quake/md3_skins.h"

/* Returns whether the part is written for Quake III, by the chosen engine or by its place. */
bool md3_is_for_quake3(ObJob *job, const ObWriteRequest *request, const Md3Part *part);

/* Fills in the look's `textures`, unless it has them. With `is_alone` it is the model's only one.
 */
void md3_write_textures(ObJob *job, const ObWriteRequest *request, const Md3Part *part,
                        bool is_alone, Md3Look *look, ObCompanions *companions);
