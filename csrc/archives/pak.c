/* Reads the directory of a PAK of Quake or Quake II. */
#include "archives/reading.h"

enum { HEADER_SIZE = 12, NAME_SIZE = 56, ENTRY_SIZE = 64, DAIKATANA_ENTRY_SIZE = 72 };

static ObMember member_at(const uint8_t *entry) {
    uint32_t size = ob_load_u32(entry + NAME_SIZE + 4);
    return (ObMember){.offset = ob_load_u32(entry + NAME_SIZE), .stored_size = size, .size = size};
}

/* Daikatana's entries have two more numbers: a size when compressed, and whether it is. */
static bool is_daikatanas(const ObArchiveFile *file, ObBytes directory) {
    bool fits = directory.count > 0 && directory.count % DAIKATANA_ENTRY_SIZE == 0;
    for (size_t at = 0; fits && at < directory.count; at += DAIKATANA_ENTRY_SIZE) {
        const uint8_t *entry = directory.at + at;
        uint64_t offset = member_at(entry).offset;
        fits = *entry && offset >= HEADER_SIZE && offset <= file->size &&
               ob_load_u32(entry + ENTRY_SIZE + 4) <= 1;
    }
    return fits;
}

ObArchiveIndex ob_read_pak_index(ObJob *job, ObArchiveFile *file) {
    ObBytes header = ob_read_table(job, file, 0, 1, HEADER_SIZE, "a PAK's header");
    uint64_t start = ob_load_u32(header.at + 4);
    uint64_t size = ob_load_u32(header.at + 8);
    ob_limit_members(job, size / ENTRY_SIZE, 8);
    ObBytes directory = ob_read_table(job, file, start, size, 1, "the directory");
    if (is_daikatanas(file, directory)) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte %llu: this is a PAK of Daikatana, with entries of 72 bytes; expected "
                "Quake's, with entries of 64",
                (unsigned long long)start);
    }
    if (size % ENTRY_SIZE != 0) {
        ob_fail(job, OB_DAMAGED,
                "byte 8: a directory of %llu bytes is not made of entries of 64; the file is "
                "damaged, or another game's",
                (unsigned long long)size);
    }
    ObArchiveIndex index = {.format = "pak"};
    ObBuffer names = {.job = job};
    OB_NEW(job, index.members, directory.count / ENTRY_SIZE);
    for (size_t i = 0; i < index.members.count; i++) {
        uint8_t *entry = directory.at + i * ENTRY_SIZE;
        index.members.at[i] = member_at(entry);
        ob_require_within(job, file, &index.members.at[i], start + i * ENTRY_SIZE);
        ob_put_name(&names, (ObBytes){entry, NAME_SIZE});
    }
    index.names = names.bytes;
    return index;
}
