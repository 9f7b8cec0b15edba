/* The engines add a *fullbright layer* to the lit skin of a replacement. So what glows is in the
 * layer alone, and the skin is black there. */
#pragma once

#include "formats/format.h"

/* Takes the pixels that glow out of the skin, and returns them on black. The result has no pixels
 * if none glows. With `has_fullbrights` the skin's indices are those of Quake's palette. */
ObImage quake_split_glow(ObJob *job, ObImages images, const ObMaterial *material,
                         bool has_fullbrights, ObImage *skin);

/* Adds the layer of the companion at that index. One without pixels only blanks an earlier one. */
void quake_add_layer(ObJob *job, ObCompanions *companions, size_t skin, const ObImage *layer);

/* Does the same for a skin that is a copy of that texture's file. */
void quake_add_copied_layer(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                            size_t skin, const char *texture);
