/* Stands in for what Python lends to a job. */
#pragma once

#include "base/job.h"

/* Returns a job that has zlib. Its JSON and PNG only look at all that they are given, and abort on
 * what Python would refuse or write wrongly. */
ObJob hosted_job(void);
