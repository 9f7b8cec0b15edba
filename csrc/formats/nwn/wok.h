/* Keeps a tile's .wok and its aabb node alike. The server walks on one, and the client on the
 * other. */
#pragma once

#include "formats/format.h"

/* Changes whichever of the two was not edited to match the other, or makes the .wok. One without
 * nodes stands for none, before and after. */
void nwn_agree_with_wok(ObJob *job, const ObWriteRequest *request, ObModel *model, ObModel *wok,
                        bool is_renamed);
