#include <math.h>

#include "formats/quake/attributes.h"
#include "formats/quake/checks.h"
#include "formats/quake/figure.h"
#include "formats/quake/game_code.h"
#include "formats/quake/mdl.h"
#include "formats/quake/quake.h"
#include "formats/quake/quantize.h"

/* Widens packed bounds, whose fourth bytes mean nothing and stay as they are. */
static void widen(uint8_t *bounds, const uint8_t *packed, size_t count, bool first) {
    if (first) {
        memset(bounds, UINT8_MAX, 3);
        memset(bounds + QUAKE_PACKED_VERTEX_SIZE, 0, 3);
    }
    for (size_t i = 0; i < QUAKE_PACKED_VERTEX_SIZE * count; i += QUAKE_PACKED_VERTEX_SIZE) {
        for (size_t axis = 0; axis < 3; axis++) {
            bounds[axis] = OB_MIN(bounds[axis], packed[i + axis]);
            bounds[QUAKE_PACKED_VERTEX_SIZE + axis] =
                OB_MAX(bounds[QUAKE_PACKED_VERTEX_SIZE + axis], packed[i + axis]);
        }
    }
}

/* Returns whether its vertices are the base's. */
static bool put_pose(MdlWriter *writer, QuakeQuantizer *quantizer, size_t frame) {
    ObBuffer *out = &writer->out;
    size_t start = out->bytes.count;
    size_t own = ob_vertex_count(writer->prepared.mesh);
    size_t size = QUAKE_PACKED_VERTEX_SIZE * (size_t)writer->header.vertex_count;
    quake_take_frame(quantizer, frame);
    ob_extend(out, MDL_BOUNDS_SIZE);
    quake_put_frame_name(quantizer, out);
    uint8_t *packed = ob_extend(out, size);
    quake_quantize_vertices(quantizer, &writer->header.box, packed, NULL);
    for (size_t i = 0; i < writer->copies.count; i++) {
        memcpy(&packed[QUAKE_PACKED_VERTEX_SIZE * (own + i)],
               &packed[QUAKE_PACKED_VERTEX_SIZE * (size_t)writer->copies.at[i]],
               QUAKE_PACKED_VERTEX_SIZE);
    }
    const QuakePackedPose *before = quantizer->before;
    bool same = before && own == ob_vertex_count(writer->prepared.base) &&
                ob_same_bytes(packed, before->vertices, QUAKE_PACKED_VERTEX_SIZE * own);
    if (before) {
        memcpy(out->bytes.at + start, before->name - MDL_BOUNDS_SIZE, MDL_BOUNDS_SIZE);
    }
    if (!same) {
        widen(out->bytes.at + start, packed, own, true);
    }
    return same;
}

static void put_group(MdlWriter *writer, QuakeQuantizer *quantizer, const ObClip *clip) {
    ObBuffer *out = &writer->out;
    QuakeFrameRun run = quake_run_of(clip);
    bool was_here = writer->base && ob_in_range(clip->origin, writer->base->clips.count) &&
                    writer->base->clips.at[clip->origin].type;
    const MdlEntry *before = was_here ? &writer->base->clips.at[clip->origin] : NULL;
    ObDoubles ends;
    OB_NEW(out->job, ends, run.count);
    for (size_t i = 0; i < run.count; i++) {
        ends.at[i] = i + 1 < run.count ? clip->tracks.at[0].times.at[i + 1] : clip->seconds;
    }
    ob_put_i32(out, before ? before->type : 1);
    ob_put_i32(out, (int32_t)run.count);
    size_t bounds_at = out->bytes.count;
    ob_extend(out, MDL_BOUNDS_SIZE);
    mdl_put_times(out, ends, before);
    bool same = before && before->ends.count == run.count;
    for (size_t i = 0; i < run.count; i++) {
        size_t start = out->bytes.count;
        same &= put_pose(writer, quantizer, run.first + i) && before &&
                (size_t)quantizer->frame->origin - before->first < run.count;
        widen(out->bytes.at + bounds_at,
              out->bytes.at + start + MDL_BOUNDS_SIZE + QUAKE_POSE_NAME_SIZE,
              (size_t)writer->header.vertex_count, i == 0);
    }
    if (same && before) {
        memcpy(out->bytes.at + bounds_at, before->bounds, MDL_BOUNDS_SIZE);
    }
}

static void write_frames(MdlWriter *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    ObFrames frames = prepared->mesh->frames;
    int32_t *group_at = ob_scratch_indices(prepared->job, frames.count);
    for (size_t i = 0; i < prepared->model.clips.count; i++) {
        const ObClip *clip = &prepared->model.clips.at[i];
        if (ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0) && quake_run_of(clip).count > 0) {
            group_at[quake_run_of(clip).first] = (int32_t)i;
        }
    }
    QuakeQuantizer quantizer = quake_begin_quantizing(prepared);
    size_t pose_size = MDL_BOUNDS_SIZE + QUAKE_POSE_NAME_SIZE +
                       QUAKE_PACKED_VERTEX_SIZE * ob_vertex_count(prepared->mesh);
    ob_reserve(&writer->out, frames.count * (sizeof(int32_t) + pose_size));
    QuakeFrameRuns runs = {0};
    size_t plain_from = 0;
    for (size_t frame = 0; frame < frames.count; writer->header.entry_count++) {
        if (group_at[frame] == OB_NONE) {
            ob_put_i32(&writer->out, 0);
            put_pose(writer, &quantizer, frame++);
            continue;
        }
        const ObClip *clip = &prepared->model.clips.at[group_at[frame]];
        put_group(writer, &quantizer, clip);
        quake_runs_by_name(prepared->job, frames, plain_from, frame - plain_from, &runs);
        OB_PUSH(prepared->job, runs, quake_run_of(clip));
        frame += quake_run_of(clip).count;
        plain_from = frame;
    }
    quake_runs_by_name(prepared->job, frames, plain_from, frames.count - plain_from, &runs);
    if (plain_from == 0 && !ob_find_file(prepared->request->companions, QUAKE_STORED_AS_1)) {
        quake_split_numbered_player(&runs, false);
    }
    quake_report_runs(prepared, runs);
    quake_report_rounding(&quantizer);
}

static float radius_of(QuakeExtent extent) {
    double squared = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double furthest = fmaxf(fabsf(extent.low[axis]), fabsf(extent.high[axis]));
        squared += furthest * furthest;
    }
    return (float)sqrt(squared);
}

/* New parts of one figure share a box, and so are rounded alike where they meet. */
static QuakeExtent extent_for_box(const MdlWriter *writer, QuakeExtent own) {
    for (size_t part = 0; !writer->base && writer->figure.count > 1 && part < writer->figure.count;
         part++) {
        ObFrames frames = writer->figure.at[part].mesh->frames;
        QuakeExtent other = quake_extent_of(frames.at, frames.count);
        for (size_t axis = 0; axis < 3; axis++) {
            own.low[axis] = fminf(own.low[axis], other.low[axis]);
            own.high[axis] = fmaxf(own.high[axis], other.high[axis]);
        }
    }
    return own;
}

static void measure(MdlWriter *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    const MdlEncoding *base = writer->base;
    MdlHeader *header = &writer->header;
    ObFrames frames = prepared->mesh->frames;
    QuakeExtent extent = quake_extent_of(frames.at, frames.count);
    bool empty = frames.count == 0 || ob_vertex_count(prepared->mesh) == 0;
    header->box = base && empty ? base->header.box
                                : quake_fit_box(prepared->job, extent_for_box(writer, extent),
                                                base ? &base->header.box : NULL);
    bool same_box = base && ob_same_bytes(&header->box, &base->header.box, sizeof(QuakeBox));
    if (base && !same_box) {
        ob_note(prepared->job, "box-refitted", OB_NO_CULPRIT,
                "the edits reach outside the one box that all frames share, so it was "
                "fitted again, and vertices of other frames move by up to half a step");
    }
    /* The radius only has to hold the model. */
    bool grew =
        !same_box ||
        radius_of(extent) > 1.000001F * radius_of(quake_extent_of(prepared->base->frames.at,
                                                                  prepared->base->frames.count));
    header->radius = grew ? radius_of(extent) : base->header.radius;
    if (same_box && prepared->same_triangles) {
        header->mean_area = base->header.mean_area;
    } else if (!empty && prepared->triangles.count > 0) {
        header->mean_area = (float)(ob_surface_area(prepared->triangles, frames.at[0].positions) /
                                    (double)prepared->triangles.count);
    }
}

static void take_settings(MdlWriter *writer) {
    ObAttributes attributes = writer->prepared.model.attributes;
    ObDoubles eye = ob_get_floats(attributes, QUAKE_ATTR_EYE);
    writer->header.flags = ob_get_int(attributes, QUAKE_ATTR_FLAGS, 0);
    writer->header.sync = ob_get_int(attributes, QUAKE_ATTR_SYNC, 0);
    for (size_t axis = 0; eye.count == 3 && axis < 3; axis++) {
        /* Junk that is no number would not survive the trip through a double. */
        bool junk = writer->base && isnan(eye.at[axis]);
        writer->header.eye[axis] = junk ? writer->base->header.eye[axis] : (float)eye.at[axis];
    }
    quake_report_trailer(writer->prepared.job, attributes, QUAKE_ATTR_MD2_TRAILER);
}

static ObBytes write_part(QuakeFigure figure, size_t part, const MdlEncoding *base) {
    MdlWriter writer = {figure.at[part], figure, base, .out = {.job = figure.at[part].job}};
    bool is_rapo = ob_get_int(writer.prepared.model.attributes, QUAKE_ATTR_RAPO, 0);
    memcpy(writer.header.magic, is_rapo ? "RAPO" : "IDPO", sizeof writer.header.magic);
    writer.header.version = is_rapo ? MDL_RAPO_VERSION : MDL_VERSION;
    take_settings(&writer);
    measure(&writer);
    ob_extend(&writer.out, sizeof writer.header + (is_rapo ? sizeof writer.texel_count : 0));
    mdl_write_skins(&writer);
    if (is_rapo) {
        rapo_write_triangles(&writer);
        memcpy(writer.out.bytes.at + sizeof writer.header, &writer.texel_count,
               sizeof writer.texel_count);
    } else {
        mdl_write_triangles(&writer);
    }
    write_frames(&writer);
    ObBytes trailer = ob_get_bytes(writer.prepared.model.attributes, QUAKE_ATTR_MDL_TRAILER);
    ob_put(&writer.out, trailer.at, trailer.count);
    memcpy(writer.out.bytes.at, &writer.header, sizeof writer.header);
    return writer.out.bytes;
}

ObBytes mdl_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    const MdlEncoding *base = ob_base_encoding(request, &ob_quake_mdl_format);
    QuakeFigure figure =
        quake_prepare(job, request, &ob_quake_mdl_format, base ? &base->poses : NULL);
    for (size_t part = 1; part < figure.count; part++) {
        ObCompanion file = quake_part_file(job, request, figure.at[part].request->name,
                                           write_part(figure, part, NULL));
        OB_PUSH(job, *companions, file);
        quake_report_limits(&figure.at[part], false);
    }
    if (ob_get_int(request->options, QUAKE_OPT_HEADER, 0)) {
        ObCompanion lines = mdl_frame_lines(job, &figure.at[0].model, request->name);
        OB_PUSH(job, *companions, lines);
    }
    return write_part(figure, 0, base);
}
