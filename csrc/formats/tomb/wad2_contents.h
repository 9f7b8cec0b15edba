/* Reads and writes what a .wad2 holds beside its models, as these attributes of the document:
 *
 * - `notes`, and `saved` from the year to the second.
 * - `sprites` has a row for each: its sequence's slot, its image, and the four sides that place it.
 *   A sequence without sprites has one row, with no image.
 * - Each animated texture has a name, its settings (type, frames a second, UV rotate, and
 *   TombEngine's direction and speed), and a row for each frame: its image, four corners in pixels,
 *   and how often it repeats. */
#pragma once

#include "formats/tomb/wad2.h"

void wad2_read_contents(TombWad *wad, ObCursor top);

/* Writes the chunks of those contents that are not as the file has them. `textures` has the file's
 * number for each of the wad's images. */
void wad2_put_contents(ObBuffer *out, const TombWad *wad, const int32_t *textures);

void wad2_mark_animated_images(ObJob *job, const TombWad *wad, bool *used);

/* Gives the wad a document's contents. `image_of` maps that one's images to the wad's. Unless it is
 * `whole`, the wad only gains the animated textures that `objects` show. */
void wad2_take_contents(ObJob *job, const ObDocument *document, const int32_t *image_of, bool whole,
                        TombObjects objects, TombWad *wad);
