#include "archives/kinds.h"

#include "base/text.h"

#define MAGIC(text) .magic = (text), .size = sizeof(text) - 1

/* A text might start with some of the marks too, but has no NUL among so many bytes. */
enum { HEADER_SIZE = 64 };

static const struct {
    const char *kind, *magic;
    size_t size, at;
    bool could_be_text;
} archives[] = {
    {"a BioWare HAK archive", MAGIC("HAK "), .could_be_text = true},
    {"a BioWare ERF archive", MAGIC("ERF "), .could_be_text = true},
    {"a BioWare MOD archive", MAGIC("MOD "), .could_be_text = true},
    {"a BioWare NWM archive", MAGIC("NWM "), .could_be_text = true},
    {"a BioWare SAV archive", MAGIC("SAV "), .could_be_text = true},
    {"a BioWare RIM archive", MAGIC("RIM "), .could_be_text = true},
    {"a BioWare BIF archive", MAGIC("BIFF"), .could_be_text = true},
    {"a BioWare KEY file, the index of BIF archives", MAGIC("KEY "), .could_be_text = true},
    {"an SQLite database, such as an NWSync archive", MAGIC("SQLite format 3\0")},
    {"a Quake PAK archive", MAGIC("PACK"), .could_be_text = true},
    {"a zip archive", MAGIC("PK\3\4")},
    {"a zip archive", MAGIC("PK\5\6")},
    {"a zip archive", MAGIC("PK\7\10")},
    {"a tar archive", MAGIC("ustar\00000"), .at = 257},
    {"a tar archive", MAGIC("ustar  \0"), .at = 257},
    {"a 7z archive", MAGIC("7z\xBC\xAF\x27\x1C")},
    {"a RAR archive", MAGIC("Rar!\x1A\7")},
    {"a cabinet archive", MAGIC("MSCF\0\0\0\0")},
    {"an ar archive", MAGIC("!<arch>\n")},
    {"a gzip archive", MAGIC("\x1F\x8B\10")},
    {"a bzip2 archive", MAGIC("1AY&SY"), .at = 4},
    {"an xz archive", MAGIC("\3757zXZ\0")},
    {"a Zstandard archive", MAGIC("\x28\xB5\x2F\xFD")},
};

const char *ob_archive_kind(ObBytes bytes) {
    bool is_text = ob_before_nul(bytes, HEADER_SIZE).count == OB_MIN(bytes.count, HEADER_SIZE);
    for (size_t i = 0; i < OB_COUNT(archives); i++) {
        if (bytes.count >= archives[i].at + archives[i].size &&
            memcmp(bytes.at + archives[i].at, archives[i].magic, archives[i].size) == 0 &&
            !(is_text && archives[i].could_be_text)) {
            return archives[i].kind;
        }
    }
    return NULL;
}
