/* Says what a Quake model's skins and flags mean. */
#pragma once

#include "formats/remaster.h"

/* These implement ObFormat.remaster. */
void md2_remaster(ObRemaster *remaster);
void mdl_remaster(ObRemaster *remaster);
