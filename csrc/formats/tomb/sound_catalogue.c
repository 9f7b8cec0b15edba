#include "formats/tomb/sound_catalogue.h"

#include <math.h>

#include "base/numbers.h"
#include "base/scanner.h"
#include "base/xml.h"

/* A catalogue has percentages of these. */
enum { FULL_VOLUME = 255, FULL_CHANCE = 255, FULL_PITCH = 128 };

#define DECLARATION "<?xml version=\"1.0\"?>\r\n"

static const char empty[] = DECLARATION "<WadSounds>\r\n  <SoundInfos />\r\n</WadSounds>\r\n";
static const char *const loops[] = {"None", "OneShotWait", "OneShotRewound", "Looped"};

static const struct {
    const char *name;
    uint16_t bit;
} switches[] = {{"DisablePanning", TOMB_NO_PANNING},
                {"RandomizePitch", TOMB_RANDOM_PITCH},
                {"RandomizeVolume", TOMB_RANDOM_VOLUME}};

bool catalogue_sniff(ObBytes bytes) {
    return bytes.count > 0 && ob_is_xml_of(bytes, (const char *const[]){"WadSounds", NULL});
}

static ObBytes between(const uint8_t *start, const uint8_t *end) {
    return (ObBytes){(uint8_t *)start, (size_t)(end - start)};
}

static const uint8_t *end_of(ObBytes bytes) {
    return bytes.at + bytes.count;
}

static const char *text_in(ObJob *job, const ObElement *parent, const char *name) {
    const ObElement *child = ob_child(parent, name);
    return child ? ob_xml_text(job, ob_trimmed(child->inner)) : "";
}

static double number_in(ObJob *job, const ObElement *parent, const char *name) {
    const ObElement *child = ob_child(parent, name);
    double number = 0;
    if (child && !ob_parse_number(ob_trimmed(child->inner), &number)) {
        ob_fail(job, OB_DAMAGED, "a sound's %s is no number", name);
    }
    return number;
}

static TombSoundSettings settings_in(ObJob *job, const ObElement *entry) {
    int32_t chance = tomb_round(number_in(job, entry, "Chance") * FULL_CHANCE / 100, 0, UINT8_MAX);
    TombSoundSettings settings = {
        (uint8_t)tomb_round(number_in(job, entry, "Volume") * FULL_VOLUME / 100, 0, UINT8_MAX),
        (uint8_t)tomb_round(number_in(job, entry, "RangeInSectors"), 0, UINT8_MAX),
        (uint8_t)(chance == FULL_CHANCE ? 0 : chance),
        (int8_t)tomb_round(number_in(job, entry, "PitchFactor") * FULL_PITCH / 100, INT8_MIN,
                           INT8_MAX),
        0};
    const char *loop = text_in(job, entry, "LoopBehaviour");
    for (size_t i = 0; i < OB_COUNT(loops); i++) {
        settings.flags |= strcmp(loop, loops[i]) == 0 ? (uint16_t)i : 0;
    }
    for (size_t i = 0; i < OB_COUNT(switches); i++) {
        const char *value = text_in(job, entry, switches[i].name);
        bool is_on = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
        settings.flags |= is_on ? switches[i].bit : 0;
    }
    return settings;
}

static TombSound sound_in(ObJob *job, const ObElement *entry) {
    const ObElement *id = ob_child(entry, "Id");
    if (!id) {
        ob_fail(job, OB_DAMAGED, "a sound has no Id");
    }
    TombSound sound = {.number = ob_to_int(number_in(job, entry, "Id")),
                       .name = text_in(job, entry, "Name"),
                       .settings = settings_in(job, entry),
                       .before_number = between(entry->inner.at, id->inner.at),
                       .after_number = between(end_of(id->inner), end_of(entry->inner))};
    const ObElement *list = ob_child(entry, "Samples");
    for (const ObElement *sample = ob_child(list, "WadSample"); sample;
         sample = ob_next_named(sample->next, "WadSample")) {
        OB_PUSH(job, sound.samples, text_in(job, sample, "FileName"));
    }
    return sound;
}

typedef struct {
    ObBytes file;
    TombSounds sounds;
} Reading;

static void read_entries(ObJob *job, void *data) {
    Reading *reading = data;
    const ObElement *list =
        ob_child(ob_parse_xml(job, ob_text_of(job, reading->file)), "SoundInfos");
    for (const ObElement *entry = ob_child(list, "WadSoundInfo"); entry;
         entry = ob_next_named(entry->next, "WadSoundInfo")) {
        TombSound sound = sound_in(job, entry);
        OB_PUSH(job, reading->sounds, sound);
    }
}

bool catalogue_read(ObJob *job, ObFile file, TombSounds *sounds) {
    Reading reading = {file.bytes, {0}};
    if (catalogue_sniff(file.bytes) && !ob_attempt(job, read_entries, &reading)) {
        return false;
    }
    *sounds = reading.sounds;
    return true;
}

/* Returns the length of the UTF-8 character beyond ASCII that starts a text, or 0 if none does. */
static size_t utf8_length(const uint8_t *text, size_t room) {
    size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    for (size_t i = 1; i < length; i++) {
        if (i >= room || (text[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return *text >= 0xC2 && *text <= 0xF4 ? length : 0;
}

/* One stray byte would spoil the whole catalogue, and a .sam may be in Latin-1. */
static const char *as_utf8(ObJob *job, const char *text) {
    ObBuffer out = {.job = job};
    for (size_t at = 0, size = strlen(text); at < size;) {
        const uint8_t *letter = (const uint8_t *)&text[at];
        size_t length = utf8_length(letter, size - at);
        if (length > 0) {
            ob_put(&out, letter, length);
        } else {
            ob_put_utf8(&out, *letter < ' ' ? '_' : *letter);
        }
        at += OB_MAX(length, 1);
    }
    ob_put_u8(&out, 0);
    return (const char *)out.bytes.at;
}

static void put_field(ObBuffer *out, int indent, const char *name, const char *value) {
    ob_put_text(out, ob_print(out->job, "\r\n%*s<%s>", indent, "", name));
    ob_put_xml_text(out, as_utf8(out->job, value));
    ob_put_text(out, ob_print(out->job, "</%s>", name));
}

static void put_number(ObBuffer *out, const char *name, double number) {
    /* Tomb Editor rounds halves to the even number, as this does. */
    put_field(out, 6, name, ob_print(out->job, "%ld", lrint(number)));
}

static void put_fields(ObBuffer *out, const TombSound *sound) {
    TombSoundSettings settings = sound->settings;
    double chance = settings.chance * 100.0 / FULL_CHANCE;
    put_number(out, "Id", sound->number);
    put_field(out, 6, "Name", sound->name);
    put_number(out, "Volume", settings.volume * 100.0 / FULL_VOLUME);
    put_number(out, "RangeInSectors", settings.range);
    put_number(out, "Chance", lrint(chance) == 0 ? 100 : chance);
    put_number(out, "PitchFactor", settings.pitch * 100.0 / FULL_PITCH);
    for (size_t i = 0; i < OB_COUNT(switches); i++) {
        put_field(out, 6, switches[i].name, settings.flags & switches[i].bit ? "true" : "false");
    }
    put_field(out, 6, "LoopBehaviour", loops[settings.flags & TOMB_LOOP_BITS]);
    ob_put_text(out, "\r\n      <Samples>");
    for (size_t i = 0; i < sound->samples.count; i++) {
        ob_put_text(out, "\r\n        <WadSample>");
        put_field(out, 10, "FileName", sound->samples.at[i]);
        ob_put_text(out, "\r\n        </WadSample>");
    }
    ob_put_text(out, "\r\n      </Samples>\r\n    ");
}

static void put_entry(ObBuffer *out, const TombSound *sound) {
    ob_put_text(out, "\r\n    <WadSoundInfo>");
    if (sound->before_number.count > 0) {
        ob_put(out, sound->before_number.at, sound->before_number.count);
        ob_put_text(out, ob_print(out->job, "%d", sound->number));
        ob_put(out, sound->after_number.at, sound->after_number.count);
    } else {
        put_fields(out, sound);
    }
    ob_put_text(out, "</WadSoundInfo>");
}

static void put_between(ObBuffer *out, const uint8_t *start, const uint8_t *end) {
    ob_put(out, start, (size_t)(end - start));
}

ObBytes catalogue_with_sounds(ObJob *job, ObBytes file, TombSounds added) {
    ObBytes text = file.count > 0 ? ob_text_of(job, file) : file;
    const ObElement *root = text.count > 0 ? ob_parse_xml(job, text) : NULL;
    const ObElement *list = ob_child(root, "SoundInfos");
    if (!root || !list) {
        return catalogue_with_sounds(job, (ObBytes){(uint8_t *)empty, strlen(empty)}, added);
    }
    ObBuffer out = {.job = job};
    /* A file in UTF-16 was decoded, so its declaration no longer holds. */
    bool is_in_place = end_of(text) == end_of(file);
    ob_put_text(&out, is_in_place ? "" : DECLARATION);
    const uint8_t *start = is_in_place ? file.at : root->whole.at;
    const ObElement *last = list->first_child;
    while (last && last->next) {
        last = last->next;
    }
    put_between(&out, start, last ? end_of(last->whole) : list->whole.at);
    ob_put_text(&out, last ? "" : "<SoundInfos>");
    for (size_t i = 0; i < added.count; i++) {
        put_entry(&out, &added.at[i]);
    }
    ob_put_text(&out, last ? "" : "\r\n  </SoundInfos>");
    put_between(&out, end_of(last ? last->whole : list->whole), end_of(text));
    return out.bytes;
}
