/* A .wad's face shows a sample: a rectangle of a texture page, or a corner half of one. */
#pragma once

#include "formats/tomb/wad.h"

WadPages *wad_begin_pages(ObJob *job, const TombWad *wad);

/* Finds or makes the face's sample, and returns its word. It may rotate the face's corners so that
 * the face starts at another vertex. */
uint16_t wad_texture_word(WadPages *pages, TombFace *face, const char *mesh, size_t index);

/* Packs new samples into new pages, and gives both sections. */
void wad_finish_pages(WadPages *pages, ObBytes *sections);
