#pragma once

#include "formats/format.h"

/* All four are PODs, which only their content tells apart, so one reader serves them. */
extern const ObFormat ob_picotron_gfx_format, ob_picotron_anim_format, ob_picotron_scrub_format,
    ob_picotron_pod_format;
