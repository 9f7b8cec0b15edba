/* Divides a cloud into the connected clusters that move most rigidly. */
#pragma once

#include "base/team.h"
#include "rigging/cloud.h"

/* Sets each point's cluster, and returns how many there are. They are fewer than `most` if more
 * would only follow noise. */
size_t ob_find_clusters(ObJob *job, ObTeam *team, const ObCloud *cloud, size_t most,
                        int32_t *cluster_of);
