#include "archives/reading.h"

#include "base/text.h"

enum { LARGEST_TABLE = 1 << 28 };

ObBytes ob_read_table(ObJob *job, ObArchiveFile *file, uint64_t offset, uint64_t count, size_t size,
                      const char *what) {
    if (offset > file->size || count > (file->size - offset) / size) {
        ob_fail(job, OB_DAMAGED,
                "byte %llu: expected %s (%llu x %zu bytes), but the file has %llu bytes; it is cut "
                "short or damaged",
                (unsigned long long)offset, what, (unsigned long long)count, size,
                (unsigned long long)file->size);
    }
    if (count * size > LARGEST_TABLE) {
        ob_fail(job, OB_OVER_LIMIT, "byte %llu: %s passes the limit of 256 MiB an index",
                (unsigned long long)offset, what);
    }
    return file->read(job, file, offset, (size_t)count * size);
}

void ob_limit_members(ObJob *job, uint64_t count, uint64_t offset) {
    if (count > OB_MAX_MEMBERS) {
        ob_fail(job, OB_OVER_LIMIT,
                "byte %llu: a count of %llu passes the limit of 1,048,576 members an archive",
                (unsigned long long)offset, (unsigned long long)count);
    }
}

static bool lies_within(const ObArchiveFile *file, const ObMember *member) {
    return member->stored_size == 0 ||
           (member->offset <= file->size && member->stored_size <= file->size - member->offset);
}

void ob_require_within(ObJob *job, const ObArchiveFile *file, const ObMember *member,
                       uint64_t offset) {
    if (!lies_within(file, member)) {
        ob_fail(job, OB_DAMAGED,
                "byte %llu: expected a member of %llu bytes at byte %llu, but the file has %llu "
                "bytes; it is cut short or damaged",
                (unsigned long long)offset, (unsigned long long)member->stored_size,
                (unsigned long long)member->offset, (unsigned long long)file->size);
    }
}

void ob_put_name(ObBuffer *names, ObBytes field) {
    ObBytes name = ob_before_nul(field, field.count);
    ob_put(names, name.at, name.count);
    ob_put_u8(names, 0);
}
