/* Writes or copies the images of an MD3's skins, with their fullbright layers. */
#pragma once

#include "formats/quake/md3_skins.h"

/* Fills in the look's `textures`, unless it has them. With `is_alone` it is the model's only one.
 */
void md3_write_textures(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                        bool is_alone, Md3Look *look, ObCompanions *companions);
