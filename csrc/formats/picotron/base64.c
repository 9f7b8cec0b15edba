#include "formats/picotron/codecs.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

ObBytes pod_from_base64(ObCursor *cursor) {
    ObBuffer out = {.job = cursor->job};
    uint32_t bits = 0;
    unsigned count = 0;
    for (; cursor->offset < cursor->bytes.count; cursor->offset++) {
        uint8_t letter = cursor->bytes.at[cursor->offset];
        const char *found = memchr(alphabet, letter, sizeof alphabet - 1);
        if (!found && letter != '=' && letter > ' ') {
            ob_fail(cursor->job, OB_DAMAGED, "byte %zu: expected a letter of base64",
                    cursor->offset);
        }
        if (found) {
            bits = bits << 6 | (uint32_t)(found - alphabet);
            count += 6;
        }
        if (count >= 8) {
            count -= 8;
            ob_put_u8(&out, (uint8_t)(bits >> count));
        }
    }
    return out.bytes;
}

void pod_put_base64(ObBuffer *out, ObBytes bytes) {
    for (size_t at = 0; at < bytes.count; at += 3) {
        uint8_t group[3] = {0};
        size_t count = OB_MIN(bytes.count - at, 3);
        memcpy(group, bytes.at + at, count);
        uint32_t bits = (uint32_t)group[0] << 16 | (uint32_t)group[1] << 8 | group[2];
        for (size_t i = 0; i < 4; i++) {
            ob_put(out, i <= count ? &alphabet[bits >> (18 - 6 * i) & 63] : "=", 1);
        }
    }
}
