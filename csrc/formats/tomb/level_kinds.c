/* Names the levels that we don't read. */
#include "base/text.h"
#include "formats/tomb/level.h"

#define MAGIC(text) .magic = (text), .size = sizeof(text) - 1

static const char of_the_pc[] = "open the level of the original game for the PC";
static const char playstation[] = "a Tomb Raider level for the PlayStation";
static const char saturn[] = "a Tomb Raider level for the Saturn";

/* Not all console levels have a mark, so some go by their extension. */
static const struct {
    const char *kind, *advice, *magic;
    size_t size, at;
    const char *extension;
} kinds[] = {
    {"a TRNG level that its author has encrypted", "ask the author for its wad", MAGIC("TR4c")},
    {"a level of the remastered Tomb Raider 4", of_the_pc, MAGIC("TRX4")},
    {"a level of the remastered Tomb Raider 5", of_the_pc, MAGIC("TRX5")},
    {"a TombEngine level", "open the .wad2 that it was built from", MAGIC("TEN\0")},
    {saturn, of_the_pc, MAGIC("ROOMFILE"), .extension = ".sat"},
    {playstation, of_the_pc, MAGIC("pBAV"), .at = 4, .extension = ".psx"},
    {playstation, of_the_pc, MAGIC("\xC8\xFF\xFF\xFF")},
};

void level_refuse_other_kinds(ObJob *job, ObFile file) {
    for (size_t i = 0; i < OB_COUNT(kinds); i++) {
        bool has_mark = file.bytes.count >= kinds[i].at + kinds[i].size &&
                        ob_same_bytes(&file.bytes.at[kinds[i].at], kinds[i].magic, kinds[i].size);
        if (has_mark ||
            (kinds[i].extension && ob_ends_ignoring_case(file.name, kinds[i].extension))) {
            ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: this is %s, which oldbones does not read; %s",
                    kinds[i].kind, kinds[i].advice);
        }
    }
    if (ob_ends_ignoring_case(file.name, ".trc") && file.bytes.count > 0 &&
        !level_sniff(file.bytes)) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: this is no Tomb Raider level for the PC, but may be for the Dreamcast; %s",
                of_the_pc);
    }
}
