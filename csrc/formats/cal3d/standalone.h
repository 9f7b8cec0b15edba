/* Finds the character that a part belongs to when it is read by itself. */
#pragma once

#include "formats/cal3d/records.h"
#include "formats/format.h"

/* Returns the patterns of the skeletons and the definitions to fetch for a part. */
ObTexts cal_standalone_needs(ObJob *job, const char *name);

/* Adds the likeliest skeleton among the companions to `parts`, or warns that there is none. The
 * caller may offer one of its own as "selected:", which wins unless it fits much worse. */
void cal_add_skeleton_for(ObJob *job, const CalPart *part, ObFiles companions, CalParts *parts);

/* Returns a .cfg among the companions that lists all of these parts, or no bytes. */
ObBytes cal_config_listing(ObJob *job, CalParts parts, ObFiles companions);
