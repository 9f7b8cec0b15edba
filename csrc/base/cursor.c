#include "base/cursor.h"

#include "base/limits.h"

ObBytes ob_take(ObCursor *cursor, int64_t count, size_t size, const char *what) {
    size_t left = cursor->bytes.count - cursor->offset;
    if (count < 0) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte %zu: the count of %s is %lld, so the file is damaged", cursor->offset, what,
                (long long)count);
    }
    if (size > 0 && (uint64_t)count > left / size) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte %zu: expected %s (%lld x %zu bytes), but only %zu bytes remain; the file is "
                "cut short or damaged",
                cursor->offset, what, (long long)count, size, left);
    }
    ObBytes taken = {cursor->bytes.at + cursor->offset, (size_t)count * size};
    cursor->offset += taken.count;
    return taken;
}

int32_t ob_take_i32(ObCursor *cursor, const char *what) {
    return ob_load_i32(ob_take(cursor, 1, sizeof(int32_t), what).at);
}

ObBytes ob_take_rest(ObCursor *cursor) {
    return ob_take(cursor, (int64_t)(cursor->bytes.count - cursor->offset), 1, "the rest");
}

void ob_seek(ObCursor *cursor, int64_t offset, const char *what) {
    if (!ob_in_range(offset, cursor->bytes.count + 1)) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte %lld: expected %s, but the file has %zu bytes; it is cut short or damaged",
                (long long)offset, what, cursor->bytes.count);
    }
    cursor->offset = (size_t)offset;
}

void ob_limit_keys(ObJob *job, int64_t count, size_t offset) {
    if (count > OB_MAX_KEYS) {
        ob_fail(job, OB_OVER_LIMIT,
                "byte %zu: a count of %lld passes the limit of 16 million keys a track", offset,
                (long long)count);
    }
}

bool ob_has_magic(ObBytes bytes, const char *magic) {
    return bytes.count >= strlen(magic) && ob_same_bytes(bytes.at, magic, strlen(magic));
}
