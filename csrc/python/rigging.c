/* Defines the functions of _core that fit a skeleton and replace a mesh. _core.pyi documents them.
 */
#include "convert/bake.h"
#include "convert/reorient.h"
#include "python/functions.h"
#include "rigging/fit.h"
#include "rigging/transfer.h"

static void validate(ObJob *job, const Data *data, ObModel *model) {
    ObDocument document = *data->document;
    document.models.at = model;
    document.models.count = 1;
    ob_validate_document(job, &document);
}

static void do_fit_skeleton(ObJob *job, Data *data) {
    ObFitOptions options = {data->bones, (data->quarters % 4 + 4) % 4, .may_scale = true};
    data->fit = ob_fit_skeleton(job, model_of(job, data), options);
    validate(job, data, &data->fit.model);
}

static void do_joined_at_rest(ObJob *job, Data *data) {
    ObModel model = *model_of(job, data);
    model.clips.count = 0;
    model = ob_bake_frames(job, &model, 1);
    data->mesh = ob_reoriented_model(job, &model, data->quarters, (float)data->factor).meshes.at[0];
}

static void do_replace_mesh(ObJob *job, Data *data) {
    ob_validate_mesh(job, &data->mesh);
    data->assembled = ob_replace_mesh(job, model_of(job, data), &data->mesh);
    ObInts materials = data->assembled.meshes.at->face_materials;
    /* The caller brings the materials that go with the mesh. */
    data->assembled.meshes.at->face_materials.count = 0;
    validate(job, data, &data->assembled);
    data->assembled.meshes.at->face_materials = materials;
}

FUNCTION(fit_skeleton, false, RECORD(fit, fit), HANDLE(document), INT(model), INT(bones),
         INT(quarters))
FUNCTION(joined_at_rest, true, RECORD(mesh, mesh), HANDLE(document), INT(model), INT(quarters),
         NUMBER(factor))
FUNCTION(replace_mesh, true, RECORD(assembled, model), HANDLE(document), INT(model),
         RECORD(mesh, mesh))

PyMethodDef rigging_functions[] = {
    ENTRY(fit_skeleton),
    ENTRY(joined_at_rest),
    ENTRY(replace_mesh),
    {0},
};
