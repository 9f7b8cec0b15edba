/* The two files that hold one animation. */
#pragma once

#include "formats/tomb/records.h"

bool trw_sniff(ObBytes bytes);
void trw_read(ObJob *job, TombWad *wad);

/* Its links count from the animation's own `number`. */
ObBytes trw_write(ObJob *job, const TombWad *wad, const TombAnimation *animation, int32_t number);

bool anim_sniff(ObBytes bytes);
void anim_read(ObJob *job, TombWad *wad);
ObBytes anim_write(ObJob *job, const TombWad *wad, const TombAnimation *animation);

extern const char *const anim_command_types[TOMB_NO_BLEND + 1];
extern const char *const anim_velocity_names[TOMB_MOTIONS];

/* A dispatch's target frame has had several names. Ends with NULL. */
extern const char *const anim_target_frame_names[];
