/* What every format provides. Readers and writers work on memory. */
#pragma once

#include "model/document.h"

typedef struct {
    const char *name; /* with no folder */
    ObBytes bytes;
} ObFile;

typedef OB_ARRAY(ObFile) ObFiles;

typedef struct {
    const ObDocument *document;
    const ObDocument *base; /* as it was read, in any format; NULL to encode everything */
    const char *name;       /* of the file to write */
    ObAttributes options;
} ObWriteRequest;

typedef struct {
    const char *name;
    const char *title;
    const char *extension;
    double metres_per_unit;
    bool (*sniff)(ObBytes bytes);
    /* The document may point into the file's bytes. */
    void (*read)(ObJob *job, ObFile file, ObDocument *document);
    /* Returns the file's bytes, and adds any files that go beside it. */
    ObBytes (*write)(ObJob *job, const ObWriteRequest *request, ObFiles *companions);
} ObFormat;

/* The base's record of its bytes, if it was read in this format. */
static inline const void *ob_base_encoding(const ObWriteRequest *request, const ObFormat *format) {
    return request->base && strcmp(request->base->format, format->name) == 0
               ? request->base->encoding
               : NULL;
}
