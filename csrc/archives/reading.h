/* Holds what the readers of all archives share. */
#pragma once

#include "archives/index.h"
#include "base/buffer.h"
#include "base/cursor.h"

/* Returns `count` items of `size` bytes from the file. `what` names them in the error. */
ObBytes ob_read_table(ObJob *job, ObArchiveFile *file, uint64_t offset, uint64_t count, size_t size,
                      const char *what);

/* Fails if an archive may not have so many members. `offset` is the byte that the error names. */
void ob_limit_members(ObJob *job, uint64_t count, uint64_t offset);

/* Fails unless the member lies within the file. `offset` is that of its entry. */
void ob_require_within(ObJob *job, const ObArchiveFile *file, const ObMember *member,
                       uint64_t offset);

/* Appends a name up to its first NUL, and then a NUL. */
void ob_put_name(ObBuffer *names, ObBytes field);

ObArchiveIndex ob_read_pak_index(ObJob *job, ObArchiveFile *file);
ObArchiveIndex ob_read_erf_index(ObJob *job, ObArchiveFile *file);
ObArchiveIndex ob_read_key_index(ObJob *job, ObArchiveFile *file);
ObArchiveIndex ob_read_bif_index(ObJob *job, ObArchiveFile *file);
