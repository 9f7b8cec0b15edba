/* Says what a Tomb Raider model's faces, spheres and state machine mean. */
#pragma once

#include "formats/remaster.h"

/* Implements ObFormat.remaster. */
void tomb_remaster(ObRemaster *remaster);

/* Describes a clip's state, links, commands and speed, in place of its events. */
void tomb_remaster_clip(ObRemaster *remaster, size_t index);
