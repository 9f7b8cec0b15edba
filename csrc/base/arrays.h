/* Defines arrays that carry their length. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define OB_ARRAY(Type)                                                                             \
    struct {                                                                                       \
        Type *at;                                                                                  \
        size_t count;                                                                              \
    } /* NOLINT(bugprone-macro-parentheses) */

typedef OB_ARRAY(uint8_t) ObBytes;
typedef OB_ARRAY(int32_t) ObInts;
typedef OB_ARRAY(float) ObFloats;
typedef OB_ARRAY(double) ObDoubles;
typedef OB_ARRAY(const char *) ObTexts;

typedef struct {
    const char *key, *value;
} ObTextPair;

typedef OB_ARRAY(ObTextPair) ObTextPairs;

/* This is an index that points at nothing. */
enum { OB_NONE = -1 };

#define OB_COUNT(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
#define OB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OB_MAX(a, b) ((a) > (b) ? (a) : (b))

/* These two are memcmp and memcpy, but are defined for empty arrays too. */
static inline bool ob_same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || a == b || memcmp(a, b, size) == 0;
}

static inline void ob_copy_bytes(void *to, const void *from, size_t size) {
    if (size > 0) {
        memcpy(to, from, size);
    }
}

/* Returns whether two arrays hold the same bits. */
#define OB_SAME(a, b)                                                                              \
    ((a).count == (b).count && ob_same_bytes((a).at, (b).at, (a).count * sizeof *(a).at))

static inline bool ob_in_range(int64_t index, size_t count) {
    return index >= 0 && (uint64_t)index < count;
}
