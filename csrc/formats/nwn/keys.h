/* A controller's keys as a track, and back. */
#pragma once

#include "formats/nwn/syntax.h"

/* The statement must have keys. The track's target is the caller's to set. */
ObTrack nwn_track_of(ObJob *job, const NwnStatement *statement, const char *node_name);

/* NULL if the game has no controller for the track. */
const NwnKeyword *nwn_controller_of(const ObTrack *track);
NwnStatement nwn_keys_of(ObJob *job, const ObTrack *track, const char *node_name);
