/* Reads little-endian data, and fails rather than pass its end. */
#pragma once

#include "base/job.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are stored");

typedef struct {
    ObJob *job;
    ObBytes bytes;
    size_t offset;
} ObCursor;

/* Returns the next `count` items of `size` bytes, and moves past them. `what` names them in the
 * error. */
ObBytes ob_take(ObCursor *cursor, int64_t count, size_t size, const char *what);
int32_t ob_take_i32(ObCursor *cursor, const char *what);
ObBytes ob_take_rest(ObCursor *cursor);
void ob_seek(ObCursor *cursor, int64_t offset, const char *what);

/* Fails if a track may not have so many keys. Call it before making room for them. `offset` is the
 * byte of the file that the error names. */
void ob_limit_keys(ObJob *job, int64_t count, size_t offset);

bool ob_has_magic(ObBytes bytes, const char *magic);

#define OB_DEFINE_LOAD(name, Type)                                                                 \
    static inline Type name(const uint8_t *bytes) {                                                \
        Type value;                                                                                \
        memcpy(&value, bytes, sizeof value);                                                       \
        return value;                                                                              \
    }

OB_DEFINE_LOAD(ob_load_i16, int16_t)
OB_DEFINE_LOAD(ob_load_u16, uint16_t)
OB_DEFINE_LOAD(ob_load_i32, int32_t)
OB_DEFINE_LOAD(ob_load_u32, uint32_t)
OB_DEFINE_LOAD(ob_load_f32, float)
