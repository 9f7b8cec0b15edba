#include "base/compression.h"
#include "formats/picotron/codecs.h"

enum { SHORTEST_MATCH = 4, LONG = 15, HASH_BITS = 14, FARTHEST = 65535, MOST_MISSING = 2 };
/* A block's last match starts and ends at least this far from its end. */
enum { LAST_START = 12, LAST_LITERALS = 5 };

static size_t take_length(ObCursor *block, size_t length) {
    for (uint8_t more = length == LONG ? 255 : 0; more == 255; length += more) {
        more = *ob_take(block, 1, 1, "an LZ4 length").at;
    }
    return length;
}

static void require_room(const ObCursor *block, size_t length, size_t room) {
    if (length > room) {
        ob_fail(block->job, OB_DAMAGED, "byte %zu: the LZ4 block holds more than its header says",
                block->offset);
    }
}

static size_t inflate(ObCursor *block, ObBytes out, bool is_cut) {
    size_t done = 0;
    while (block->offset < block->bytes.count) {
        uint8_t token = *ob_take(block, 1, 1, "an LZ4 token").at;
        size_t length = take_length(block, token >> 4);
        length = is_cut ? OB_MIN(length, block->bytes.count - block->offset) : length;
        require_room(block, length, out.count - done);
        ob_copy_bytes(out.at + done, ob_take(block, (int64_t)length, 1, "LZ4 literals").at, length);
        done += length;
        if (block->offset == block->bytes.count) {
            break;
        }
        size_t distance = ob_load_u16(ob_take(block, 1, 2, "an LZ4 distance").at);
        if (distance == 0 || distance > done) {
            ob_fail(block->job, OB_DAMAGED, "byte %zu: an LZ4 match points outside the data",
                    block->offset);
        }
        length = take_length(block, token & LONG) + SHORTEST_MATCH;
        require_room(block, length, out.count - done);
        for (; length > 0; length--, done++) {
            out.at[done] = out.at[done - distance];
        }
    }
    return done;
}

ObBytes pod_from_lz4(ObCursor *cursor, bool *is_cut) {
    const uint8_t *header = ob_take(cursor, 3, 4, "the LZ4 header").at;
    size_t packed = ob_load_u32(header + 4);
    size_t size = ob_load_u32(header + 8);
    ObCursor block = *cursor;
    size_t left = cursor->bytes.count - cursor->offset;
    *is_cut = packed > left && packed - left <= MOST_MISSING;
    ob_take(cursor, (int64_t)(*is_cut ? left : packed), 1, "the LZ4 block");
    block.bytes.count = cursor->offset;
    if (size / 255 > packed) {
        ob_fail(cursor->job, OB_DAMAGED, "byte %zu: %zu bytes of LZ4 can't hold %zu", block.offset,
                packed, size);
    }
    ob_limit_unpacked(cursor->job, size, packed, block.offset);
    ObBytes out;
    OB_NEW(cursor->job, out, size);
    out.count = inflate(&block, out, *is_cut);
    if (size - out.count > MOST_MISSING) {
        ob_fail(cursor->job, OB_DAMAGED, "byte %zu: the LZ4 block yields %zu of %zu bytes",
                block.offset, out.count, size);
    }
    *is_cut = out.count < size;
    if (*is_cut) {
        ob_warn(cursor->job, "cut-short",
                "byte %zu: the LZ4 block yields %zu of %zu bytes; its tables are closed there",
                block.offset, out.count, size);
    }
    return out;
}

static void put_length(ObBuffer *out, size_t length) {
    if (length >= LONG) {
        for (length -= LONG; length >= 255; length -= 255) {
            ob_put_u8(out, 255);
        }
        ob_put_u8(out, (uint8_t)length);
    }
}

/* The last sequence has a distance of 0, and no match. */
static void put_sequence(ObBuffer *out, ObBytes literals, size_t distance, size_t further) {
    ob_put_u8(out, (uint8_t)(OB_MIN(literals.count, LONG) << 4 | OB_MIN(further, LONG)));
    put_length(out, literals.count);
    ob_put(out, literals.at, literals.count);
    if (distance > 0) {
        ob_put_u16(out, (uint16_t)distance);
        put_length(out, further);
    }
}

void pod_put_lz4(ObBuffer *out, ObBytes bytes) {
    ObBuffer block = {.job = out->job};
    size_t *seen = ob_scratch(out->job, (size_t)1 << HASH_BITS, sizeof *seen);
    size_t written = 0;
    for (size_t at = 1; at + LAST_START <= bytes.count;) {
        uint32_t word = ob_load_u32(bytes.at + at);
        size_t *slot = &seen[word * 0x9E3779B1U >> (32 - HASH_BITS)];
        size_t from = *slot;
        *slot = at;
        if (at - from > FARTHEST || ob_load_u32(bytes.at + from) != word) {
            at++;
            continue;
        }
        size_t length = SHORTEST_MATCH;
        while (at + length + LAST_LITERALS < bytes.count &&
               bytes.at[from + length] == bytes.at[at + length]) {
            length++;
        }
        put_sequence(&block, (ObBytes){bytes.at + written, at - written}, at - from,
                     length - SHORTEST_MATCH);
        at += length;
        written = at;
    }
    put_sequence(&block, (ObBytes){bytes.at + written, bytes.count - written}, 0, 0);
    ob_put(out, "lz4", 4);
    ob_put_i32(out, (int32_t)block.bytes.count);
    ob_put_i32(out, (int32_t)bytes.count);
    ob_put(out, block.bytes.at, block.bytes.count);
}
