/* The functions of _core that take and return documents and their parts. _core.pyi documents them.
 */
#include "python/functions.h"

#include "anim/edit.h"
#include "anim/unpose.h"
#include "formats/companions.h"
#include "image/dds.h"
#include "image/pcx.h"
#include "image/plt.h"
#include "image/tga.h"
#include "mesh/moving.h"
#include "mesh/split.h"

static void do_read(ObJob *job, Data *data) {
    data->result = ob_read(job, data->file, data->companions);
}

static void do_needs(ObJob *job, Data *data) {
    data->names = ob_needs(job, data->file, data->is_companion);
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

static void do_pictures(ObJob *job, Data *data) {
    const ObFormat *format = ob_format_named(job, data->format);
    if (format->pictures) {
        data->names = format->pictures(job, document_of(job, data));
    }
}

static void do_write(ObJob *job, Data *data) {
    document_of(job, data);
    data->request.document = data->document;
    ObFiles files = ob_write(job, data->format, &data->request, &data->written);
    ob_add_fixed_companion(job, &data->written, data->request.name,
                           files.at[files.count - 1].bytes);
}

static void do_pack(ObJob *job, Data *data) {
    ob_check_document(job, &data->parts);
    data->result = &data->parts;
}

static void do_unpack(ObJob *job, Data *data) {
    data->parts = *document_of(job, data);
}

static void do_pose(ObJob *job, Data *data) {
    data->pose = ob_pose(job, model_of(job, data),
                         data->clip == OB_NONE ? NULL : clip_of(job, data), data->first);
}

static void apply_operation(ObClipEdit edit, const Data *data) {
    static const struct {
        const char *name;
        void (*plain)(ObClipEdit edit);
        void (*with_number)(ObClipEdit edit, double number);
    } operations[] = {
        {"resample_to_rate", NULL, ob_resample_to_rate},
        {"resample_to_frames", NULL, ob_resample_to_frames},
        {"retime", NULL, ob_retime},
        {"reduce", NULL, ob_reduce},
        {"reverse", ob_reverse, NULL},
        {"close_loop", ob_close_loop, NULL},
        {"conform", ob_conform_frames, NULL},
    };
    if (strcmp(data->operation, "trim") == 0) {
        ob_trim(edit, data->first, data->second);
        return;
    }
    for (size_t i = 0; i < OB_COUNT(operations); i++) {
        if (strcmp(data->operation, operations[i].name) == 0) {
            if (operations[i].plain) {
                operations[i].plain(edit);
            } else {
                operations[i].with_number(edit, data->first);
            }
            return;
        }
    }
    ob_fail(edit.job, "there is no operation \"%s\"", data->operation);
}

static void do_edit_clip(ObJob *job, Data *data) {
    clip_of(job, data);
    data->parts = *data->document;
    data->parts.encoding = NULL;
    OB_UNSHARE(job, data->parts.models);
    ObModel *model = &data->parts.models.at[data->model];
    *model = ob_editable_model(job, model);
    ObClipEdit edit = ob_begin_edit(job, model, (size_t)data->clip);
    apply_operation(edit, data);
    for (size_t i = 0; i < edit.clip->tracks.count; i++) {
        ob_check_track(job, &edit.clip->tracks.at[i], edit.clip->name);
    }
    data->result = &data->parts;
}

static void do_lay_curves(ObJob *job, Data *data) {
    data->sheet = ob_sheet_of(
        job, ob_lay_curves(job, model_of(job, data), clip_of(job, data), &data->stage, data->snap));
}

static void do_fit_tracks(ObJob *job, Data *data) {
    ObCurveSets sets = ob_sets_of(job, &data->sheet);
    OB_NEW(job, data->tracks, sets.count);
    for (size_t i = 0; i < sets.count; i++) {
        data->tracks.at[i] = ob_fit_track(job, &sets.at[i], &data->stage, data->first, data->second,
                                          data->tolerance);
    }
}

static void do_tracks_of_poses(ObJob *job, Data *data) {
    data->tracks = ob_tracks_of_poses(job, &data->node, data->model, data->times, data->matrices);
}

static void do_move_mesh(ObJob *job, Data *data) {
    ob_check_mesh(job, &data->mesh);
    if (data->matrices.count != 16) {
        ob_fail(job, "expected one matrix");
    }
    data->mesh = ob_moved_mesh(job, &data->mesh, data->matrices.at);
}

static void do_split_mesh(ObJob *job, Data *data) {
    ob_check_mesh(job, &data->mesh);
    data->mesh = ob_split_mesh(job, &data->mesh);
}

static void do_weld_mesh(ObJob *job, Data *data) {
    ob_check_mesh(job, &data->mesh);
    data->mesh = ob_weld_mesh(job, &data->mesh);
}

static void do_read_pcx(ObJob *job, Data *data) {
    data->image = ob_read_pcx(job, data->file.bytes, data->file.name);
}

static void do_read_tga(ObJob *job, Data *data) {
    data->image = ob_read_tga(job, data->file.bytes, data->file.name);
}

static void do_read_dds(ObJob *job, Data *data) {
    data->image = ob_read_dds(job, data->file.bytes, data->file.name);
}

static void do_read_plt(ObJob *job, Data *data) {
    data->image = ob_read_plt(job, data->file.bytes, data->file.name);
}

FUNCTION(read, true, HANDLE(result), FILE_BYTES, COMPANIONS)
FUNCTION(needs, false, FIELD(Data, names, FIELD_TEXTS), FILE_BYTES,
         FIELD(Data, is_companion, FIELD_BOOL))
FUNCTION(needs_to_write, false, FIELD(Data, names, FIELD_TEXTS), HANDLE(document), TEXT(format),
         TEXT(file.name))
FUNCTION(format_name, false, TEXT(format), HANDLE(document))
FUNCTION(format_of, false, TEXT(format), FIELD(Data, file.bytes, FIELD_BLOB))
FUNCTION(pictures, false, FIELD(Data, names, FIELD_TEXTS), HANDLE(document), TEXT(format))
FUNCTION(write, true, RECORDS(written, companion), HANDLE(document), HANDLE(request.base),
         TEXT(format), TEXT(request.name), FIELD(Data, request.options, FIELD_ATTRIBUTES),
         FIELD(Data, request.companions, FIELD_FILES),
         FIELD(Data, request.copies, FIELD_RECORDS, .schema = &copy_schema, .is_optional = true),
         FIELD(Data, request.renames, FIELD_ATTRIBUTES, .is_optional = true))
FUNCTION(pack, false, HANDLE(result), RECORD(parts, document))
FUNCTION(unpack, false, RECORD(parts, document), HANDLE(document))
FUNCTION(pose, false, RECORD(pose, pose), CLIP, NUMBER(first))
FUNCTION(edit_clip, true, HANDLE(result), CLIP, TEXT(operation), NUMBER(first), NUMBER(second))
FUNCTION(lay_curves, false, RECORD(sheet, sheet), CLIP, RECORD(stage, stage),
         FIELD(Data, snap, FIELD_BOOL))
FUNCTION(fit_tracks, false, RECORDS(tracks, track), RECORD(sheet, sheet), RECORD(stage, stage),
         NUMBER(first), NUMBER(second), NUMBER(tolerance))
FUNCTION(tracks_of_poses, true, RECORDS(tracks, track), RECORD(node, node), INT(model),
         FIELD(Data, times, FIELD_DOUBLES), FIELD(Data, matrices, FIELD_FLOATS))
FUNCTION(move_mesh, false, RECORD(mesh, mesh), RECORD(mesh, mesh),
         FIELD(Data, matrices, FIELD_FLOATS))
FUNCTION(read_tga, false, RECORD(image, image), FILE_BYTES)
FUNCTION(split_mesh, false, RECORD(mesh, mesh), RECORD(mesh, mesh))
FUNCTION(weld_mesh, false, RECORD(mesh, mesh), RECORD(mesh, mesh))
FUNCTION(read_dds, false, RECORD(image, image), FILE_BYTES)
FUNCTION(read_plt, false, RECORD(image, image), FILE_BYTES)
FUNCTION(read_pcx, false, RECORD(image, image), FILE_BYTES)

PyMethodDef record_functions[] = {
    ENTRY(read),
    ENTRY(write),
    ENTRY(pack),
    ENTRY(unpack),
    ENTRY(pose),
    ENTRY(edit_clip),
    ENTRY(lay_curves),
    ENTRY(fit_tracks),
    ENTRY(split_mesh),
    ENTRY(weld_mesh),
    ENTRY(read_pcx),
    ENTRY(read_dds),
    ENTRY(read_plt),
    ENTRY(needs),
    ENTRY(needs_to_write),
    ENTRY(format_of),
    ENTRY(format_name),
    ENTRY(pictures),
    ENTRY(tracks_of_poses),
    ENTRY(move_mesh),
    ENTRY(read_tga),
    {0},
};
