#include "archives/index.h"

#include "archives/kinds.h"
#include "archives/reading.h"

/* This reaches past the mark of a tar archive, which lies furthest in. */
enum { HEAD_SIZE = 512 };

typedef ObArchiveIndex Reader(ObJob *job, ObArchiveFile *file);

static const struct {
    const char *magic;
    Reader *read;
} readers[] = {
    {"PACK", ob_read_pak_index}, {"ERF ", ob_read_erf_index}, {"HAK ", ob_read_erf_index},
    {"MOD ", ob_read_erf_index}, {"NWM ", ob_read_erf_index}, {"SAV ", ob_read_erf_index},
    {"KEY ", ob_read_key_index}, {"BIFF", ob_read_bif_index},
};

static Reader *reader_of(ObBytes head) {
    for (size_t i = 0; i < OB_COUNT(readers); i++) {
        if (ob_has_magic(head, readers[i].magic)) {
            return readers[i].read;
        }
    }
    return NULL;
}

bool ob_has_index(ObBytes head) {
    return reader_of(head) != NULL;
}

ObArchiveIndex ob_read_index(ObJob *job, ObArchiveFile *file) {
    ObBytes head = ob_read_table(job, file, 0, OB_MIN(file->size, HEAD_SIZE), 1, "a header");
    Reader *read = reader_of(head);
    if (read) {
        return read(job, file);
    }
    const char *kind = ob_archive_kind(head);
    if (ob_has_magic(head, "version https://git-lfs")) {
        kind = "a pointer of Git LFS, whose file is yet to be fetched";
    } else if (!kind) {
        kind = head.count == 0 ? "an empty file" : "no archive that oldbones knows";
    }
    ob_fail(job, OB_UNKNOWN_FORMAT,
            "byte 0: this is %s; expected a PAK, PK3 or other zip, ERF, HAK, MOD or KEY", kind);
}
