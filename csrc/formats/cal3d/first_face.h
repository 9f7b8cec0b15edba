/* The library's binary loader judges a submesh by its first face. It refuses the mesh if that has
 * no area, and flips all the faces if that looks away from its first vertex's normal. */
#pragma once

#include "formats/cal3d/records.h"

bool cal_is_flipped(const CalSubmesh *submesh);

/* Puts a face first that the loader takes as it is. If no face has an area, the first gets a tiny
 * one. `name` is the mesh's, for warnings. */
void cal_lead_with_a_true_face(ObJob *job, CalSubmesh *submesh, const char *name);

/* Does the same for a morph target, whose faces no program uses. It must keep its vertices, so it
 * loses its faces if none has an area. */
void cal_lead_target_with_a_face(ObJob *job, CalSubmesh *submesh);
