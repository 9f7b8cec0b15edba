/* Shares loops among the processor's cores. */
#pragma once

#include "base/job.h"

typedef struct ObTeam ObTeam;

/* This does one turn of a loop. It may run on any thread, so it must not allocate, warn or fail,
 * nor write what another turn uses. The result is then the same for any number of threads. */
typedef void ObTurn(const void *data, size_t index);

typedef void ObTeamWork(ObJob *job, ObTeam *team, void *data);

/* Runs work with a team of so many threads, or with 0 of one for each core. They have all ended
 * when it returns or fails. */
void ob_with_team(ObJob *job, size_t threads, ObTeamWork *work, void *data);

/* Does the turns from 0 to `count`, and returns when all are done. */
void ob_share(ObTeam *team, ObTurn *turn, const void *data, size_t count);
