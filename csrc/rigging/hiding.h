/* Binds a new surface to an old one that has loose parts which hide, as a muzzle flash does. */
#pragma once

#include "model/document.h"
#include "rigging/binding.h"

typedef struct {
    ObSurface old;
    /* Each old vertex has the number of its loose part if that hides, and else OB_NONE. */
    int32_t *part_of;
    /* These are the old positions with those parts as the first frame shows them. */
    ObFloats shown;
    float size;
    bool has_any;
} ObHiding;

/* Finds the parts that the model's clips shrink as a whole. `old` is the model at rest. */
ObHiding ob_hiding_of(ObJob *job, const ObModel *model, ObSurface old, float size);

/* Brings the copies of hidden parts in `fine` to their full size. Such a part may have shrunk to a
 * point, so a copy is known by the order of its triangles. */
void ob_unhide_copies(ObJob *job, const ObHiding *hiding, ObSurface fine);

/* Returns whether `fine` has all the old triangles in their order, and about in their places. */
bool ob_is_copy(const ObHiding *hiding, ObSurface fine);

/* Does what ob_bind does, but a loose part of `fine` either hides or stays as a whole. One that
 * lies on a hidden part as the first frame shows it is moved to where that rests. */
ObBinding *ob_bind_parts(ObJob *job, const ObHiding *hiding, const ObFloats *poses,
                         size_t pose_count, ObSurface fine);
