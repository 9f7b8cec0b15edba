/* GL engines take a skin's first texel for unused background, and paint over all that joins it and
 * has its index, mostly with black. They leave a skin alone if that index is 0 or 255. */
#pragma once

#include "model/document.h"

/* Returns whether the middle of some face lies on what they paint over in this indexed skin. */
bool quake_floods_faces(ObJob *job, const ObImage *skin, const ObMesh *mesh);

/* Returns whether the first texel of an image of this size shows as more than a speck. */
bool quake_shows_first_texel(const ObImage *image, const ObMesh *mesh);

/* Changes the first texel, so that they paint over no other. `is_games` says that the skin came
 * from the game, where that may be wanted around the edges of its faces. */
void quake_stop_flood(ObJob *job, ObImage *skin, const ObMesh *mesh, bool is_games);
