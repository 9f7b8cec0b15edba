#include "formats/tomb/making.h"

#include <stdlib.h>

#include "formats/tomb/attributes.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/sound_catalogue.h"
#include "formats/tomb/sounds.h"
#include "formats/tomb/tomb.h"

ObFloats tomb_key_boxes(ObJob *job, const ObDocument *document, int32_t model, int32_t clip) {
    const TombWad *wad = document->encoding;
    if (!wad || !ob_in_range(model, wad->objects.count) ||
        !ob_in_range(clip, wad->objects.at[model].animations.count)) {
        return (ObFloats){0};
    }
    const TombAnimation *animation = &wad->objects.at[model].animations.at[clip];
    ObFloats boxes;
    OB_NEW(job, boxes, 6 * animation->keys.count);
    for (size_t i = 0; i < animation->keys.count; i++) {
        TombBox box = tomb_swapped_box(animation->keys.at[i].box);
        memcpy(&boxes.at[6 * i], &box, sizeof box);
    }
    return boxes;
}

ObTextPairs tomb_slot_names(ObJob *job, const ObDocument *document, ObAttributes options) {
    int32_t own = document->models.count > 0
                      ? ob_get_int(document->models.at[0].attributes, TOMB_ATTR_GAME, TOMB_TR4)
                      : TOMB_TR4;
    TombSlots slots = tomb_slots_of(job, ob_get_int(options, TOMB_ATTR_GAME, own));
    ObTextPairs pairs = {0};
    for (size_t kind = 0; kind < OB_COUNT(slots.names); kind++) {
        for (size_t i = 0; i < slots.names[kind].count; i++) {
            const char *name = slots.names[kind].at[i];
            if (name) {
                OB_PUSH(job, pairs, (ObTextPair){tomb_numbered_name(job, kind, (int32_t)i), name});
            }
        }
    }
    return pairs;
}

static int by_number(const void *a, const void *b) {
    int32_t first = ((const ObSound *)a)->number;
    int32_t second = ((const ObSound *)b)->number;
    return (first > second) - (first < second);
}

ObSounds tomb_sound_names(ObJob *job, const ObDocument *document) {
    const TombWad *wad = document->encoding;
    TombSounds sounds = {0};
    if (wad && wad->format == &ob_wad2_format) {
        catalogue_read(job, tomb_companion(job, wad, ".xml"), &sounds);
    } else if (wad) {
        wad_read_sounds(job, wad_sound_files(job, wad), &sounds);
    }
    ObSounds names;
    OB_NEW(job, names, sounds.count);
    for (size_t i = 0; i < names.count; i++) {
        names.at[i] = (ObSound){sounds.at[i].number, sounds.at[i].name};
    }
    qsort(names.at, names.count, sizeof *names.at, by_number);
    return names;
}

ObFiles tomb_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options) {
    const TombWad *wad = document->encoding;
    int32_t model = ob_get_int(options, TOMB_OPT_MODEL, OB_NONE);
    ObBuffer out = {.job = job};
    if (strcmp(what, "graph") == 0) {
        for (size_t i = 0; i < document->models.count; i++) {
            if (model == OB_NONE ? document->models.at[i].clips.count > 0 : (size_t)model == i) {
                tomb_put_graph(&out, &document->models.at[i]);
            }
        }
    } else if (wad && wad->format == &ob_wad_format && strcmp(what, "sound") == 0) {
        return wad_add_sound(job, wad, ob_get_int(options, TOMB_OPT_NUMBER, OB_NONE),
                             ob_get_text(options, TOMB_OPT_SAMPLE, ""));
    } else {
        return (ObFiles){0};
    }
    return ob_one_file(job, what, out.bytes);
}
