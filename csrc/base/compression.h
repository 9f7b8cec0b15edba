/* zlib streams, through the job's host, and the limit for all kinds of packing. */
#pragma once

#include "base/job.h"

/* `offset` is the stream's offset in its file, for the error. */
void ob_limit_unpacked(ObJob *job, size_t size, size_t packed, size_t offset);
ObBytes ob_inflate(ObJob *job, ObBytes stream, size_t offset);
ObBytes ob_deflate(ObJob *job, ObBytes bytes);
