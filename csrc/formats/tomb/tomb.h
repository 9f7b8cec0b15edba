/* Declares the formats of Tomb Raider's level editors. */
#pragma once

#include "formats/format.h"

extern const ObFormat ob_wad_format, ob_wad2_format, ob_tr_anim_format, ob_trw_format,
    ob_tr_level_format;
