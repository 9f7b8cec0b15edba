/* Cuts what a model shows out of texture pages that it shares with others. */
#pragma once

#include "formats/remaster.h"

/* Packs the used parts of the pages into one image for each way of blending, moves the UVs there,
 * and makes one look of those that are then alike. */
void gltf_cut_pages(ObRemaster *remaster);
