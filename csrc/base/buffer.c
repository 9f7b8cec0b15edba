#include "base/buffer.h"

#include "base/limits.h"

enum { FIRST_CAPACITY = 256 };

void ob_reserve(ObBuffer *buffer, size_t size) {
    ObBytes *bytes = &buffer->bytes;
    if (size > OB_MAX_FILE_BYTES - bytes->count) {
        ob_fail(buffer->job, OB_OVER_LIMIT, "the result would pass the limit of 1 GiB a file");
    }
    if (!bytes->at || bytes->count + size > buffer->capacity) {
        buffer->capacity = OB_MAX(2 * buffer->capacity, bytes->count + size + FIRST_CAPACITY);
        uint8_t *larger = ob_alloc(buffer->job, buffer->capacity, 1);
        if (bytes->at) {
            memcpy(larger, bytes->at, bytes->count);
        }
        bytes->at = larger;
    }
}

uint8_t *ob_extend(ObBuffer *buffer, size_t size) {
    ob_reserve(buffer, size);
    buffer->bytes.count += size;
    return buffer->bytes.at + buffer->bytes.count - size;
}

void ob_put(ObBuffer *buffer, const void *bytes, size_t size) {
    ob_copy_bytes(ob_extend(buffer, size), bytes, size);
}

void ob_put_u8(ObBuffer *buffer, uint8_t value) {
    ob_put(buffer, &value, sizeof value);
}

void ob_put_u16(ObBuffer *buffer, uint16_t value) {
    ob_put(buffer, &value, sizeof value);
}

void ob_put_i32(ObBuffer *buffer, int32_t value) {
    ob_put(buffer, &value, sizeof value);
}

void ob_put_f32(ObBuffer *buffer, float value) {
    ob_put(buffer, &value, sizeof value);
}

void ob_put_text(ObBuffer *buffer, const char *text) {
    ob_put(buffer, text, strlen(text));
}

size_t ob_encode_utf8(uint32_t code, uint8_t *bytes) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    bytes[0] = (uint8_t)(leads[more] | code >> 6 * more);
    for (size_t i = 1; i <= more; i++) {
        bytes[i] = (uint8_t)(0x80 | (code >> 6 * (more - i) & 0x3F));
    }
    return 1 + more;
}

void ob_put_utf8(ObBuffer *buffer, uint32_t code) {
    uint8_t bytes[OB_LONGEST_UTF8];
    ob_put(buffer, bytes, ob_encode_utf8(code, bytes));
}
