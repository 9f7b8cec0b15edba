/* Tracks from poses that something else has worked out, as Blender does with IK. */
#pragma once

#include "model/document.h"

/* `matrices` has, for each time, the node's and then its parent's: 4x4 in columns, in one space.
 * A channel that stays as the node is at rest gets no track. */
ObTracks ob_tracks_of_poses(ObJob *job, const ObNode *node, int32_t index, ObDoubles times,
                            ObFloats matrices);
