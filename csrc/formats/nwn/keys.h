/* Converts a controller's keys to a track, and back. */
#pragma once

#include "formats/nwn/syntax.h"

/* Returns the track of a statement, which must have keys. The caller sets the track's target. */
ObTrack nwn_track_of(ObJob *job, const NwnStatement *statement, const char *node_name);

/* Returns the keyword that keys the track, or NULL if the game has no controller for it. */
const NwnKeyword *nwn_controller_of(const ObTrack *track);
NwnStatement nwn_keys_of(ObJob *job, const ObTrack *track, const char *node_name);

/* Returns linear keys that follow a statement's Bezier keys. */
NwnStatement nwn_straightened(ObJob *job, const NwnStatement *statement, const char *node_name);
