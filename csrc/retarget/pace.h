/* Tells from its feet how fast a walk goes that stays in place. */
#pragma once

#include "retarget/body.h"

/* Returns the speed at which the floor slides by under a loop, or zero if that is no walk. The
 * stances are evenly spaced over so many seconds, and there is one more of them than of steps. */
vec3s ob_speed_by_feet(ObJob *job, const ObBody *body, const ObStance *stances, size_t steps,
                       float seconds);
