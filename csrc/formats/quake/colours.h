/* Chooses the palette indices of a Quake MDL's skin.
 *
 * The game recolours two rows of the palette on a player, and lets the last two glow. A *mask* is
 * an image that says where a skin wants those: its red is the shirt, its green the trousers and its
 * blue the glow. */
#pragma once

#include "formats/format.h"

typedef struct {
    ObBytes palette;
    bool is_player;    /* Team colours are used only where a mask asks for them. */
    bool any_may_glow; /* Fullbright colours are used wherever they are nearest. */
    bool is_hexen;     /* No colour glows, and see-through pixels have index 0. */
    bool has_holes;
} QuakeColouring;

QuakeColouring quake_colouring(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Returns the mask of a material, in the size of its image. It also marks the reserved colours that
 * were painted on purpose, as in an image that has only the palette's colours. */
ObImage quake_mask_of(ObJob *job, QuakeColouring colouring, ObImages images,
                      const ObMaterial *material, const ObImage *image);

/* Returns the image as indices. Pixels that are as in `before`, if that is not NULL, keep theirs.
 */
ObImage quake_coloured(ObJob *job, QuakeColouring colouring, ObImages images,
                       const ObMaterial *material, const ObImage *image, const ObImage *before);
