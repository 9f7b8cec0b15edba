/* Takes keys out of node tracks for as long as the posed model stays within a tolerance. */
#pragma once

#include "anim/edit.h"

/* `original` is the clip before any key was dropped. The clip now has some of each node track's
 * keys, and is within the tolerance of it. */
void ob_thin_node_tracks(ObClipEdit edit, const ObClip *original, double tolerance);
