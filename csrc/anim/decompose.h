/* Makes tracks from poses that something else has worked out, as Blender does with IK. */
#pragma once

#include "model/document.h"

/* Returns the tracks that give a node its sampled poses. For each time, `matrices` has the node's
 * matrix and then its parent's, as 4x4 in columns and in one space. A channel that stays as the
 * node is at rest gets no track. */
ObTracks ob_tracks_of_poses(ObJob *job, const ObNode *node, int32_t index, ObDoubles times,
                            ObFloats matrices);
