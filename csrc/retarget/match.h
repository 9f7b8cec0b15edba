/* Chooses which bone of another skeleton each bone is to follow. */
#pragma once

#include "retarget/bone_match.h"
#include "retarget/humanoid.h"

/* A figure is a skeleton with what is known of its body. */
typedef struct {
    ObSkeleton skeleton;
    ObHumanoid humanoid;
} ObFigure;

ObFigure ob_figure_of(ObJob *job, const ObModel *model, int32_t facing);

ObBoneMatch ob_match_bones(ObJob *job, const ObFigure *target, const ObFigure *source);
