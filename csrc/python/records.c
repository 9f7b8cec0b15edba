/* Defines the functions of _core that take and return documents and their parts. _core.pyi
 * documents them. */
#include "python/functions.h"

#include "anim/decompose.h"
#include "base/text.h"
#include "convert/axes.h"
#include "formats/attribute_tables.h"
#include "formats/companions.h"
#include "formats/convert.h"
#include "mesh/creases.h"
#include "mesh/join.h"
#include "mesh/moving.h"
#include "mesh/split.h"

static void do_read(ObJob *job, Data *data) {
    data->result = ob_read(job, data->file, data->companions);
}

static void do_skim(ObJob *job, Data *data) {
    job->skims = true;
    do_read(job, data);
}

static void do_needs(ObJob *job, Data *data) {
    data->names = ob_needs(job, data->file, data->is_companion);
}

static void do_adopted(ObJob *job, Data *data) {
    data->names = ob_adopted(job, data->file, data->companions);
}

static void do_format_of(ObJob *job, Data *data) {
    (void)job;
    const ObFormat *format = ob_format_of(data->file.bytes);
    data->format = format ? format->name : "";
}

static void do_format_name(ObJob *job, Data *data) {
    data->format = document_of(job, data)->format;
}

static void do_needs_to_write(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, data->format);
    if (format->needs_to_write) {
        data->names = format->needs_to_write(job, document_of(job, data), data->file.name);
    }
}

static void do_texture_names(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, data->format);
    if (format->texture_names) {
        data->names = format->texture_names(job, document_of(job, data));
    }
}

static void do_write(ObJob *job, Data *data) {
    document_of(job, data);
    ob_validate_options(job, data->request.options);
    data->request.document = data->document;
    ObFiles files = ob_write(job, data->format, &data->request, &data->written);
    ob_add_fixed_companion(job, &data->written, data->request.name,
                           files.at[files.count - 1].bytes);
}

static void do_fit_new_parts(ObJob *job, Data *data) {
    ob_validate_options(job, data->request.options);
    data->request.document = document_of(job, data);
    data->result = ob_fit_new_parts(job, &data->request);
}

static void do_arrange(ObJob *job, Data *data) {
    ob_validate_options(job, data->request.options);
    data->request.document = document_of(job, data);
    data->parts = *data->request.document;
    const ObFormat *format = ob_format_named(job, data->parts.format);
    OB_UNSHARE(job, data->parts.models);
    for (size_t i = 0; format->arrange && i < data->parts.models.count; i++) {
        data->parts.models.at[i] = format->arrange(job, &data->request, &data->parts.models.at[i]);
    }
    data->result = &data->parts;
}

/* The result is still a base, since the files are the same. */
static void do_with_file_axes(ObJob *job, Data *data) {
    data->parts = *document_of(job, data);
    OB_UNSHARE(job, data->parts.models);
    for (size_t i = 0; i < data->parts.models.count; i++) {
        data->parts.models.at[i] = ob_with_file_axes(job, &data->parts.models.at[i], data->axes);
    }
    data->result = &data->parts;
}

static void do_to_handle(ObJob *job, Data *data) {
    ob_validate_document(job, &data->parts);
    ob_validate_attributes(job, &data->parts);
    data->result = &data->parts;
}

static void do_to_parts(ObJob *job, Data *data) {
    data->parts = *document_of(job, data);
}

static void do_materials_of(ObJob *job, Data *data) {
    data->parts = *document_of(job, data);
    OB_UNSHARE(job, data->parts.models);
    for (size_t i = 0; i < data->parts.models.count; i++) {
        ObModel *model = &data->parts.models.at[i];
        *model = (ObModel){model->name, model->origin, .materials = model->materials};
    }
}

static void do_with_materials(ObJob *job, Data *data) {
    do_to_handle(job, data);
    ObDocument *result = ob_clone(job, document_of(job, data), 1, sizeof *result);
    bool fits = result->models.count == data->parts.models.count;
    OB_UNSHARE(job, result->models);
    for (size_t i = 0; fits && i < result->models.count; i++) {
        fits = data->parts.models.at[i].materials.count >= result->models.at[i].materials.count;
        result->models.at[i].materials = data->parts.models.at[i].materials;
    }
    if (!fits) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected all the document's models and materials");
    }
    result->images = data->parts.images;
    result->encoding = result->original = NULL;
    data->result = result;
}

static void do_pose(ObJob *job, Data *data) {
    data->pose = ob_pose(job, model_of(job, data),
                         data->clip == OB_NONE ? NULL : clip_of(job, data), data->seconds);
}

static void do_text_of(ObJob *job, Data *data) {
    data->text = ob_text_of(job, data->file.bytes);
}

static void do_tracks_of_poses(ObJob *job, Data *data) {
    data->tracks = ob_tracks_of_poses(job, &data->node, data->model, data->times, data->matrices);
}

static void do_move_mesh(ObJob *job, Data *data) {
    ob_validate_mesh(job, &data->mesh);
    if (data->matrices.count != 16) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected one matrix");
    }
    data->mesh = ob_moved_mesh(job, &data->mesh, data->matrices.at);
}

static void do_corner_normals(ObJob *job, Data *data) {
    ObFloats positions = data->floats;
    ob_validate_mesh(job, &data->mesh);
    if (positions.count > 0 && positions.count != data->mesh.positions.count) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected a position for each vertex");
    }
    ob_give_corners_normals(job, &data->mesh);
    data->floats = ob_layer_floats(&data->mesh, "normal", OB_PER_CORNER, 3);
    OB_UNSHARE(job, data->floats);
    if (positions.count > 0) {
        ob_turn_normals(&data->mesh, positions, data->floats);
    }
}

static void do_join_meshes(ObJob *job, Data *data) {
    for (size_t i = 0; i < data->meshes.count; i++) {
        ob_validate_mesh(job, &data->meshes.at[i]);
    }
    data->mesh = ob_join_meshes(job, data->meshes.at, data->meshes.count);
}

static void do_split_mesh(ObJob *job, Data *data) {
    ob_validate_mesh(job, &data->mesh);
    data->mesh = ob_split_mesh(job, &data->mesh);
}

static void do_weld_mesh(ObJob *job, Data *data) {
    ob_validate_mesh(job, &data->mesh);
    data->mesh = ob_weld_mesh(job, &data->mesh);
}

FUNCTION(read, true, HANDLE(result), FILE_BYTES, COMPANIONS)
FUNCTION(skim, false, HANDLE(result), FILE_BYTES, COMPANIONS)
FUNCTION(needs, false, FIELD(Data, names, FIELD_TEXTS), FILE_BYTES,
         FIELD(Data, is_companion, FIELD_BOOL))
FUNCTION(adopted, false, FIELD(Data, names, FIELD_TEXTS), FILE_BYTES, COMPANIONS)
FUNCTION(needs_to_write, false, FIELD(Data, names, FIELD_TEXTS), HANDLE(document), TEXT(format),
         TEXT(file.name))
FUNCTION(format_name, false, TEXT(format), HANDLE(document))
FUNCTION(format_of, false, TEXT(format), FIELD(Data, file.bytes, FIELD_BLOB))
FUNCTION(texture_names, false, FIELD(Data, names, FIELD_TEXTS), HANDLE(document), TEXT(format))
FUNCTION(write, true, RECORDS(written, companion), HANDLE(document), HANDLE(request.base),
         TEXT(format), TEXT(request.name), FIELD(Data, request.options, FIELD_ATTRIBUTES),
         FIELD(Data, request.companions, FIELD_FILES),
         FIELD(Data, request.copies, FIELD_RECORDS, .schema = &copy_schema, .is_optional = true),
         FIELD(Data, request.renames, FIELD_TEXT_PAIRS, .is_optional = true))
FUNCTION(fit_new_parts, true, HANDLE(result), HANDLE(document), TEXT(request.name),
         FIELD(Data, request.options, FIELD_ATTRIBUTES))
FUNCTION(arrange, true, HANDLE(result), HANDLE(document),
         FIELD(Data, request.options, FIELD_ATTRIBUTES))
FUNCTION(with_file_axes, false, HANDLE(result), HANDLE(document), INT(axes))
FUNCTION(to_handle, false, HANDLE(result), RECORD(parts, document))
FUNCTION(to_parts, false, RECORD(parts, document), HANDLE(document))
FUNCTION(materials_of, false, RECORD(parts, document), HANDLE(document))
FUNCTION(with_materials, false, HANDLE(result), HANDLE(document), RECORD(parts, document))
FUNCTION(pose, false, RECORD(pose, pose), CLIP, NUMBER(seconds))
FUNCTION(text_of, false, FIELD(Data, text, FIELD_BLOB), FIELD(Data, file.bytes, FIELD_BLOB))
FUNCTION(tracks_of_poses, true, RECORDS(tracks, track), RECORD(node, node), INT(model),
         FIELD(Data, times, FIELD_DOUBLES), FIELD(Data, matrices, FIELD_FLOATS))
FUNCTION(move_mesh, false, RECORD(mesh, mesh), RECORD(mesh, mesh),
         FIELD(Data, matrices, FIELD_FLOATS))
FUNCTION(corner_normals, false, FIELD(Data, floats, FIELD_FLOATS), RECORD(mesh, mesh),
         FIELD(Data, floats, FIELD_FLOATS))
FUNCTION(join_meshes, false, RECORD(mesh, mesh), RECORDS(meshes, mesh))
FUNCTION(split_mesh, false, RECORD(mesh, mesh), RECORD(mesh, mesh))
FUNCTION(weld_mesh, false, RECORD(mesh, mesh), RECORD(mesh, mesh))

PyMethodDef record_functions[] = {
    ENTRY(read),
    ENTRY(skim),
    ENTRY(write),
    ENTRY(with_file_axes),
    ENTRY(to_handle),
    ENTRY(to_parts),
    ENTRY(pose),
    ENTRY(text_of),
    ENTRY(fit_new_parts),
    ENTRY(arrange),
    ENTRY(corner_normals),
    ENTRY(join_meshes),
    ENTRY(split_mesh),
    ENTRY(weld_mesh),
    ENTRY(needs),
    ENTRY(needs_to_write),
    ENTRY(format_of),
    ENTRY(format_name),
    ENTRY(texture_names),
    ENTRY(tracks_of_poses),
    ENTRY(move_mesh),
    ENTRY(materials_of),
    ENTRY(with_materials),
    ENTRY(adopted),
    {0},
};
