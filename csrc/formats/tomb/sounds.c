#include "formats/tomb/sounds.h"

#include "base/cursor.h"
#include "base/scanner.h"
#include "base/text.h"

typedef struct {
    uint16_t first_line;
    uint8_t volume, range, chance, pitch;
    uint16_t flags; /* The bits from 2 up hold the number of samples. */
} Sound;

typedef struct {
    ObCursor file;
    size_t slots;
    ObBytes map, sounds;
    /* This has a number for each line of the .sam, which is its sample's among all of the
     * game's. */
    ObBytes ids;
    ObBytes rest;
} Table;

static size_t slots_of(int32_t game) {
    return game == TOMB_TRNG ? 2048 : 370;
}

ObBytes wad_no_sounds(ObJob *job, int32_t game) {
    ObBuffer out = {.job = job};
    memset(ob_extend(&out, 2 * slots_of(game)), 0xFF, 2 * slots_of(game));
    ob_extend(&out, 2 * sizeof(int32_t));
    return out.bytes;
}

static const char *name_of(ObJob *job, const TombWad *wad, const char *extension) {
    return ob_print(job, "%s%s", ob_file_stem(job, wad->file.name), extension);
}

static ObBytes bytes_of(ObJob *job, const TombWad *wad, const char *extension) {
    const ObFile *file = ob_find_file(wad->companions, name_of(job, wad, extension));
    return file ? file->bytes : (ObBytes){0};
}

static void parse(ObJob *job, void *data) {
    (void)job;
    Table *table = data;
    table->map = ob_take(&table->file, (int64_t)table->slots, 2, "the .sfx's map");
    table->sounds = ob_take(&table->file, ob_take_i32(&table->file, "the .sfx's sounds"),
                            sizeof(Sound), "the .sfx's sounds");
    table->ids = ob_take(&table->file, ob_take_i32(&table->file, "the .sfx's samples"), 4,
                         "the .sfx's samples");
    table->rest = ob_take_rest(&table->file);
}

static ObTexts lines_of(ObJob *job, ObBytes text) {
    ObTexts lines = {0};
    ObScanner scanner = {text, 0, 0};
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        OB_PUSH(job, lines, ob_text_from_field(job, line.at, line.count));
    }
    return lines;
}

ObTexts wad_sound_names(ObJob *job, const TombWad *wad) {
    Table table = {.file = {job, bytes_of(job, wad, ".sfx"), 0}, .slots = slots_of(wad->game)};
    ObTexts names = {0};
    if (table.file.bytes.count == 0 || !ob_attempt(job, parse, &table)) {
        return names;
    }
    ObTexts lines = lines_of(job, bytes_of(job, wad, ".sam"));
    OB_NEW(job, names, table.slots);
    for (size_t i = 0; i < names.count; i++) {
        int32_t sound = ob_load_i16(&table.map.at[2 * i]);
        if (ob_in_range(sound, table.sounds.count / sizeof(Sound))) {
            size_t line = ob_load_u16(&table.sounds.at[(size_t)sound * sizeof(Sound)]);
            names.at[i] = line < lines.count ? ob_file_stem(job, lines.at[line]) : "";
        }
    }
    return names;
}

static size_t free_number(ObJob *job, const Table *table, int32_t number) {
    for (size_t i = table->slots; i-- > 0;) {
        if (ob_load_i16(&table->map.at[2 * i]) < 0 && (number == OB_NONE || (size_t)number == i)) {
            return i;
        }
    }
    ob_fail(job, OB_BAD_ARGUMENT,
            "choose a sound's number from 0 to %zu that the wad does not have yet",
            table->slots - 1);
}

/* The number must only differ from those of the wad's other samples. */
static int32_t free_id(ObBytes ids) {
    size_t count = ids.count / 4;
    int32_t highest = OB_NONE;
    for (size_t i = 0; i < count; i++) {
        int32_t id = ob_load_i32(&ids.at[4 * i]);
        highest = id < INT32_MAX ? OB_MAX(highest, id) : highest;
    }
    return highest + 1;
}

/* Blank lines at the end name no samples. */
static ObBytes without_blank_end(ObBytes text) {
    while (text.count > 0 && text.at[text.count - 1] <= ' ') {
        text.count--;
    }
    return text;
}

ObFiles wad_add_sound(ObJob *job, const TombWad *wad, int32_t number, const char *sample) {
    ObBytes old = bytes_of(job, wad, ".sfx");
    Table table = {.file = {job, old.count > 0 ? old : wad_no_sounds(job, wad->game), 0},
                   .slots = slots_of(wad->game)};
    parse(job, &table);
    size_t slot = free_number(job, &table, number);
    if (!*sample || strpbrk(sample, "\r\n")) {
        ob_fail(job, OB_BAD_ARGUMENT, "a sound needs the name of its .wav file");
    }
    ObBytes whole = bytes_of(job, wad, ".sam");
    ObBytes text = without_blank_end(whole);
    size_t line = lines_of(job, text).count;
    if (line != table.ids.count / 4) {
        ob_fail(job, OB_DAMAGED,
                "%s counts %zu samples, but %s names %zu; put the two that belong together beside "
                "the wad",
                name_of(job, wad, ".sfx"), table.ids.count / 4, name_of(job, wad, ".sam"), line);
    }
    if (line > UINT16_MAX || table.sounds.count / sizeof(Sound) >= INT16_MAX) {
        ob_fail(job, OB_CANT_HOLD, "%s has no room for another sound", name_of(job, wad, ".sfx"));
    }
    bool bare = whole.count > 0 && memchr(whole.at, '\n', whole.count) &&
                !memchr(whole.at, '\r', whole.count);
    const char *line_end = bare ? "\n" : "\r\n";
    ObBuffer samples = {.job = job};
    ob_put(&samples, text.at, text.count);
    ob_put_text(&samples, ob_print(job, "%s%s%s", line > 0 ? line_end : "", sample, line_end));

    ObBuffer out = {.job = job};
    int16_t index = (int16_t)(table.sounds.count / sizeof(Sound));
    ob_put(&out, table.map.at, table.map.count);
    memcpy(&out.bytes.at[2 * slot], &index, sizeof index);
    ob_put_i32(&out, index + 1);
    ob_put(&out, table.sounds.at, table.sounds.count);
    /* The sound is one sample at full volume, heard ten sectors off, every time. */
    ob_put(&out, &(Sound){(uint16_t)line, UINT8_MAX, 10, 0, 0, 1 << 2}, sizeof(Sound));
    ob_put_i32(&out, (int32_t)line + 1);
    ob_put(&out, table.ids.at, table.ids.count);
    ob_put_i32(&out, free_id(table.ids));
    ob_put(&out, table.rest.at, table.rest.count);
    ObFiles files = {0};
    OB_PUSH(job, files, (ObFile){name_of(job, wad, ".sam"), samples.bytes});
    OB_PUSH(job, files, (ObFile){name_of(job, wad, ".sfx"), out.bytes});
    return files;
}
