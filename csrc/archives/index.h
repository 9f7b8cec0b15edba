/* Reads the index of an archive: the names of its members, and where their bytes lie. */
#pragma once

#include "base/job.h"

enum { OB_MAX_MEMBERS = 1 << 20 };

typedef struct ObArchiveFile ObArchiveFile;

/* An archive may be larger than memory, so a reader asks for only those parts that it needs. */
struct ObArchiveFile {
    uint64_t size;
    /* Returns exactly that range, which lies within the size, or fails the job. */
    ObBytes (*read)(ObJob *job, ObArchiveFile *file, uint64_t offset, size_t count);
    void *context;
};

/* addon/oldbones/_members.py has the same numbers. */
typedef enum {
    OB_STORED,
    OB_XRES,   /* BioWare's header comes first, and names the algorithm. */
    OB_IN_BIF, /* `extra` is the number of a BIF, and `offset` that of an entry in it. */
    OB_UNKNOWN_PACKING,
} ObPacking;

typedef struct {
    uint64_t offset, stored_size, size;
    uint32_t packing;
    uint32_t extra; /* In an ERF this is the member's place in the table of keys. */
} ObMember;

typedef struct {
    const char *format; /* It is "pak", "erf", "key" or "bif". */
    OB_ARRAY(ObMember) members;
    /* Each name ends in a NUL. They are one block, since there may be a million. A BIF has none. */
    ObBytes names;
    ObBytes bif_names; /* A KEY lists its BIFs here, in the same way. */
} ObArchiveIndex;

/* Reads any archive that oldbones opens, but for a zip, which Python's library reads. Every member
 * that it returns lies within the file. */
ObArchiveIndex ob_read_index(ObJob *job, ObArchiveFile *file);

/* Tells by a file's first bytes whether `ob_read_index` has a reader for it. */
bool ob_has_index(ObBytes head);
