#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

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
        if ((unsigned char)*letter < ' ' || strchr("*?\"<>|", *letter)) {
            *letter = '_';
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
