/* Reads the central directory of a zip. Python's zipfile takes half a second for 100,000 members,
 * since it makes an object of each. */
#include "archives/reading.h"

enum {
    END_SIZE = 22,
    LOCATOR_SIZE = 20,
    WIDE_END_SIZE = 56,
    ENTRY_SIZE = 46,
    WIDE_FIELDS = 1, /* The extra field of this id has the numbers that need 64 bits. */
    DEFLATE = 8,
    LONGEST_NAME = 1024,
};

typedef struct {
    uint64_t count, size, offset;
    bool is_split;
} Directory;

static Directory wide_directory(ObJob *job, ObArchiveFile *file, uint64_t offset) {
    ObBytes end = ob_read_table(job, file, offset, 1, WIDE_END_SIZE, "the end of a zip64");
    if (!ob_has_magic(end, "PK\6\6")) {
        ob_fail(job, OB_DAMAGED, "byte %llu: expected the end of a zip64; the file is damaged",
                (unsigned long long)offset);
    }
    return (Directory){ob_load_u64(end.at + 32), ob_load_u64(end.at + 40), ob_load_u64(end.at + 48),
                       ob_load_u32(end.at + 16) != 0};
}

/* The last record says where the directory is. A comment of up to 65,535 bytes may follow it. */
static Directory find_directory(ObJob *job, ObArchiveFile *file) {
    uint64_t size = OB_MIN(file->size, LOCATOR_SIZE + END_SIZE + UINT16_MAX);
    ObBytes tail = ob_read_table(job, file, file->size - size, size, 1, "the end of a zip");
    for (size_t after = tail.count; after >= END_SIZE; after--) {
        const uint8_t *end = tail.at + after - END_SIZE;
        if (memcmp(end, "PK\5\6", 4) != 0 || ob_load_u16(end + 20) > tail.count - after) {
            continue;
        }
        if (after >= END_SIZE + LOCATOR_SIZE && memcmp(end - LOCATOR_SIZE, "PK\6\7", 4) == 0) {
            return wide_directory(job, file, ob_load_u64(end - LOCATOR_SIZE + 8));
        }
        return (Directory){ob_load_u16(end + 10), ob_load_u32(end + 12), ob_load_u32(end + 16),
                           ob_load_u16(end + 4) != 0};
    }
    ob_fail(job, OB_DAMAGED,
            "byte %llu: expected a zip's directory at its end; the file is cut short or damaged",
            (unsigned long long)file->size);
}

static void widen(ObMember *member, ObBytes extra) {
    uint64_t *const numbers[] = {&member->size, &member->stored_size, &member->offset};
    for (size_t at = 0; at + 4 <= extra.count; at += 4U + ob_load_u16(extra.at + at + 2)) {
        size_t next = at + 4;
        size_t end = OB_MIN(extra.count, next + ob_load_u16(extra.at + at + 2));
        for (size_t i = 0; ob_load_u16(extra.at + at) == WIDE_FIELDS && i < 3; i++) {
            if (*numbers[i] == UINT32_MAX && next + 8 <= end) {
                *numbers[i] = ob_load_u64(extra.at + next);
                next += 8;
            }
        }
    }
}

static ObPacking packing_of(const uint8_t *entry) {
    uint16_t method = ob_load_u16(entry + 10);
    if (ob_load_u16(entry + 8) & 1U) {
        return OB_ENCRYPTED;
    }
    if (method == DEFLATE) {
        return OB_ZIP_DEFLATED;
    }
    return method == 0 ? OB_ZIP_STORED : OB_UNKNOWN_PACKING;
}

/* Returns the size of the entry that starts these bytes, or 0 if there is no whole one. */
static size_t entry_size(ObBytes rest) {
    if (rest.count < ENTRY_SIZE || !ob_has_magic(rest, "PK\1\2")) {
        return 0;
    }
    size_t size = (size_t)ENTRY_SIZE + ob_load_u16(rest.at + 28) + ob_load_u16(rest.at + 30) +
                  ob_load_u16(rest.at + 32);
    return size <= rest.count ? size : 0;
}

ObArchiveIndex ob_read_zip_index(ObJob *job, ObArchiveFile *file) {
    Directory found = find_directory(job, file);
    if (found.is_split) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: this is one part of a split zip; join the parts, or unpack them");
    }
    ob_limit_members(job, found.count, found.offset);
    ObBytes directory = ob_read_table(job, file, found.offset, found.size, 1, "the directory");
    ObArchiveIndex index = {.format = "zip"};
    ObBuffer names = {.job = job};
    /* Some writers let the count wrap at 65,536, so the directory's size decides. */
    for (size_t at = 0, size = 0; at < directory.count; at += size) {
        uint8_t *entry = directory.at + at;
        size = entry_size((ObBytes){entry, directory.count - at});
        if (size == 0) {
            ob_fail(job, OB_DAMAGED,
                    "byte %llu: expected an entry of the directory; the file is damaged",
                    (unsigned long long)found.offset + at);
        }
        ObBytes name = {entry + ENTRY_SIZE, ob_load_u16(entry + 28)};
        if (name.count > LONGEST_NAME) {
            ob_fail(job, OB_OVER_LIMIT, "byte %llu: a name passes the limit of 1,024 bytes",
                    (unsigned long long)found.offset + at);
        }
        ObMember member = {ob_load_u32(entry + 42), ob_load_u32(entry + 20),
                           ob_load_u32(entry + 24), packing_of(entry), ob_load_u32(entry + 16)};
        widen(&member, (ObBytes){name.at + name.count, ob_load_u16(entry + 30)});
        ob_require_within(job, file, &member, found.offset + at);
        if (name.count > 0 && name.at[name.count - 1] != '/' && name.at[name.count - 1] != '\\') {
            ob_limit_members(job, index.members.count + 1, found.offset + at);
            OB_PUSH(job, index.members, member);
            ob_put_name(&names, name);
        }
    }
    index.names = names.bytes;
    return index;
}
