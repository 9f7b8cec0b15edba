#include "formats/tomb/companions.h"

#include "base/scanner.h"
#include "base/text.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/sounds.h"
#include "formats/tomb/wad.h"

enum { SCRIPT, SAMPLES, SOUNDS, SPRITES, KINDS };
enum { EMPTY_SPRITES_BYTES = 16 };

static const char *const extensions[KINDS] = {".was", ".sam", ".sfx", ".swd"};

static const char *name_of(ObJob *job, const char *wad_name, size_t kind) {
    return ob_print(job, "%s%s", ob_file_stem(job, wad_name), extensions[kind]);
}

static const ObFile *find(ObJob *job, const TombWad *wad, size_t kind) {
    return ob_find_file(wad->companions, name_of(job, wad->file.name, kind));
}

ObTexts wad_companion_names(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    for (size_t kind = 0; !is_companion && kind < KINDS; kind++) {
        OB_PUSH(job, names, name_of(job, file.name, kind));
    }
    return names;
}

void wad_note_companions(ObJob *job, TombWad *wad) {
    const ObFile *samples = find(job, wad, SAMPLES);
    const ObFile *sprites = find(job, wad, SPRITES);
    if (samples && samples->bytes.count > 0) {
        tomb_note_extra(job, wad, "the sounds of its .sfx and .sam");
    }
    if (sprites && sprites->bytes.count > EMPTY_SPRITES_BYTES) {
        tomb_note_extra(job, wad, "the sprites of its .swd");
    }
}

static bool has(TombObjects objects, bool is_static, int32_t slot) {
    for (size_t i = 0; i < objects.count; i++) {
        if (objects.at[i].is_static == is_static && objects.at[i].slot == slot) {
            return true;
        }
    }
    return false;
}

typedef struct {
    ObBuffer out;
    TombSlots slots;
    TombObjects now, before;
    size_t next; /* the first of `now` that may still need a line */
    const char *line_end;
} Script;

/* Adds a line for each new object that comes before this slot. */
static void add_lines(Script *script, bool is_static, int64_t slot) {
    for (; script->next < script->now.count; script->next++) {
        const TombObject *object = &script->now.at[script->next];
        if (has(script->before, object->is_static, object->slot)) {
            continue;
        }
        if (object->is_static == is_static ? object->slot >= slot : object->is_static) {
            return;
        }
        bool open = ob_ends_within_line(script->out.bytes);
        const char *name = tomb_slot_name(&script->slots, object->is_static, object->slot);
        ob_put_text(&script->out,
                    ob_print(script->out.job, "%s%s:Z:\\%s.prk%s", open ? script->line_end : "",
                             name, name, script->line_end));
    }
}

static ObBytes script_in_step(ObJob *job, ObBytes file, const TombWad *wad, TombObjects before) {
    ObScanner scanner = ob_start_scanning(job, file);
    ObBytes text = scanner.text;
    Script script = {{.job = job},
                     tomb_slots_of(job, wad->game),
                     wad->objects,
                     before,
                     0,
                     ob_line_ending(text, "\r\n")};
    ObBytes line;
    for (size_t start = 0; ob_next_line(&scanner, &line); start = scanner.offset) {
        const uint8_t *colon = line.count > 0 ? memchr(line.at, ':', line.count) : NULL;
        bool is_static = false;
        int32_t slot =
            colon ? tomb_slot_named(&script.slots,
                                    ob_text_from_field(job, line.at, (size_t)(colon - line.at)),
                                    &is_static)
                  : OB_NONE;
        bool was = has(before, is_static, slot);
        bool is = has(wad->objects, is_static, slot);
        if (slot != OB_NONE) {
            add_lines(&script, is_static, slot);
        }
        if (was == is) {
            ob_put(&script.out, &text.at[start], scanner.offset - start);
        }
    }
    add_lines(&script, true, INT64_MAX);
    return OB_SAME(script.out.bytes, text) ? file : script.out.bytes;
}

static ObBytes empty_file(ObJob *job, size_t kind, int32_t game) {
    if (kind == SOUNDS) {
        return wad_no_sounds(job, game);
    }
    ObBuffer out = {.job = job};
    if (kind == SPRITES) {
        ob_put_i32(&out, WAD_VERSION);
        ob_extend(&out, EMPTY_SPRITES_BYTES - sizeof(int32_t));
    }
    return out.bytes;
}

void wad_write_companions(ObJob *job, const TombWad *wad, const TombWad *old, bool is_new,
                          const char *name, ObFiles *files) {
    for (size_t kind = 0; kind < KINDS; kind++) {
        const ObFile *found = find(job, old, kind);
        if (!found && !is_new) {
            continue;
        }
        ObFile file = {name_of(job, name, kind),
                       found ? found->bytes : empty_file(job, kind, wad->game)};
        if (kind == SCRIPT) {
            file.bytes =
                script_in_step(job, file.bytes, wad, found ? old->objects : (TombObjects){0});
        }
        OB_PUSH(job, *files, file);
    }
}
