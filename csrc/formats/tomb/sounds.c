#include "formats/tomb/sounds.h"

#include "base/cursor.h"
#include "base/scanner.h"
#include "base/text.h"

typedef struct {
    uint16_t first_line;
    TombSoundSettings settings;
} Record;

typedef struct {
    ObCursor file;
    size_t slots;
    ObBytes map, sounds;
    /* This has a number for each line of the .sam, which is its sample's among all of the
     * game's. */
    ObBytes ids;
    ObBytes rest;
} Table;

enum { SAMPLES_SHIFT = 2, MOST_SAMPLES = 63 };

size_t wad_sound_count(int32_t game) {
    return game == TOMB_TRNG ? 2048 : 370;
}

ObBytes wad_no_sounds(ObJob *job, int32_t game) {
    ObBuffer out = {.job = job};
    memset(ob_extend(&out, 2 * wad_sound_count(game)), 0xFF, 2 * wad_sound_count(game));
    ob_extend(&out, 2 * sizeof(int32_t));
    return out.bytes;
}

ObFile tomb_companion(ObJob *job, const TombWad *wad, const char *extension) {
    const char *name = ob_print(job, "%s%s", ob_file_stem(job, wad->file.name), extension);
    const ObFile *file = ob_find_file(wad->companions, name);
    return (ObFile){name, file ? file->bytes : (ObBytes){0}};
}

WadSoundFiles wad_sound_files(ObJob *job, const TombWad *wad) {
    return (WadSoundFiles){tomb_companion(job, wad, ".sam"), tomb_companion(job, wad, ".sfx"),
                           wad->game};
}

static void parse(ObJob *job, void *data) {
    (void)job;
    Table *table = data;
    table->map = ob_take(&table->file, (int64_t)table->slots, 2, "the .sfx's map");
    table->sounds = ob_take(&table->file, ob_take_i32(&table->file, "the .sfx's sounds"),
                            sizeof(Record), "the .sfx's sounds");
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

static Table table_of(ObJob *job, WadSoundFiles files) {
    ObBytes bytes = files.sfx.bytes.count > 0 ? files.sfx.bytes : wad_no_sounds(job, files.game);
    return (Table){.file = {job, bytes, 0}, .slots = wad_sound_count(files.game)};
}

static TombSound sound_at(ObJob *job, const Table *table, ObTexts lines, size_t index) {
    Record record;
    memcpy(&record, &table->sounds.at[index * sizeof record], sizeof record);
    TombSound sound = {.settings = record.settings, .name = ""};
    size_t end =
        record.first_line + (size_t)(record.settings.flags >> SAMPLES_SHIFT & MOST_SAMPLES);
    for (size_t line = record.first_line; line < OB_MIN(end, lines.count); line++) {
        OB_PUSH(job, sound.samples, lines.at[line]);
    }
    if (record.first_line < lines.count) {
        sound.name = ob_file_stem(job, lines.at[record.first_line]);
    }
    return sound;
}

bool wad_read_sounds(ObJob *job, WadSoundFiles files, TombSounds *sounds) {
    Table table = table_of(job, files);
    if (!ob_attempt(job, parse, &table)) {
        return false;
    }
    ObTexts lines = lines_of(job, files.sam.bytes);
    for (size_t i = 0; i < table.slots; i++) {
        int32_t index = ob_load_i16(&table.map.at[2 * i]);
        if (ob_in_range(index, table.sounds.count / sizeof(Record))) {
            TombSound sound = sound_at(job, &table, lines, (size_t)index);
            sound.number = (int32_t)i;
            OB_PUSH(job, *sounds, sound);
        }
    }
    return true;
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

/* A sample's number must only differ from those of the wad's others. Returns the first of a run
 * that is free. */
static int32_t free_id(ObBytes ids) {
    size_t count = ids.count / 4;
    int32_t highest = OB_NONE;
    for (size_t i = 0; i < count; i++) {
        int32_t id = ob_load_i32(&ids.at[4 * i]);
        highest = id < INT32_MAX - UINT16_MAX ? OB_MAX(highest, id) : highest;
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

static void put_samples(ObBuffer *out, const TombSound *sound, const char *line_end) {
    for (size_t i = 0; i < sound->samples.count; i++) {
        const char *sample = sound->samples.at[i];
        if (!*sample || strpbrk(sample, "\r\n")) {
            ob_fail(out->job, OB_BAD_ARGUMENT, "a sound needs the name of its .wav file");
        }
        ob_put_text(out, ob_print(out->job, "%s%s", sample, line_end));
    }
}

WadSoundFiles wad_with_sounds(ObJob *job, WadSoundFiles files, TombSounds added) {
    Table table = table_of(job, files);
    parse(job, &table);
    ObBytes text = without_blank_end(files.sam.bytes);
    size_t first_line = lines_of(job, text).count;
    size_t first_index = table.sounds.count / sizeof(Record);
    if (first_line != table.ids.count / 4) {
        ob_fail(job, OB_DAMAGED,
                "%s counts %zu samples, but %s names %zu; put the two that belong together beside "
                "the wad",
                files.sfx.name, table.ids.count / 4, files.sam.name, first_line);
    }
    const char *line_end = ob_line_ending(files.sam.bytes, "\r\n");
    ObBuffer samples = {.job = job};
    ob_put(&samples, text.at, text.count);
    ob_put_text(&samples, first_line > 0 ? line_end : "");
    ObBuffer out = {.job = job};
    ob_put(&out, table.map.at, table.map.count);
    ob_put_i32(&out, (int32_t)(first_index + added.count));
    ob_put(&out, table.sounds.at, table.sounds.count);
    size_t line = first_line;
    for (size_t i = 0; i < added.count; i++) {
        const TombSound *sound = &added.at[i];
        size_t count = sound->samples.count;
        if (line + count > UINT16_MAX || first_index + i >= INT16_MAX || count > MOST_SAMPLES) {
            ob_fail(job, OB_CANT_HOLD, "%s has no room for another sound", files.sfx.name);
        }
        int16_t index = (int16_t)(first_index + i);
        memcpy(&out.bytes.at[2 * free_number(job, &table, sound->number)], &index, sizeof index);
        Record record = {(uint16_t)line, sound->settings};
        record.settings.flags &= (uint16_t)~(MOST_SAMPLES << SAMPLES_SHIFT);
        record.settings.flags |= (uint16_t)(count << SAMPLES_SHIFT);
        ob_put(&out, &record, sizeof record);
        put_samples(&samples, sound, line_end);
        line += count;
    }
    ob_put_i32(&out, (int32_t)line);
    ob_put(&out, table.ids.at, table.ids.count);
    for (int32_t id = free_id(table.ids); line-- > first_line; id++) {
        ob_put_i32(&out, id);
    }
    ob_put(&out, table.rest.at, table.rest.count);
    files.sam.bytes = samples.bytes;
    files.sfx.bytes = out.bytes;
    return files;
}

ObFiles wad_add_sound(ObJob *job, const TombWad *wad, int32_t number, const char *sample) {
    /* The sound is one sample at full volume, heard ten sectors off, every time. */
    TombSound sound = {
        .number = number, .settings = {.volume = UINT8_MAX, .range = 10}, .samples = {&sample, 1}};
    WadSoundFiles now = wad_with_sounds(job, wad_sound_files(job, wad), (TombSounds){&sound, 1});
    ObFiles files = {0};
    OB_PUSH(job, files, now.sam);
    OB_PUSH(job, files, now.sfx);
    return files;
}
