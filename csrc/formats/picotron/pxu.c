/* Reads and writes binary userdata, which is runs of elements with a cache of the latest. */
#include "formats/picotron/codecs.h"

enum { U8 = 3, I16 = 12, TWO_DIMENSIONS = 0x40 };
enum { RAW = 1, CACHED = 2, RUNS = 8, WIDE_SIZES = 8, USUAL_BITS = 4 };

typedef struct {
    size_t count; /* This counts the slots. As a slot's number it means that a literal follows. */
    int32_t values[128];
    uint8_t recent[128];
} Cache;

static Cache new_cache(unsigned bits) {
    Cache cache = {.count = ((size_t)1 << bits) - 1};
    for (size_t i = 0; i < cache.count; i++) {
        cache.values[i] = cache.recent[i] = (uint8_t)i;
    }
    return cache;
}

static void note_use(Cache *cache, size_t slot, int32_t value) {
    if (slot < cache->count) {
        size_t index = 0;
        while (cache->recent[index] != slot) {
            index++;
        }
        memmove(cache->recent + 1, cache->recent, index);
        cache->recent[0] = (uint8_t)slot;
    } else if (cache->count > 0) {
        cache->values[cache->recent[cache->count - 1]] = value;
    }
}

static uint8_t take_byte(ObCursor *cursor) {
    return *ob_take(cursor, 1, 1, "pxu data").at;
}

static void take_elements(ObCursor *cursor, PodArray *array, unsigned bits, bool is_raw) {
    Cache cache = new_cache(bits);
    bool is_wide = array->numbers.count > 0;
    size_t total = array->pixels.count + array->numbers.count;
    for (size_t done = 0; done < total;) {
        uint8_t token = is_raw ? 0 : take_byte(cursor);
        size_t slot = token & cache.count;
        size_t run = (size_t)(token >> bits) + 1;
        int32_t value = cache.values[slot];
        if (slot == cache.count) {
            value = is_wide ? ob_load_i16(ob_take(cursor, 1, 2, "pxu data").at) : take_byte(cursor);
        }
        note_use(&cache, slot, value);
        for (uint8_t more = run == 256U >> bits ? 255 : 0; more == 255; run += more) {
            more = take_byte(cursor);
        }
        if (run > total - done) {
            ob_fail(cursor->job, OB_DAMAGED, "byte %zu: a run passes the end of its userdata",
                    cursor->offset);
        }
        for (size_t i = 0; is_wide && i < run; i++) {
            array->numbers.at[done + i] = value;
        }
        if (!is_wide) {
            memset(array->pixels.at + done, value, run);
        }
        done += run;
    }
}

static int32_t take_size(ObCursor *cursor, uint8_t coding) {
    return coding & WIDE_SIZES ? ob_take_i32(cursor, "a userdata's size") : take_byte(cursor);
}

PodArray pod_from_pxu(ObCursor *cursor) {
    size_t start = cursor->offset;
    const uint8_t *header = ob_take(cursor, 6, 1, "a pxu header").at;
    int type = header[4] & ~TWO_DIMENSIONS;
    int coding = header[5] >> 4;
    if ((type != U8 && type != I16) || (coding != RAW && coding != CACHED && coding != RUNS)) {
        ob_fail(cursor->job, OB_UNKNOWN_FORMAT,
                "byte %zu: pxu of type %d and coding %d is not known", start, type, coding);
    }
    PodArray array = {.width = take_size(cursor, header[5]), .height = 1};
    if (header[4] & TWO_DIMENSIONS) {
        array.height = take_size(cursor, header[5]);
    }
    unsigned bits = coding == RAW ? 0 : take_byte(cursor);
    size_t total = (size_t)array.width * (size_t)array.height;
    if (bits > 7 || array.width < 0 || array.height < 0 ||
        total / 256 > cursor->bytes.count - cursor->offset) {
        ob_fail(cursor->job, OB_DAMAGED, "byte %zu: the data left can't hold a userdata of %d x %d",
                start, array.width, array.height);
    }
    OB_NEW(cursor->job, array.pixels, type == U8 ? total : 0);
    OB_NEW(cursor->job, array.numbers, type == U8 ? 0 : total);
    take_elements(cursor, &array, bits, coding == RAW);
    return array;
}

static void put_run(ObBuffer *out, Cache *cache, uint8_t value, size_t run) {
    const size_t longest = 256 >> USUAL_BITS;
    size_t slot = 0;
    while (slot < cache->count && cache->values[slot] != value) {
        slot++;
    }
    ob_put_u8(out, (uint8_t)((OB_MIN(run, longest) - 1) << USUAL_BITS | slot));
    ob_put(out, &value, slot == cache->count);
    note_use(cache, slot, value);
    if (run >= longest) {
        for (run -= longest; run >= 255; run -= 255) {
            ob_put_u8(out, 255);
        }
        ob_put_u8(out, (uint8_t)run);
    }
}

void pod_put_pxu(ObBuffer *out, const PodArray *array) {
    bool is_large = OB_MAX(array->width, array->height) > 255;
    ob_put(out, "pxu", 4);
    ob_put_u8(out, U8 | TWO_DIMENSIONS);
    ob_put_u8(out, CACHED << 4 | (is_large ? WIDE_SIZES : 0));
    ob_put(out, &array->width, is_large ? 4 : 1);
    ob_put(out, &array->height, is_large ? 4 : 1);
    ob_put_u8(out, USUAL_BITS);
    Cache cache = new_cache(USUAL_BITS);
    ObBytes pixels = array->pixels;
    for (size_t at = 0, end = 0; at < pixels.count; at = end) {
        while (end < pixels.count && pixels.at[end] == pixels.at[at]) {
            end++;
        }
        put_run(out, &cache, pixels.at[at], end - at);
    }
}
