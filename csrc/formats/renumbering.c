#include "formats/renumbering.h"

#include "model/common_attributes.h"

void ob_report_moved_clips(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                           const char *advice) {
    const ObDocument *earlier = request->earlier;
    if (!earlier || !ob_in_range(model->origin, earlier->models.count) ||
        !ob_get_int(request->options, OB_OPT_CHECKS, 1)) {
        return;
    }
    ObClips clips = model->clips;
    size_t known = earlier->models.at[model->origin].clips.count;
    size_t moved = 0;
    size_t first = 0;
    for (size_t i = clips.count; i-- > 0;) {
        int32_t origin = clips.at[i].origin;
        if (ob_in_range(origin, known) &&
            !(ob_in_range(origin, clips.count) && clips.at[origin].origin == origin)) {
            moved++;
            first = i;
        }
    }
    if (moved > 0) {
        ob_warn_on(
            job, "clips-renumbered", OB_CULPRIT(CLIP, clips.at[first].name),
            "%zu of the animations of %s moved to other numbers, the first from %d to %zu; %s",
            moved, model->name, clips.at[first].origin, first, advice);
    }
}
