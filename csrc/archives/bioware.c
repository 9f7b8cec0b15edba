/* Reads the tables of Neverwinter Nights' ERF, KEY and BIF files, in versions V1 and E1. */
#include <stdio.h>

#include "archives/reading.h"
#include "archives/resource_types.h"
#include "base/text.h"

enum {
    NAME_SIZE = 16,
    SHA1_SIZE = 20,
    NO_TYPE = 0xFFFF, /* A key of this type is to be skipped. */
    ERF_HEADER_SIZE = 160,
    KEY_HEADER_SIZE = 64,
    BIF_HEADER_SIZE = 20,
    BIF_ROW_SIZE = 12,
    ENTRY_BITS = 20, /* The rest of a key's id is the number of its BIF. */
    MOST_BIFS = 1 << (32 - ENTRY_BITS),
    LONGEST_BIF_NAME = 1024,
};

/* Tells whether it is of the Enhanced Edition's version, and refuses all but that and the first. */
static bool is_enhanced(ObJob *job, ObBytes header, const char *first, const char *enhanced) {
    const uint8_t *version = header.at + 4;
    if (memcmp(version, first, 4) == 0 || memcmp(version, enhanced, 4) == 0) {
        return *version == 'E';
    }
    const char *kind = memcmp(version, "V1.1", 4) == 0
                           ? "version V1.1, of Neverwinter Nights 2 or another later game"
                           : "a version that oldbones does not know";
    ob_fail(job, OB_UNKNOWN_FORMAT, "byte 4: this archive is of %s; expected \"%s\" or \"%s\"",
            kind, first, enhanced);
}

/* Letter case means nothing in the game. An unknown type keeps its number as its extension. */
static void put_resource_name(ObBuffer *names, ObBytes key, uint16_t type) {
    ObBytes name = ob_before_nul(key, NAME_SIZE);
    uint8_t *letters = ob_extend(names, name.count + 1);
    for (size_t i = 0; i < name.count; i++) {
        letters[i] = (uint8_t)ob_lower((char)name.at[i]);
    }
    letters[name.count] = '.';
    char number[8];
    const char *extension = ob_resource_extension(type);
    if (!extension) {
        (void)snprintf(number, sizeof number, "%u", (unsigned)type);
        extension = number;
    }
    ob_put(names, extension, strlen(extension) + 1);
}

/* `packing` is NULL in the first version, and else leads to the compression and the plain size. */
static ObMember member_at(const uint8_t *place, const uint8_t *packing) {
    ObMember member = {.offset = ob_load_u32(place), .stored_size = ob_load_u32(place + 4)};
    member.size = member.stored_size;
    if (packing && ob_load_u32(packing) != 0 && member.stored_size > 0) {
        member.packing = ob_load_u32(packing) == 1 ? OB_XRES : OB_UNKNOWN_PACKING;
        member.size = ob_load_u32(packing + 4);
    }
    return member;
}

ObArchiveIndex ob_read_erf_index(ObJob *job, ObArchiveFile *file) {
    ObBytes header = ob_read_table(job, file, 0, 1, ERF_HEADER_SIZE, "an ERF's header");
    bool enhanced = is_enhanced(job, header, "V1.0", "E1.0");
    size_t key_size = enhanced ? 24 + SHA1_SIZE : 24;
    size_t place_size = enhanced ? 16 : 8;
    uint32_t count = ob_load_u32(header.at + 16);
    uint64_t start = ob_load_u32(header.at + 28);
    ob_limit_members(job, count, 16);
    ObBytes keys = ob_read_table(job, file, ob_load_u32(header.at + 24), count, key_size, "keys");
    ObBytes places = ob_read_table(job, file, start, count, place_size, "the members' places");
    ObArchiveIndex index = {.format = "erf", .members.at = ob_alloc(job, count, sizeof(ObMember))};
    ObBuffer names = {.job = job};
    for (uint32_t i = 0; i < count; i++) {
        ObBytes key = {keys.at + i * key_size, key_size};
        const uint8_t *place = places.at + i * place_size;
        uint16_t type = ob_load_u16(key.at + NAME_SIZE + 4);
        if (type != NO_TYPE) {
            ObMember member = member_at(place, enhanced ? place + 8 : NULL);
            member.extra = i;
            ob_require_within(job, file, &member, start + i * place_size);
            index.members.at[index.members.count++] = member;
            put_resource_name(&names, key, type);
        }
    }
    index.names = names.bytes;
    return index;
}

static ObBytes read_bif_names(ObJob *job, ObArchiveFile *file, uint32_t count, uint64_t start) {
    if (count > MOST_BIFS) {
        ob_fail(job, OB_DAMAGED, "byte 8: it lists %u BIFs, but a key can name only %d",
                (unsigned)count, MOST_BIFS);
    }
    ObBytes rows = ob_read_table(job, file, start, count, BIF_ROW_SIZE, "the table of BIFs");
    ObBuffer names = {.job = job};
    for (size_t at = 0; at < rows.count; at += BIF_ROW_SIZE) {
        size_t length = OB_MIN(ob_load_u16(rows.at + at + 8), LONGEST_BIF_NAME);
        uint32_t offset = ob_load_u32(rows.at + at + 4);
        ob_put_name(&names, ob_read_table(job, file, offset, length, 1, "a BIF's name"));
    }
    return names.bytes;
}

ObArchiveIndex ob_read_key_index(ObJob *job, ObArchiveFile *file) {
    ObBytes header = ob_read_table(job, file, 0, 1, KEY_HEADER_SIZE, "a KEY's header");
    size_t key_size = is_enhanced(job, header, "V1  ", "E1  ") ? 22 + SHA1_SIZE : 22;
    uint32_t bifs = ob_load_u32(header.at + 8);
    uint32_t count = ob_load_u32(header.at + 12);
    uint64_t start = ob_load_u32(header.at + 20);
    ob_limit_members(job, count, 12);
    ObBytes keys = ob_read_table(job, file, start, count, key_size, "keys");
    ObArchiveIndex index = {.format = "key", .members.at = ob_alloc(job, count, sizeof(ObMember))};
    index.bif_names = read_bif_names(job, file, bifs, ob_load_u32(header.at + 16));
    ObBuffer names = {.job = job};
    for (size_t at = 0; at < keys.count; at += key_size) {
        uint16_t type = ob_load_u16(keys.at + at + NAME_SIZE);
        uint32_t id = ob_load_u32(keys.at + at + NAME_SIZE + 2);
        if (type == NO_TYPE) {
            continue;
        }
        ObMember member = {id % (1U << ENTRY_BITS), .packing = OB_IN_BIF,
                           .extra = id >> ENTRY_BITS};
        if (member.extra >= bifs) {
            ob_fail(job, OB_DAMAGED,
                    "byte %llu: a key names BIF %u, but the file lists %u; it is damaged",
                    (unsigned long long)start + at, (unsigned)member.extra, (unsigned)bifs);
        }
        index.members.at[index.members.count++] = member;
        put_resource_name(&names, (ObBytes){keys.at + at, key_size}, type);
    }
    index.names = names.bytes;
    return index;
}

ObArchiveIndex ob_read_bif_index(ObJob *job, ObArchiveFile *file) {
    ObBytes header = ob_read_table(job, file, 0, 1, BIF_HEADER_SIZE, "a BIF's header");
    bool enhanced = is_enhanced(job, header, "V1  ", "E1  ");
    size_t entry_size = enhanced ? 24 : 16;
    uint32_t count = ob_load_u32(header.at + 8);
    uint64_t start = ob_load_u32(header.at + 16);
    ob_limit_members(job, count, 8);
    ObBytes entries = ob_read_table(job, file, start, count, entry_size, "entries");
    ObArchiveIndex index = {.format = "bif"};
    OB_NEW(job, index.members, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = entries.at + i * entry_size;
        index.members.at[i] = member_at(entry + 4, enhanced ? entry + 16 : NULL);
        ob_require_within(job, file, &index.members.at[i], start + i * entry_size);
    }
    return index;
}
