/* Measures how far a clip's keys carry a model as a whole. */
#pragma once

#include "model/document.h"

typedef struct {
    /* Of the nodes whose position is keyed, this carries the most others, and at least half of the
     * model's. It is OB_NONE if there is no such node. */
    int32_t node;
    /* The node goes this way from the clip's start to its end, in the model's space. */
    double way[3];
} ObRootMotion;

ObRootMotion ob_root_motion(ObJob *job, const ObModel *model, const ObClip *clip);
