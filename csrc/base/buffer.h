/* Writes little-endian output into memory that grows as needed. */
#pragma once

#include "base/job.h"

/* A buffer starts as {.job = job}. */
typedef struct {
    ObJob *job;
    ObBytes bytes;
    size_t capacity;
} ObBuffer;

/* Makes room for `size` more bytes at once, which saves growing step by step. */
void ob_reserve(ObBuffer *buffer, size_t size);

/* Appends `size` zeros and returns them, valid until the next call. */
uint8_t *ob_extend(ObBuffer *buffer, size_t size);

void ob_put(ObBuffer *buffer, const void *bytes, size_t size);
void ob_put_text(ObBuffer *buffer, const char *text);
void ob_put_u8(ObBuffer *buffer, uint8_t value);
void ob_put_u16(ObBuffer *buffer, uint16_t value);
void ob_put_i32(ObBuffer *buffer, int32_t value);
void ob_put_f32(ObBuffer *buffer, float value);
void ob_put_utf8(ObBuffer *buffer, uint32_t code);

enum { OB_LONGEST_UTF8 = 4 };

/* Stores a code point as UTF-8, and returns how many bytes that took. */
size_t ob_encode_utf8(uint32_t code, uint8_t *bytes);
