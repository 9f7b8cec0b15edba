/* Keeps a smoothed clip out of the floor. Each joint's curve stays between its keys, but together
 * they can still push a foot down. */
#pragma once

#include "anim/edit.h"

/* The clip's moving node tracks have just been sampled from curves through the tracks `straight`,
 * at the times `sources`. This changes as many of their keys as there are such times. */
void ob_keep_footing(ObClipEdit edit, ObTracks straight, ObDoubles sources);
