/* Reads and writes the two kinds of file that hold one animation. */
#pragma once

#include "formats/tomb/records.h"

bool trw_sniff(ObBytes bytes);
void trw_read(ObJob *job, TombWad *wad);

/* Returns a .trw, whose links count from the animation's own `number`. */
ObBytes trw_write(ObJob *job, const TombWad *wad, const TombAnimation *animation, int32_t number);

bool anim_sniff(ObBytes bytes);
void anim_read(ObJob *job, TombWad *wad);
ObBytes anim_write(ObJob *job, const TombWad *wad, const TombAnimation *animation);

extern const char *const anim_command_types[TOMB_NO_BLEND + 1];
extern const char *const anim_velocity_names[TOMB_MOTIONS];

/* These are the names that a dispatch's target frame has had. The list ends with NULL. */
extern const char *const anim_target_frame_names[];
