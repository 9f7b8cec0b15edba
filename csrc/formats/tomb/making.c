#include "formats/tomb/making.h"

#include "formats/tomb/attributes.h"
#include "formats/tomb/machine.h"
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

ObSounds tomb_sound_names(ObJob *job, const ObDocument *document) {
    ObTexts names = document->encoding ? wad_sound_names(job, document->encoding) : (ObTexts){0};
    ObSounds sounds = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (names.at[i]) {
            OB_PUSH(job, sounds, (ObSound){(int32_t)i, names.at[i]});
        }
    }
    return sounds;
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
