/* Inflates and deflates zlib streams through the job's host, and limits all kinds of unpacking. */
#pragma once

#include "base/job.h"

/* Fails if `packed` bytes may not unpack to `size` bytes. In this function and the next, `offset`
 * is where the stream lies in its file, for the error. */
void ob_limit_unpacked(ObJob *job, size_t size, size_t packed, size_t offset);
ObBytes ob_inflate(ObJob *job, ObBytes stream, size_t offset);
ObBytes ob_deflate(ObJob *job, ObBytes bytes);
