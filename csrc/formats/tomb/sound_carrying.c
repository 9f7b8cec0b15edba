#include "formats/tomb/sound_carrying.h"

#include "base/map.h"
#include "formats/tomb/counterparts.h"
#include "formats/tomb/sound_catalogue.h"

static void warn_of_failure(ObJob *job, const char *file_name) {
    ob_warn(job, "sounds-not-copied", "the sounds are not copied, because of %s: %s",
            ob_file_name(file_name), job->error.message);
}

static int32_t *entry_of(ObMap *map, int32_t number) {
    return ob_map_slot(map, (ObKey){{number}});
}

/* A .wad2 has no .sfx and a .wad no catalogue, though one of the other's name may be at hand. */
static TombSounds sounds_of(ObJob *job, const TombWad *source) {
    TombSounds sounds = {0};
    WadSoundFiles files = wad_sound_files(job, source);
    ObFile catalogue = tomb_companion(job, source, ".xml");
    if (files.sfx.bytes.count > 0 ? !wad_read_sounds(job, files, &sounds)
                                  : !catalogue_read(job, catalogue, &sounds)) {
        warn_of_failure(job, files.sfx.bytes.count > 0 ? files.sfx.name : catalogue.name);
    }
    return sounds;
}

TombSounds tomb_carried_sounds(ObJob *job, const TombWad *source, int32_t game, ObInts played,
                               bool is_whole) {
    TombSounds sounds = is_whole || played.count > 0 ? sounds_of(job, source) : (TombSounds){0};
    ObMap is_played = ob_map_new(job, played.count + sounds.count);
    for (size_t i = 0; i < played.count; i++) {
        *entry_of(&is_played, played.at[i]) = true;
    }
    TombSounds carried = {0};
    size_t left_out = 0;
    for (size_t i = 0; i < sounds.count; i++) {
        TombSound sound = sounds.at[i];
        int32_t number = tomb_sound_counterpart(source->game, game, sound.number);
        if (*entry_of(&is_played, sound.number) != OB_NONE || (is_whole && number != OB_NONE)) {
            sound.number = number == OB_NONE ? sound.number : number;
            OB_PUSH(job, carried, sound);
        } else {
            left_out += is_whole;
        }
    }
    if (left_out > 0) {
        ob_warn(job, "sounds-lost",
                "%s lacks %zu of the wad's sounds that no clip plays, so they are left out",
                tomb_game_title(job, game), left_out);
    }
    return carried;
}

static bool same_samples(ObTexts a, ObTexts b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++) {
        same = ob_same_name(a.at[i], b.at[i]);
    }
    return same;
}

static const char *first_sample(const TombSound *sound) {
    return sound->samples.count > 0 ? sound->samples.at[0] : "silence";
}

/* Returns those of the carried sounds whose numbers are free, and below `limit`. */
static TombSounds lacking(ObJob *job, TombSounds own, TombSounds carried, const char *file_name,
                          size_t limit) {
    ObMap indices = ob_map_new(job, own.count + carried.count);
    TombSound *all = ob_scratch(job, own.count + carried.count, sizeof *all);
    for (size_t i = own.count; i-- > 0;) {
        all[i] = own.at[i];
        *entry_of(&indices, all[i].number) = (int32_t)i;
    }
    TombSounds added = {&all[own.count], 0};
    for (size_t i = 0; i < carried.count; i++) {
        const TombSound *sound = &carried.at[i];
        int32_t *index = entry_of(&indices, sound->number);
        if (!ob_in_range(sound->number, limit)) {
            ob_warn(job, "sound-silent",
                    "%s has no room for a sound with the number %d, so that stays silent",
                    file_name, sound->number);
        } else if (*index == OB_NONE) {
            *index = (int32_t)(own.count + added.count);
            added.at[added.count++] = *sound;
        } else if (!same_samples(all[*index].samples, sound->samples)) {
            ob_warn(job, "sound-differs",
                    "sound %d of %s has other samples, which stay: %s, not %s", sound->number,
                    file_name, first_sample(&all[*index]), first_sample(sound));
        }
    }
    return added;
}

typedef struct {
    WadSoundFiles files;
    TombSounds added;
} Adding;

static void add_to_wad(ObJob *job, void *data) {
    Adding *adding = data;
    adding->files = wad_with_sounds(job, adding->files, adding->added);
}

bool tomb_carry_into_wad(ObJob *job, TombSounds carried, WadSoundFiles *files) {
    TombSounds own = {0};
    if (carried.count > 0 && !wad_read_sounds(job, *files, &own)) {
        warn_of_failure(job, files->sfx.name);
        return false;
    }
    Adding adding = {*files,
                     lacking(job, own, carried, files->sfx.name, wad_sound_count(files->game))};
    if (adding.added.count > 0 && !ob_attempt(job, add_to_wad, &adding)) {
        warn_of_failure(job, files->sfx.name);
        return false;
    }
    *files = adding.files;
    return adding.added.count > 0;
}

bool tomb_carry_into_catalogue(ObJob *job, TombSounds carried, ObFile *file) {
    TombSounds own = {0};
    if (carried.count > 0 && !catalogue_read(job, *file, &own)) {
        warn_of_failure(job, file->name);
        return false;
    }
    TombSounds added = lacking(job, own, carried, file->name, INT32_MAX);
    if (added.count > 0) {
        file->bytes = catalogue_with_sounds(job, file->bytes, added);
    }
    return added.count > 0;
}
