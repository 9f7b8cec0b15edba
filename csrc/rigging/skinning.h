/* Finds the bones' moves and the weights that together follow a cloud best. */
#pragma once

#include "base/team.h"
#include "rigging/cloud.h"

enum { OB_MOST_WEIGHTS = 4 };

/* The heaviest comes first, and unused ones are 0. */
typedef struct {
    int32_t bones[OB_MOST_WEIGHTS];
    float weights[OB_MOST_WEIGHTS];
} ObWeights;

typedef struct {
    const ObCloud *cloud;
    size_t bone_count;
    ObMove *moves;      /* Each bone has one for each of the cloud's blocks. */
    ObWeights *weights; /* Each point has these. */
    vec3 *rest;         /* This is the cloud's rest, less the noise of that one frame. */
    /* To differ wholly from the neighbours' weights costs as much as this squared error. */
    float smoothness;
} ObSkinning;

/* Returns a skin of at most so many bones, each of which has weights, in scratch memory. */
ObSkinning ob_fit_skin(ObJob *job, ObTeam *team, const ObCloud *cloud, size_t bones);

static inline ObMove *ob_moves_of(const ObSkinning *skinning, size_t bone) {
    return &skinning->moves[bone * skinning->cloud->blocks];
}
