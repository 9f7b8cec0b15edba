/* Reads and writes a .gfx, which is a bank of sprites. In a model all sprites are one image, the
 * sheet of its first material. The attribute `cells` has each sprite's x, y, width and height
 * there, and `sprite_flags` its user bits. */
#pragma once

#include "formats/format.h"
#include "formats/picotron/pod.h"

enum { PICO_BANK_SPRITES = 256, PICO_MOST_BANKS = 256 };

bool pico_is_bank(ObJob *job, const Pod *root);

/* Adds the sprites of the banks with these roots to the document. Bank n starts at sprite 256 n,
 * and any but the last may be NULL. `palette` is the root of a .pal, or NULL for Picotron's own
 * colours. */
void pico_read_banks(ObJob *job, PodList roots, const Pod *palette, ObDocument *document);

/* Returns how many sprites each of the model's banks has. */
ObInts pico_bank_sizes(ObJob *job, const ObModel *model);

/* Returns a mesh that shows the whole sheet, with a face for each sprite. */
ObMesh pico_bank_mesh(ObJob *job, const ObModel *model, const ObImage *sheet);

/* Returns the image that holds all the sprites, or NULL if the model has none. */
const ObImage *pico_sheet(const ObDocument *document);

/* Returns `old` with the sprites of one of the document's banks. `base` is the document that it was
 * read into, or NULL. */
const Pod *pico_with_sprites(ObJob *job, const Pod *old, const ObDocument *document, size_t bank,
                             const ObDocument *base);

/* This is the hook `paletted`. */
ObImage pico_paletted(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                      const ObImage *image);

ObAttributes pico_bank_stats(ObJob *job, const ObDocument *document);
