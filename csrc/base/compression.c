#include "base/compression.h"

#include "base/limits.h"

static size_t most_unpacked(size_t packed) {
    const size_t always_allowed = (size_t)64 << 20;
    return OB_MIN(OB_MAX(50 * packed, always_allowed), OB_MAX_FILE_BYTES);
}

void ob_limit_unpacked(ObJob *job, size_t size, size_t packed, size_t offset) {
    if (size > most_unpacked(packed)) {
        ob_fail(job, OB_OVER_LIMIT,
                "byte %zu: it inflates past the limit of 64 MiB or 50 times its size", offset);
    }
}

ObBytes ob_inflate(ObJob *job, ObBytes stream, size_t offset) {
    size_t most = most_unpacked(stream.count);
    ObBytes bytes = job->zlib ? job->zlib(&job->result, stream, most + 1) : (ObBytes){0};
    if (!bytes.at) {
        ob_fail(job, OB_DAMAGED, "byte %zu: expected a zlib stream; the file is damaged", offset);
    }
    ob_limit_unpacked(job, bytes.count, stream.count, offset);
    return bytes;
}

ObBytes ob_deflate(ObJob *job, ObBytes bytes) {
    ObBytes stream = job->zlib ? job->zlib(&job->result, bytes, 0) : (ObBytes){0};
    if (!stream.at) {
        ob_fail(job, OB_OUT_OF_MEMORY, "out of memory");
    }
    return stream;
}
