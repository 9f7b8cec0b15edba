#include "formats/tomb/chunks.h"

#include <math.h>

#include "base/text.h"
#include "formats/tomb/records.h"

enum { MORE = 0x80, SIGN = 0x40, DIGIT_BITS = 7, LONGEST = 10, USUAL_WIDTH = 4, KINDS = 32 };

static int64_t take_long(ObCursor *cursor, const char *what) {
    size_t start = cursor->offset;
    uint64_t number = 0;
    for (size_t shift = 0; shift < (size_t)LONGEST * DIGIT_BITS; shift += DIGIT_BITS) {
        uint8_t byte = *ob_take(cursor, 1, 1, what).at;
        number |= (uint64_t)(byte & ~MORE) << shift;
        if (!(byte & MORE)) {
            bool extends = (byte & SIGN) && shift + DIGIT_BITS < 64;
            return (int64_t)(extends ? number | UINT64_MAX << (shift + DIGIT_BITS) : number);
        }
    }
    ob_fail(cursor->job, OB_DAMAGED,
            "byte %zu: expected %s, but the number has no end; it is damaged", start, what);
}

int32_t chunk_take_int(ObCursor *cursor, const char *what) {
    return (int32_t)(uint32_t)take_long(cursor, what);
}

void chunk_take_floats(ObCursor *cursor, float *numbers, size_t count, const char *what) {
    memcpy(numbers, ob_take(cursor, (int64_t)count, sizeof *numbers, what).at,
           count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = fabsf(numbers[i]) <= (float)TOMB_FARTHEST ? numbers[i] : 0;
    }
}

float chunk_take_real(ObCursor *cursor, const char *what) {
    float single = 0;
    double number = 0;
    if (cursor->bytes.count - cursor->offset < sizeof number) {
        chunk_take_floats(cursor, &single, 1, what);
        return single;
    }
    memcpy(&number, ob_take(cursor, 1, sizeof number, what).at, sizeof number);
    return fabs(number) <= TOMB_FARTHEST ? (float)number : 0;
}

bool chunk_take_bool(ObCursor *cursor, const char *what) {
    return *ob_take(cursor, 1, 1, what).at != 0;
}

const char *chunk_take_text(ObCursor *cursor) {
    ObBytes text = ob_take_rest(cursor);
    return ob_text_from_field(cursor->job, text.at, text.count);
}

/* The editor passes over them too. A list is gone through many times, but one warning will do. */
static void warn_of_early_end(const ObCursor *list) {
    static const char message[] = "byte %zu: a list ends %zu bytes early, so it is damaged; what "
                                  "they hold is not shown, and may not be saved";
    for (size_t i = 0; i < list->job->warning_count; i++) {
        if (list->job->warnings[i].wording == message) {
            return;
        }
    }
    ob_warn(list->job, "list-ends-early", message, list->offset - 1,
            list->bytes.count - list->offset);
}

bool chunk_next(ObCursor *list, Chunk *chunk) {
    size_t start = list->offset;
    chunk->id = ob_take(list, take_long(list, "a chunk"), 1, "a chunk's name");
    if (chunk->id.count == 0) {
        if (list->offset < list->bytes.count) {
            warn_of_early_end(list);
        }
        return false;
    }
    size_t size_start = list->offset;
    int64_t size = take_long(list, "a chunk's size");
    chunk->size_width = list->offset - size_start;
    chunk->body = *list;
    ob_take(list, size, 1, "a chunk");
    chunk->body.bytes.count = list->offset;
    chunk->whole = (ObBytes){&list->bytes.at[start], list->offset - start};
    return true;
}

bool chunk_is(const Chunk *chunk, const char *id) {
    return chunk->id.count == strlen(id) && ob_same_bytes(chunk->id.at, id, chunk->id.count);
}

static Chunk no_chunk(ObJob *job) {
    static uint8_t empty_list[1];
    return (Chunk){.body = {job, {empty_list, 1}, 0}};
}

Chunk chunk_reopen(ObJob *job, ObBytes whole, size_t integers) {
    Chunk chunk;
    if (whole.count == 0 || !chunk_next(&(ObCursor){job, whole, 0}, &chunk)) {
        return no_chunk(job);
    }
    for (size_t i = 0; i < integers; i++) {
        take_long(&chunk.body, "a number");
    }
    return chunk;
}

Chunk chunk_find(ObCursor list, const char *id) {
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, id)) {
            return chunk;
        }
    }
    return no_chunk(list.job);
}

void chunk_put_int(ObBuffer *out, int64_t number) {
    for (bool more = true; more;) {
        uint8_t digit = (uint8_t)number & (MORE - 1);
        number = (number - digit) / MORE;
        more = number != (digit & SIGN ? -1 : 0);
        ob_put_u8(out, more ? digit | MORE : digit);
    }
}

static void put_id(ObBuffer *out, const char *id) {
    chunk_put_int(out, (int64_t)strlen(id));
    ob_put_text(out, id);
}

void chunk_put(ObBuffer *out, const char *id, const void *payload, size_t size) {
    put_id(out, id);
    chunk_put_int(out, (int64_t)size);
    ob_put(out, payload, size);
}

void chunk_put_number(ObBuffer *out, const char *id, int64_t number) {
    ObBuffer payload = {.job = out->job};
    chunk_put_int(&payload, number);
    chunk_put(out, id, payload.bytes.at, payload.bytes.count);
}

void chunk_put_real(ObBuffer *out, const char *id, double number) {
    number = tomb_in_reach(out->job, number);
    chunk_put(out, id, &number, sizeof number);
}

void chunk_put_text(ObBuffer *out, const char *id, const char *text) {
    chunk_put(out, id, text, strlen(text));
}

/* The size's first byte holds its width until the chunk is closed. */
size_t chunk_open(ObBuffer *out, const char *id, const Chunk *like) {
    put_id(out, id);
    size_t width = like && like->size_width > 0 ? like->size_width : USUAL_WIDTH;
    *ob_extend(out, width) = (uint8_t)width;
    return out->bytes.count - width;
}

void chunk_close(ObBuffer *out, size_t opened) {
    ob_put_u8(out, 0);
    size_t width = out->bytes.at[opened];
    uint64_t size = out->bytes.count - opened - width;
    for (; width < LONGEST - 1 && size >> (DIGIT_BITS * width - 1) != 0; width++) {
        ob_extend(out, 1);
        memmove(&out->bytes.at[opened + width + 1], &out->bytes.at[opened + width], size);
    }
    for (size_t i = 0; i < width; i++, size >>= DIGIT_BITS) {
        out->bytes.at[opened + i] = (uint8_t)((size & (MORE - 1)) | (i + 1 < width ? MORE : 0));
    }
}

/* The generations of one chunk are one kind. */
static const char *kind_of(ObJob *job, const Chunk *chunk) {
    static const char *const kinds[][2] = {{"W2Anm", "W2Ani"},        {"W2Ani2", "W2Ani"},
                                           {"W2Ani3", "W2Ani"},       {"W2Bone2", "W2Bone"},
                                           {"W2Cmd2", "W2Cmd"},       {"W2Disp2", "W2Disp"},
                                           {"W2Static2", "W2Static"}, {"W2Tr2", "W2Tr"},
                                           {"W2Uq", "W2Tr"},          {"W2Uq2", "W2Tr"}};
    for (size_t i = 0; i < OB_COUNT(kinds); i++) {
        if (chunk_is(chunk, kinds[i][0])) {
            return ob_print(job, " %s ", kinds[i][1]);
        }
    }
    const char *id = ob_text_from_field(job, chunk->id.at, OB_MIN(chunk->id.count, 64));
    /* One that holds a NUL or a space must not pass for another. */
    return ob_print(job, " %s ", strcspn(id, " ") == chunk->id.count ? id : "?");
}

/* A run is new chunks of one kind, which stand in a row. */
typedef struct {
    const char *kind;
    ObCursor rest;
    size_t old_count; /* This many old chunks of the kind are still to come. */
} Run;

static Run *run_of(Run *runs, size_t count, const char *kind) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(runs[i].kind, kind) == 0) {
            return &runs[i];
        }
    }
    return NULL;
}

void chunk_put_merged(ObBuffer *out, ObCursor old, ObBytes fresh, const char *lists) {
    ObJob *job = out->job;
    Run runs[KINDS];
    size_t count = 0;
    Chunk chunk;
    for (ObCursor list = {job, fresh, 0}; list.offset < fresh.count && chunk_next(&list, &chunk);) {
        const char *kind = kind_of(job, &chunk);
        if (count == 0 || (count < KINDS && strcmp(runs[count - 1].kind, kind) != 0)) {
            runs[count++] = (Run){kind, {job, fresh, list.offset - chunk.whole.count}, 0};
        }
        runs[count - 1].rest.bytes.count = list.offset;
    }
    for (ObCursor list = old; chunk_next(&list, &chunk);) {
        Run *run = run_of(runs, count, kind_of(job, &chunk));
        if (run) {
            run->old_count++;
        }
    }
    while (chunk_next(&old, &chunk)) {
        const char *kind = kind_of(job, &chunk);
        Run *run = run_of(runs, count, kind);
        ObBytes bytes = run || strstr(lists, kind) ? (ObBytes){0} : chunk.whole;
        if (run && --run->old_count == 0) {
            bytes = ob_take_rest(&run->rest);
        } else if (run && run->rest.offset < run->rest.bytes.count &&
                   chunk_next(&run->rest, &chunk)) {
            bytes = chunk.whole;
        }
        ob_put(out, bytes.at, bytes.count);
    }
    for (size_t i = 0; i < count; i++) {
        ObBytes bytes = ob_take_rest(&runs[i].rest);
        ob_put(out, bytes.at, bytes.count);
    }
}
