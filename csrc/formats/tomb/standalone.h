/* Reads and writes the two kinds of file that hold one animation. */
#pragma once

#include "base/xml.h"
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

extern const char *const anim_root_flag_names[TOMB_ROOT_FLAGS];
extern const char *const anim_curve_points[TOMB_CURVE_POINTS];

/* Each of these lists the names that an element has had, and ends with NULL. */
extern const char *const anim_target_frame_names[];
extern const char *const anim_high_frame_names[];
extern const char *const anim_blend_frame_names[];

/* Returns the first of those names that a child of the element has, or else the first of all. */
const char *anim_name_in(const ObElement *element, const char *const *names);
