/* Turns the target's stances into keys of its nodes. */
#pragma once

#include "retarget/transfer.h"

/* Returns a track of rotations for each node that follows another, and one of translations for each
 * that carries the body. The stances are evenly spaced over so many seconds. `taken` is the part of
 * their way that the keys leave to the game. */
ObTracks ob_tracks_of_stances(ObJob *job, const ObTransfer *transfer, const ObStance *stances,
                              ObDoubles times, vec3s taken);
