/* Says what a Quake model's skins and flags mean. */
#pragma once

#include "formats/remaster.h"

/* These implement ObFormat.remaster. */
void md2_remaster(ObRemaster *remaster);
void mdl_remaster(ObRemaster *remaster);

/* Notes each clip's frames by the numbers that game code uses, which are those of its morph
 * targets.
 */
void quake_describe_clips(ObRemaster *remaster);

/* Gives the look a map of its fullbright pixels, if any face shows one. */
void quake_add_glow(ObRemaster *remaster, ObLook *look);
