/* Reads and writes the pixels of a .wad2's textures and sprites. */
#pragma once

#include "formats/tomb/wad2.h"

/* Adds the image of a texture's or sprite's chunk to the wad's, and leaves the chunk at its list.
 */
ObImage *wad2_read_image(TombWad *wad, Chunk *chunk);
void wad2_put_pixels(ObBuffer *out, const ObImage *image);

void wad2_read_textures(TombWad *wad, ObCursor top);

/* Returns the chunks of the file's own textures, and of the new ones that are used. It stores each
 * image's number among them in `numbers`. */
ObBytes wad2_texture_chunks(ObJob *job, const TombWad *wad, ObCursor top, int32_t *numbers);
