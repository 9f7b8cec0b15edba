#include <math.h>

#include "base/limits.h"
#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/picotron/pod.h"

enum { END = -1 };

typedef struct {
    ObCursor cursor;
    const char *layer; /* Errors say that the offsets count within this. */
    bool is_open;      /* The end of the data closes tables. */
    int depth;
} Parser;

static _Noreturn void expected(const Parser *parser, const char *what) {
    ob_fail(parser->cursor.job, OB_DAMAGED, "byte %zu%s: expected %s", parser->cursor.offset,
            parser->layer, what);
}

static int peek(const Parser *parser) {
    const ObCursor *cursor = &parser->cursor;
    return cursor->offset < cursor->bytes.count ? cursor->bytes.at[cursor->offset] : END;
}

static bool comes(const ObCursor *cursor, const char *word, size_t size) {
    return cursor->bytes.count - cursor->offset >= size &&
           ob_same_bytes(cursor->bytes.at + cursor->offset, word, size);
}

static void skip_past(ObCursor *cursor, const char *word) {
    while (cursor->offset < cursor->bytes.count && !comes(cursor, word, strlen(word))) {
        cursor->offset++;
    }
    cursor->offset = OB_MIN(cursor->offset + strlen(word), cursor->bytes.count);
}

static int next(Parser *parser) {
    ObCursor *cursor = &parser->cursor;
    for (;;) {
        if (comes(cursor, "--[[", 4)) {
            skip_past(cursor, "]]");
        } else if (comes(cursor, "--", 2)) {
            ObScanner scanner = {cursor->bytes, cursor->offset, 0};
            ob_next_line(&scanner, &(ObBytes){0});
            cursor->offset = scanner.offset;
        } else if (peek(parser) > 0 && peek(parser) <= ' ') {
            cursor->offset++;
        } else {
            return peek(parser);
        }
    }
}

static bool accept(Parser *parser, const char *word) {
    next(parser);
    bool found = comes(&parser->cursor, word, strlen(word));
    parser->cursor.offset += found ? strlen(word) : 0;
    return found;
}

static void require(Parser *parser, const char *word) {
    if (!accept(parser, word)) {
        expected(parser, word);
    }
}

/* Takes a name, or with `signs` a number. */
static ObBytes take_word(Parser *parser, const char *signs) {
    next(parser);
    ObBytes word = {parser->cursor.bytes.at + parser->cursor.offset, 0};
    for (; peek(parser) > 0; parser->cursor.offset++, word.count++) {
        int letter = ob_lower((char)peek(parser));
        if (!ob_is_digit((char)letter) && (letter < 'a' || letter > 'z') &&
            !strchr(signs, letter)) {
            break;
        }
    }
    return word;
}

static double take_number(Parser *parser) {
    static const struct {
        const char *word;
        double number;
    } named[] = {{"inf", INFINITY}, {"-inf", -INFINITY}, {"nan", NAN}, {"-nan", NAN}};
    for (size_t i = 0; !ob_is_digit((char)next(parser)) && i < OB_COUNT(named); i++) {
        if (accept(parser, named[i].word)) {
            return named[i].number;
        }
    }
    double number = 0;
    if (!ob_parse_number(take_word(parser, "+-."), &number)) {
        expected(parser, "a value");
    }
    return number;
}

static uint64_t take_hex(Parser *parser, size_t digits) {
    static const char hex[] = "0123456789abcdef";
    uint64_t number = 0;
    for (; digits > 0; digits--, parser->cursor.offset++) {
        const char *digit = memchr(hex, ob_lower((char)peek(parser)), sizeof hex - 1);
        if (!digit) {
            expected(parser, "a hexadecimal digit");
        }
        number = number << 4 | (uint64_t)(digit - hex);
    }
    return number;
}

static uint8_t take_escape(Parser *parser) {
    static const char letters[] = "abtnvfr"; /* These stand for the characters from 7 on. */
    if (ob_is_digit((char)peek(parser))) {
        int code = 0;
        for (int i = 0; i < 3 && ob_is_digit((char)peek(parser)); i++, parser->cursor.offset++) {
            code = 10 * code + peek(parser) - '0';
        }
        return (uint8_t)code;
    }
    uint8_t letter = *ob_take(&parser->cursor, 1, 1, "an escape").at;
    const char *found = memchr(letters, letter, sizeof letters - 1);
    if (letter == 'x') {
        return (uint8_t)take_hex(parser, 2);
    }
    return found ? (uint8_t)(found - letters + '\a') : letter;
}

static const char *take_string(Parser *parser) {
    ObBuffer out = {.job = parser->cursor.job};
    require(parser, "\"");
    for (int letter = peek(parser); letter != '"'; letter = peek(parser)) {
        if (letter == END) {
            expected(parser, "the end of a string");
        }
        parser->cursor.offset++;
        ob_put_u8(&out, letter == '\\' ? take_escape(parser) : (uint8_t)letter);
    }
    parser->cursor.offset++;
    ob_put_u8(&out, 0);
    return (const char *)out.bytes.at;
}

static int32_t take_size(Parser *parser) {
    double size = take_number(parser);
    if (!(size >= 0 && size <= INT32_MAX)) {
        expected(parser, "a userdata's size");
    }
    accept(parser, ",");
    return (int32_t)size;
}

static double take_element(Parser *parser, size_t digits) {
    if (digits == 0) {
        double number = take_number(parser);
        accept(parser, ",");
        return number;
    }
    size_t spare = 64 - 4 * digits;
    return ldexp((double)(int64_t)(take_hex(parser, digits) << spare), -(int)spare);
}

static PodArray take_userdata(Parser *parser) {
    static const char *const types[] = {"f64", "u8", "i16", "i32", "i64"};
    ObJob *job = parser->cursor.job;
    const char *name = take_string(parser);
    size_t type = 0;
    while (strcmp(name, types[type]) != 0) {
        if (++type == OB_COUNT(types)) {
            expected(parser, "a userdata of u8, i16, i32, i64 or f64");
        }
    }
    require(parser, ",");
    PodArray array = {.width = take_size(parser)};
    array.height = next(parser) == '"' ? 1 : take_size(parser);
    size_t total = (size_t)array.width * (size_t)array.height;
    require(parser, "\"");
    if (total > parser->cursor.bytes.count - parser->cursor.offset) {
        expected(parser, "as many elements as the userdata's size says");
    }
    OB_NEW(job, array.pixels, type == 1 ? total : 0);
    OB_NEW(job, array.numbers, type == 1 ? 0 : total);
    for (size_t i = 0; i < array.pixels.count; i++) {
        array.pixels.at[i] = (uint8_t)take_hex(parser, 2);
    }
    for (size_t i = 0; i < array.numbers.count; i++) {
        array.numbers.at[i] = take_element(parser, type > 0 ? (size_t)1 << type : 0);
    }
    require(parser, "\"");
    require(parser, ")");
    return array;
}

/* NOLINTBEGIN(misc-no-recursion): take_value bounds the depth */
static Pod *take_value(Parser *parser);

static const Pod *take_key(Parser *parser) {
    ObJob *job = parser->cursor.job;
    if (accept(parser, "[")) {
        const Pod *key = take_value(parser);
        if (!key) {
            expected(parser, "a key");
        }
        require(parser, "]");
        require(parser, "=");
        return key;
    }
    size_t start = parser->cursor.offset;
    ObBytes word = take_word(parser, "_");
    if (word.count > 0 && accept(parser, "=")) {
        return pod_new(job,
                       (Pod){POD_STRING, .text = ob_text_from_field(job, word.at, word.count)});
    }
    parser->cursor.offset = start;
    return NULL;
}

static Pod *take_fields(Parser *parser) {
    Pod *table = pod_new(parser->cursor.job, (Pod){.kind = POD_TABLE});
    while (!accept(parser, "}") && !(parser->is_open && peek(parser) == END)) {
        PodField field = {.key = take_key(parser)};
        field.value = take_value(parser);
        OB_PUSH(parser->cursor.job, table->fields, field);
        if (!accept(parser, ",") && peek(parser) != '}' && peek(parser) != END) {
            expected(parser, "a comma or }");
        }
    }
    return table;
}

static Pod *take_body(ObCursor cursor, int depth, PodFile *file) {
    Parser parser = {cursor, "", false, depth};
    file->is_base64 = comes(&parser.cursor, "b64:", 4);
    if (file->is_base64) {
        parser.cursor.offset += 4;
        parser.cursor = (ObCursor){cursor.job, pod_from_base64(&parser.cursor), 0};
    }
    file->is_lz4 = comes(&parser.cursor, "lz4", 4);
    if (file->is_lz4) {
        parser.cursor = (ObCursor){cursor.job, pod_from_lz4(&parser.cursor, &parser.is_open), 0};
    }
    parser.layer = file->is_base64 || file->is_lz4 ? " of the unpacked data" : "";
    Pod *root = next(&parser) == END ? NULL : take_value(&parser);
    if (next(&parser) > 0) {
        expected(&parser, "the end of the data");
    }
    return root;
}

static Pod *take_unmarked(Parser *parser) {
    ObCursor *cursor = &parser->cursor;
    ObJob *job = cursor->job;
    if (ob_is_digit((char)peek(parser))) {
        return pod_new(job, (Pod){POD_NUMBER, .number = take_number(parser)});
    }
    if (accept(parser, "{")) {
        return take_fields(parser);
    }
    if (peek(parser) == '"') {
        return pod_new(job, (Pod){POD_STRING, .text = take_string(parser)});
    }
    if (comes(cursor, "pxu", 4)) {
        return pod_new(job, (Pod){POD_ARRAY, .array = pod_from_pxu(cursor)});
    }
    if (comes(cursor, "str", 4)) {
        cursor->offset += 4;
        ObBytes text = ob_take(cursor, ob_take_i32(cursor, "a string's length"), 1, "a string");
        return pod_new(job,
                       (Pod){POD_STRING, .text = ob_text_from_field(job, text.at, text.count)});
    }
    if (comes(cursor, "lz4", 3) || comes(cursor, "pxu", 3)) {
        expected(parser, "packed data, but its zeros are gone; was it saved by a text editor?");
    }
    if (accept(parser, "userdata(")) {
        return pod_new(job, (Pod){POD_ARRAY, .array = take_userdata(parser)});
    }
    if (accept(parser, "unpod(")) {
        const char *text = take_string(parser);
        require(parser, ")");
        ObCursor inner = {job, {(uint8_t *)text, strlen(text)}, 0};
        return take_body(inner, parser->depth, &(PodFile){0});
    }
    bool truth = accept(parser, "true");
    if (truth || accept(parser, "false")) {
        return pod_new(job, (Pod){POD_BOOL, .number = truth});
    }
    return accept(parser, "nil") ? NULL
                                 : pod_new(job, (Pod){POD_NUMBER, .number = take_number(parser)});
}

static Pod *take_value(Parser *parser) {
    if (next(parser) == END) {
        expected(parser, "a value");
    }
    if (++parser->depth > OB_MAX_DEPTH) {
        expected(parser, "no more than the limit of 1,024 levels of nesting");
    }
    size_t start = parser->cursor.offset;
    Pod *value = take_unmarked(parser);
    parser->depth--;
    /* The bytes of one that was cut short are no use to a writer. */
    if (value && !(parser->is_open && peek(parser) == END)) {
        value->source = (ObBytes){parser->cursor.bytes.at + start, parser->cursor.offset - start};
    }
    return value;
}
/* NOLINTEND(misc-no-recursion) */

bool pod_sniff(ObBytes file) {
    ObCursor cursor = {NULL, file, 0};
    uint8_t room[64];
    ObBytes bytes = ob_text_start(file, (ObBytes){room, sizeof room});
    return ob_has_magic(bytes, "--[[pod") || comes(&cursor, "lz4", 4) ||
           ob_has_magic(bytes, "b64:") || ob_has_magic(bytes, "unpod(") || ob_has_magic(bytes, "{");
}

static const Pod *take_header(ObCursor *cursor) {
    skip_past(cursor, "]]");
    Parser parser = {{cursor->job, {cursor->bytes.at, cursor->offset - 2}, 4}, "", true, 0};
    if (cursor->bytes.at[cursor->offset - 2] != ']') {
        ob_fail(cursor->job, OB_DAMAGED, "byte %zu: expected ]] to end the header", cursor->offset);
    }
    cursor->offset += comes(cursor, "\r", 1);
    cursor->offset += comes(cursor, "\n", 1);
    if (!comes(&parser.cursor, "pod_", 4)) {
        accept(&parser, "pod");
        accept(&parser, ",");
    }
    return take_fields(&parser);
}

PodFile pod_read(ObJob *job, ObBytes whole) {
    ObBytes bytes = ob_text_of(job, whole);
    while (bytes.count > 0 && bytes.at[0] <= ' ') {
        bytes = (ObBytes){bytes.at + 1, bytes.count - 1};
    }
    ObCursor cursor = {job, bytes, 0};
    PodFile file = {.whole = whole,
                    .metadata = ob_has_magic(bytes, "--[[pod") ? take_header(&cursor) : NULL};
    file.header = (ObBytes){bytes.at, cursor.offset};
    const Pod *format = pod_get(file.metadata, "pod_format");
    if (pod_is(format, POD_STRING) && strcmp(format->text, "raw") == 0) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte %zu: this is a Picotron text file, such as code; expected data",
                cursor.offset);
    }
    file.root = take_body(cursor, 0, &file);
    return file;
}
