#include "formats/tomb/making.h"

#include "base/text.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/sounds.h"
#include "formats/tomb/tomb.h"

static void put_boxes(ObBuffer *out, const TombWad *wad, int32_t model, int32_t clip) {
    if (!ob_in_range(model, wad->objects.count) ||
        !ob_in_range(clip, wad->objects.at[model].animations.count)) {
        return;
    }
    const TombAnimation *animation = &wad->objects.at[model].animations.at[clip];
    for (size_t i = 0; i < animation->keys.count; i++) {
        TombBox box = tomb_swapped_box(animation->keys.at[i].box);
        ob_put(out, &box, sizeof box);
    }
}

ObFiles tomb_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options) {
    const TombWad *wad = document->encoding;
    int32_t model = ob_get_int(options, "model", OB_NONE);
    ObBuffer out = {.job = job};
    if (strcmp(what, "graph") == 0) {
        for (size_t i = 0; i < document->models.count; i++) {
            if (model == OB_NONE ? document->models.at[i].clips.count > 0 : (size_t)model == i) {
                tomb_put_graph(&out, &document->models.at[i]);
            }
        }
    } else if (wad && strcmp(what, "boxes") == 0) {
        put_boxes(&out, wad, model, ob_get_int(options, "clip", 0));
    } else if (wad && strcmp(what, "sounds") == 0) {
        ObTexts names = wad_sound_names(job, wad);
        for (size_t i = 0; i < names.count; i++) {
            ob_put_text(&out, names.at[i] ? ob_print(job, "%zu %s\n", i, names.at[i]) : "");
        }
    } else if (wad && wad->format == &ob_wad_format && strcmp(what, "sound") == 0) {
        return wad_add_sound(job, wad, ob_get_int(options, "number", OB_NONE),
                             ob_get_text(options, "sample", ""));
    } else {
        return (ObFiles){0};
    }
    return ob_one_file(job, what, out.bytes);
}
