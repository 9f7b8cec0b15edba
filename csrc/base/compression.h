/* zlib streams, through the job's host. */
#pragma once

#include "base/job.h"

/* `place` is the stream's offset in its file, for the error. */
ObBytes ob_inflate(ObJob *job, ObBytes stream, size_t place);
ObBytes ob_deflate(ObJob *job, ObBytes bytes);
