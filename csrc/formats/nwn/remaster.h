/* Says what the settings of a Neverwinter Nights model mean. */
#pragma once

#include "formats/remaster.h"

/* Implements ObFormat.remaster. */
void nwn_remaster(ObRemaster *remaster);
