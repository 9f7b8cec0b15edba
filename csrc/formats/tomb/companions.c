#include "formats/tomb/companions.h"

#include "base/scanner.h"
#include "base/text.h"
#include "formats/companions.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/sound_carrying.h"
#include "formats/tomb/sound_catalogue.h"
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

/* The "./" tells it from a companion of the source, which may have the same name. */
static const char *present_name(ObJob *job, const char *wad_name, size_t kind) {
    return ob_print(job, "./%s", name_of(job, wad_name, kind));
}

ObTexts wad_present_companions(ObJob *job, const ObDocument *document, const char *target) {
    (void)document;
    ObTexts names = {0};
    for (size_t kind = 0; kind < KINDS; kind++) {
        OB_PUSH(job, names, present_name(job, target, kind));
    }
    return names;
}

void wad_note_companions(ObJob *job, TombWad *wad) {
    const ObFile *sprites = find(job, wad, SPRITES);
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
    size_t next; /* This is the first of `now` that may still need a line. */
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

/* Returns the slot that a line of the script fills, or OB_NONE. */
static int32_t slot_of_line(const TombSlots *slots, ObBytes line, bool *is_static) {
    const uint8_t *colon = line.count > 0 ? memchr(line.at, ':', line.count) : NULL;
    if (!colon) {
        return OB_NONE;
    }
    return tomb_slot_named(
        slots, ob_text_from_field(slots->job, line.at, (size_t)(colon - line.at)), is_static);
}

/* Returns the slots that a script fills with meshes. Its other lines are for sprites. */
static TombObjects listed_in(ObJob *job, ObBytes file, const TombWad *wad) {
    ObScanner scanner = ob_start_scanning(job, file);
    TombSlots slots = tomb_slots_of(job, wad->game);
    TombObjects objects = {0};
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        TombObject object = {0};
        object.slot = slot_of_line(&slots, line, &object.is_static);
        if (object.slot != OB_NONE &&
            (has(wad->objects, object.is_static, object.slot) ||
             ob_holds_ignoring_case(ob_text_from_field(job, line.at, line.count), ".prk"))) {
            OB_PUSH(job, objects, object);
        }
    }
    return objects;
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
        bool is_static = false;
        int32_t slot = slot_of_line(&script.slots, line, &is_static);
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

void wad_write_companions(ObJob *job, const ObWriteRequest *request, const TombWad *wad,
                          const TombWad *old, bool is_new, TombSounds carried,
                          ObCompanions *files) {
    ObFile made[KINDS];
    bool is_written[KINDS];
    for (size_t kind = 0; kind < KINDS; kind++) {
        const ObFile *own = find(job, old, kind);
        const ObFile *found =
            own ? own : ob_find_file(request->companions, present_name(job, request->name, kind));
        /* The other version's sounds have a map of another size, and so are carried one by one. */
        if (own && old->game != wad->game && (kind == SAMPLES || kind == SOUNDS)) {
            found = NULL;
        }
        ObBytes bytes = found ? found->bytes : empty_file(job, kind, wad->game);
        is_written[kind] = own || is_new;
        if (kind == SCRIPT && is_written[kind]) {
            bytes =
                script_in_step(job, bytes, wad, own ? old->objects : listed_in(job, bytes, wad));
        }
        made[kind] = (ObFile){name_of(job, request->name, kind), bytes};
    }
    WadSoundFiles sounds = {made[SAMPLES], made[SOUNDS], wad->game};
    if (tomb_carry_into_wad(job, carried, &sounds)) {
        made[SAMPLES] = sounds.sam;
        made[SOUNDS] = sounds.sfx;
        is_written[SAMPLES] = is_written[SOUNDS] = true;
    }
    for (size_t kind = 0; kind < KINDS; kind++) {
        if (is_written[kind]) {
            ob_add_fixed_companion(job, files, made[kind].name, made[kind].bytes);
        }
    }
}

static const char *catalogue_name(ObJob *job, const char *wad_name) {
    return ob_print(job, "%s.xml", ob_file_stem(job, wad_name));
}

ObTexts wad2_companion_names(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    if (!is_companion) {
        OB_PUSH(job, names, catalogue_name(job, file.name));
    }
    return names;
}

ObTexts wad2_present_companions(ObJob *job, const ObDocument *document, const char *target) {
    (void)document;
    ObTexts names = {0};
    OB_PUSH(job, names, ob_print(job, "./%s", catalogue_name(job, target)));
    return names;
}

void wad2_write_companions(ObJob *job, const ObWriteRequest *request, const TombWad *layout,
                           ObBytes outdated, TombSounds carried, ObCompanions *files) {
    ObBytes own = layout ? tomb_companion(job, layout, ".xml").bytes : (ObBytes){0};
    bool has_own = catalogue_sniff(own);
    if (!has_own && carried.count == 0) {
        return;
    }
    ObFile made = {catalogue_name(job, request->name), own};
    const ObFile *present = ob_find_file(request->companions, ob_print(job, "./%s", made.name));
    /* Tomb Editor also keeps a texture's material in an XML file of the texture's name. */
    if (present && present->bytes.count > 0 && !catalogue_sniff(present->bytes)) {
        ob_warn(job, "bad-sound-catalogue",
                "%s is no catalogue of sounds, so the sounds are left out; save under another "
                "name",
                made.name);
        return;
    }
    if (!has_own) {
        made.bytes = present && !OB_SAME(present->bytes, outdated) ? present->bytes : (ObBytes){0};
    }
    if (tomb_carry_into_catalogue(job, carried, &made) || has_own) {
        ob_add_fixed_companion(job, files, made.name, made.bytes);
    }
}
