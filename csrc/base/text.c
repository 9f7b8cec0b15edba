#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/cursor.h"

const char *ob_text_from_field(ObJob *job, const void *field, size_t size) {
    const char *end = size > 0 ? memchr(field, 0, size) : NULL;
    size_t length = end ? (size_t)(end - (const char *)field) : size;
    char *text = ob_alloc(job, length + 1, 1);
    ob_copy_bytes(text, field, length);
    return text;
}

const char *ob_print(ObJob *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = ob_alloc(job, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static bool continues_letter(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

size_t ob_whole_letters(const char *text, size_t length) {
    for (size_t taken = 1; taken < OB_LONGEST_UTF8 && taken <= length; taken++) {
        if (!continues_letter(text[length - taken])) {
            uint8_t lead = (uint8_t)text[length - taken];
            size_t size = (size_t)1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
            return size > taken ? length - taken : length;
        }
    }
    return length;
}

const char *ob_cut_text(ObJob *job, const char *text, size_t most) {
    return strlen(text) > most ? ob_text_from_field(job, text, ob_whole_letters(text, most)) : text;
}

const char *ob_text_tail(const char *text, size_t most) {
    size_t length = strlen(text);
    size_t start = length - OB_MIN(length, most);
    while (start > 0 && continues_letter(text[start])) {
        start++;
    }
    return text + start;
}

bool ob_same_ignoring_case(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (ob_lower(a[i]) != ob_lower(b[i])) {
            return false;
        }
        if (!a[i]) {
            break;
        }
    }
    return true;
}

bool ob_starts_ignoring_case(const char *text, const char *prefix) {
    return ob_same_ignoring_case(text, prefix, strlen(prefix));
}

bool ob_ends_ignoring_case(const char *text, const char *ending) {
    return strlen(text) >= strlen(ending) &&
           ob_same_name(text + strlen(text) - strlen(ending), ending);
}

const char *ob_value_for(ObTextPairs pairs, const char *key, const char *fallback) {
    for (size_t i = pairs.count; i-- > 0;) {
        if (strcmp(pairs.at[i].key, key) == 0) {
            return pairs.at[i].value;
        }
    }
    return fallback;
}

static bool has_utf16_mark(ObBytes file) {
    return ob_has_magic(file, "\xFF\xFE") || ob_has_magic(file, "\xFE\xFF");
}

ObBytes ob_decode_text(ObBytes file, ObBytes room) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if (ob_has_magic(file, utf8_mark)) {
        return (ObBytes){file.at + strlen(utf8_mark), file.count - strlen(utf8_mark)};
    }
    if (!has_utf16_mark(file)) {
        return file;
    }
    bool little = file.at[0] == 0xFF;
    ObBytes text = {room.at, 0};
    uint32_t high = 0;
    for (size_t i = 2; i + 1 < file.count && text.count + OB_LONGEST_UTF8 <= room.count; i += 2) {
        uint32_t unit = (uint32_t)file.at[i + little] << 8 | file.at[i + !little];
        if (unit >> 10 == 0xD800 >> 10) {
            high = 0x10000 + ((unit & 0x3FF) << 10);
        } else if (unit != 0xFEFF) {
            uint32_t code = unit >> 10 == 0xDC00 >> 10 ? high + (unit & 0x3FF) : unit;
            text.count += ob_encode_utf8(code, &text.at[text.count]);
        }
    }
    return text;
}

ObBytes ob_text_of(ObJob *job, ObBytes file) {
    ObBytes room = {0};
    if (has_utf16_mark(file)) {
        OB_NEW(job, room, file.count / 2 * OB_LONGEST_UTF8);
    }
    return ob_decode_text(file, room);
}

ObBytes ob_before_nul(ObBytes text, size_t most) {
    text.count = OB_MIN(text.count, most);
    const uint8_t *nul = text.count > 0 ? memchr(text.at, 0, text.count) : NULL;
    return (ObBytes){text.at, nul ? (size_t)(nul - text.at) : text.count};
}

ObBytes ob_text_start(ObBytes file, ObBytes room) {
    ObBytes text = ob_decode_text(file, room);
    text = ob_before_nul(text, room.count);
    while (text.count > 0 && strchr(" \t\r\n", text.at[0])) {
        text = (ObBytes){text.at + 1, text.count - 1};
    }
    return text;
}

const char *ob_line_ending(ObBytes text, const char *usual) {
    bool feeds = text.count > 0 && memchr(text.at, '\n', text.count);
    if (text.count > 0 && memchr(text.at, '\r', text.count)) {
        return feeds ? "\r\n" : "\r";
    }
    return feeds ? "\n" : usual;
}

bool ob_ends_within_line(ObBytes text) {
    return text.count > 0 && text.at[text.count - 1] != '\n' && text.at[text.count - 1] != '\r';
}

const char *ob_file_name(const char *path) {
    const char *name = path;
    for (const char *letter = path; *letter; letter++) {
        if (*letter == '/' || *letter == '\\' || *letter == ':') {
            name = letter + 1;
        }
    }
    return name;
}

const char *ob_file_stem(ObJob *job, const char *path) {
    const char *name = ob_file_name(path);
    const char *dot = strrchr(name, '.');
    return ob_text_from_field(job, name, dot ? (size_t)(dot - name) : strlen(name));
}

bool ob_same_name(const char *a, const char *b) {
    return ob_same_ignoring_case(a, b, SIZE_MAX);
}

const char *ob_safe_stem(ObJob *job, const char *path) {
    char *stem = (char *)ob_file_stem(job, path);
    for (char *letter = stem; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || strchr("*?\"<>|", *letter) ||
            (letter == stem && *letter == ' ')) {
            *letter = '_';
        }
    }
    return stem;
}

const char *ob_new_stem(ObJob *job, const char *path) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    const char *stem = ob_safe_stem(job, path);
    size_t length = strcspn(stem, ".");
    for (size_t i = 0; i < OB_COUNT(devices); i++) {
        bool fits = i < 4 ? length == 3 : length == 4 && ob_is_digit(stem[3]);
        if (fits && ob_starts_ignoring_case(stem, devices[i])) {
            return ob_print(job, "%.*s_%s", (int)length, stem, stem + length);
        }
    }
    return stem;
}

bool ob_holds_ignoring_case(const char *text, const char *part) {
    while (*text && !ob_starts_ignoring_case(text, part)) {
        text++;
    }
    return *text;
}

const char *ob_identifier(ObJob *job, const char *name) {
    char *word = ob_clone(job, name, strlen(name) + 1, 1);
    for (char *letter = word; *letter; letter++) {
        bool plain = ob_is_digit(*letter) || (ob_lower(*letter) >= 'a' && ob_lower(*letter) <= 'z');
        *letter = (char)(plain ? *letter : '_');
    }
    return word;
}
