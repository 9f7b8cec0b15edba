/* Defines the functions of _core that match bones, and retarget and mirror clips. _core.pyi
 * documents them. */
#include "formats/retargeting.h"
#include "python/functions.h"

static ObGameModel game_model(ObJob *job, const ObDocument *document, int32_t index) {
    const ObModel *model = model_of(job, &(Data){.document = document, .model = index});
    return (ObGameModel){model, *document->format ? ob_format_named(job, document->format) : NULL};
}

static void do_match_bones(ObJob *job, Data *data) {
    data->match =
        ob_match_models(job, game_model(job, data->target, 0), game_model(job, data->document, 0));
}

static void do_retarget(ObJob *job, Data *data) {
    ObRetargeting request = {game_model(job, data->target, 0),
                             game_model(job, data->document, data->model),
                             clip_of(job, data),
                             data->sources,
                             .travel = data->travel,
                             .fps = data->fps};
    ObClips own = request.target.model->clips;
    request.replaced = ob_in_range(data->replaced, own.count) ? &own.at[data->replaced] : NULL;
    ObClip named = *request.clip;
    ob_work_on(job, OB_CULPRIT(CLIP, named.name));
    named.name = data->what;
    request.clip = &named;
    data->new_clip = ob_retarget(job, &request);
}

static void do_mirror(ObJob *job, Data *data) {
    ob_work_on(job, OB_CULPRIT(CLIP, clip_of(job, data)->name));
    data->new_clip =
        ob_mirror(job, game_model(job, data->document, data->model), clip_of(job, data));
}

FUNCTION(match_bones, false, RECORD(match, bone_match), HANDLE(target), HANDLE(document))
FUNCTION(retarget, true, RECORD(new_clip, clip), CLIP, HANDLE(target), TEXT(what),
         FIELD(Data, sources, FIELD_INTS), INT(replaced), INT(travel), NUMBER(fps))
FUNCTION(mirror, false, RECORD(new_clip, clip), CLIP)

PyMethodDef retargeting_functions[] = {ENTRY(match_bones), ENTRY(retarget), ENTRY(mirror), {0}};
