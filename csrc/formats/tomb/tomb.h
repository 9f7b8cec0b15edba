/* Tomb Raider's level editors. */
#pragma once

#include "formats/format.h"

extern const ObFormat ob_wad_format, ob_wad2_format, ob_tr_anim_format, ob_trw_format;

/* Whether a file of this format is one animation. */
static inline bool tomb_is_lone(const ObFormat *format) {
    return format == &ob_tr_anim_format || format == &ob_trw_format;
}
