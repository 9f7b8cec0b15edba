/* Describes what the library refuses, whatever the format. */
#pragma once

#include <stddef.h>

#define OB_MAX_FILE_BYTES ((size_t)1 << 30)
#define OB_MAX_MEMORY_BYTES ((size_t)1 << 31)

enum {
    OB_MAX_NODES = 65535,
    OB_MAX_DEPTH = 1024,
    OB_MAX_KEYS = 16000000,
};
