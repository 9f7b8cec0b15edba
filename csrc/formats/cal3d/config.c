#include "formats/cal3d/config.h"

#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"

enum { SNIFFED_BYTES = 1 << 16 };

/* These are the keys of each kind, and then those of morph targets. */
static const char *const keys[] = {"skeleton",  "mesh",        "animation", "material",
                                   "morphanim", "morphtarget", "blendmesh"};

typedef struct {
    ObBytes whole, key, value;
    size_t number;
} Line;

/* Moves on to the next line. The first call takes a Line of all zeros. */
static bool next_line(ObBytes text, Line *line) {
    size_t done = line->number > 0 ? (size_t)(line->whole.at - text.at) + line->whole.count : 0;
    ObScanner scanner = {text, done, line->number};
    ObBytes own;
    if (!ob_next_line(&scanner, &own)) {
        return false;
    }
    *line = (Line){.whole = {own.at, scanner.offset - done}, .number = scanner.line_number};
    uint8_t *sign = memchr(own.at, '=', own.count);
    if (sign) {
        size_t length = (size_t)(sign - own.at);
        line->key = ob_trimmed((ObBytes){own.at, length});
        line->value = ob_trimmed((ObBytes){sign + 1, own.count - length - 1});
    }
    return true;
}

static bool has_key(const Line *line, const char *key) {
    return line->key.count == strlen(key) &&
           ob_same_ignoring_case((const char *)line->key.at, key, line->key.count);
}

static bool entry_of(ObJob *job, const Line *line, CalEntry *entry) {
    for (size_t i = 0; i < OB_COUNT(keys); i++) {
        if (has_key(line, keys[i])) {
            entry->is_target = i >= CAL_KIND_COUNT;
            entry->kind = entry->is_target ? CAL_MESH : (CalKind)i;
            entry->file = ob_text_from_field(job, line->value.at, line->value.count);
            entry->line = line->number;
            return true;
        }
    }
    return false;
}

bool cal_is_config(ObBytes file) {
    if (file.count == 0 || !memchr(file.at, '=', OB_MIN(file.count, (size_t)SNIFFED_BYTES))) {
        return false;
    }
    uint8_t room[SNIFFED_BYTES];
    ObBytes text = ob_text_start(file, (ObBytes){room, sizeof room});
    for (Line line = {0}; next_line(text, &line);) {
        /* Other kinds of text may count their meshes so, but name no file. */
        if ((has_key(&line, keys[CAL_SKELETON]) || has_key(&line, keys[CAL_MESH])) &&
            line.value.count > 0 && !ob_parse_number(line.value, &(double){0})) {
            return true;
        }
    }
    return false;
}

CalEntries cal_entries(ObJob *job, ObBytes file) {
    ObBytes text = ob_text_of(job, file);
    CalEntries entries = {0};
    CalEntry entry = {.folder = ""};
    for (Line line = {0}; next_line(text, &line);) {
        if (has_key(&line, "path")) {
            const char *path = ob_text_from_field(job, line.value.at, line.value.count);
            entry.folder = *ob_file_name(path) ? ob_print(job, "%s/", path) : path;
        } else if (entry_of(job, &line, &entry)) {
            OB_PUSH(job, entries, entry);
        }
    }
    return entries;
}

CalSetting cal_setting(ObJob *job, ObBytes file, const char *key) {
    ObBytes text = ob_text_of(job, file);
    CalSetting setting = {0};
    for (Line line = {0}; next_line(text, &line);) {
        if (has_key(&line, key)) {
            setting = (CalSetting){line.value, line.number};
        }
    }
    return setting;
}

static void put_entry(ObBuffer *out, const CalEntry *entry, const char *ending) {
    ob_put_text(out, ob_print(out->job, "%s%s=%s%s", ob_ends_within_line(out->bytes) ? ending : "",
                              keys[entry->is_target ? CAL_KIND_COUNT : entry->kind], entry->file,
                              ending));
}

static const CalEntry *next_of_kind(CalEntries entries, CalKind kind, size_t *cursors) {
    while (cursors[kind] < entries.count) {
        if (entries.at[cursors[kind]++].kind == kind) {
            return &entries.at[cursors[kind] - 1];
        }
    }
    return NULL;
}

ObBytes cal_write_config(ObJob *job, ObBytes file, CalEntries entries) {
    ObBytes old = ob_text_of(job, file);
    ObBuffer out = {.job = job};
    const char *ending = ob_line_ending(old, "\n");
    size_t cursors[CAL_KIND_COUNT] = {0};
    for (Line line = {0}; next_line(old, &line);) {
        CalEntry before = {0};
        bool lists = entry_of(job, &line, &before);
        const CalEntry *entry = lists ? next_of_kind(entries, before.kind, cursors) : NULL;
        if (has_key(&line, "path")) {
            ob_warn(job, "path-line-lost",
                    "the parts are written beside the .cfg, so its path line is left out");
        } else if (!lists || (entry && entry->is_target == before.is_target &&
                              strcmp(entry->file, before.file) == 0)) {
            ob_put(&out, line.whole.at, line.whole.count);
        } else if (entry) {
            put_entry(&out, entry, ending);
        }
    }
    for (size_t kind = 0; kind < CAL_KIND_COUNT; kind++) {
        for (const CalEntry *entry; (entry = next_of_kind(entries, (CalKind)kind, cursors));) {
            put_entry(&out, entry, ending);
        }
    }
    return OB_SAME(out.bytes, old) ? file : out.bytes;
}
