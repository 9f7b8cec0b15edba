/* Tells a character's unit and axes, which its parts don't store. */
#pragma once

#include "formats/cal3d/records.h"

typedef struct {
    double metres_per_unit;
    int32_t axes; /* This is an ObAxes. */
} CalSpace;

/* Returns what the notes of a .cfg say, and else what the character's shape suggests. `config` may
 * be empty. */
CalSpace cal_space_of(ObJob *job, CalParts parts, ObBytes config);

/* Returns the first lines of a new .cfg, from which cal_space_of reads this space again. */
ObBytes cal_config_head(ObJob *job, CalSpace space);
