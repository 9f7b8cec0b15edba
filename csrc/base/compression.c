#include "base/compression.h"

#include "base/limits.h"

ObBytes ob_inflate(ObJob *job, ObBytes stream, size_t place) {
    const size_t always_allowed = (size_t)64 << 20;
    size_t most = OB_MIN(OB_MAX(50 * stream.count, always_allowed), OB_MAX_FILE_BYTES);
    ObBytes bytes = job->zlib ? job->zlib(&job->result, stream, most + 1) : (ObBytes){0};
    if (!bytes.at) {
        ob_fail(job, "byte %zu: expected a zlib stream; the file is damaged", place);
    }
    if (bytes.count > most) {
        ob_fail(job, "byte %zu: it inflates past the limit of 64 MiB or 50 times its size", place);
    }
    return bytes;
}

ObBytes ob_deflate(ObJob *job, ObBytes bytes) {
    ObBytes stream = job->zlib ? job->zlib(&job->result, bytes, 0) : (ObBytes){0};
    if (!stream.at) {
        ob_fail(job, "out of memory");
    }
    return stream;
}
