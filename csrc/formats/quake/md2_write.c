#include "formats/quake/attributes.h"
#include "formats/quake/checks.h"
#include "formats/quake/figure.h"
#include "formats/quake/game_code.h"
#include "formats/quake/kinds.h"
#include "formats/quake/md2.h"
#include "formats/quake/quake.h"
#include "formats/quake/shared_grid.h"

static void write_frames(Md2Writer *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    size_t vertex_count = ob_vertex_count(prepared->mesh);
    bool hd = ob_get_int(prepared->model.attributes, QUAKE_ATTR_HD, 0);
    size_t used = md2_frame_size(vertex_count, hd);
    /* Some files pad their frames. */
    bool same_size = writer->base && vertex_count == ob_vertex_count(prepared->base) &&
                     hd == ob_get_int(prepared->base_model->attributes, QUAKE_ATTR_HD, 0) &&
                     (prepared->base_poses.count > 0 || prepared->mesh->frames.count == 0);
    writer->header.frame_size = same_size ? writer->base->header.frame_size : (int32_t)used;
    QuakeQuantizer quantizer = quake_begin_quantizing(prepared);
    const float *steps = NULL;
    ObBuffer out = {.job = prepared->job};
    ob_reserve(&out, prepared->mesh->frames.count * (size_t)writer->header.frame_size);
    for (size_t i = 0; i < prepared->mesh->frames.count; i++) {
        quake_take_frame(&quantizer, i);
        /* The old box spares the vertices that did not move. If all did, a tight one is finer. */
        bool spare =
            quantizer.before && (quantizer.moved_count < vertex_count || vertex_count == 0);
        QuakeBox box = spare ? quantizer.before->box : (QuakeBox){0};
        if (prepared->request->is_converted) {
            steps = steps ? steps : quake_steps(writer->figure);
            box = quake_box_on_grid(prepared->job, quake_extent_of(quantizer.frame, 1),
                                    &steps[3 * i]);
        } else if (!spare || quantizer.moved_count > 0) {
            box = quake_fit_box(prepared->job, quake_extent_of(quantizer.frame, 1),
                                spare ? &box : NULL);
        }
        ob_put(&out, &box, sizeof box);
        quake_put_frame_name(&quantizer, &out);
        uint8_t *packed =
            ob_extend(&out, (size_t)writer->header.frame_size - MD2_FRAME_HEADER_SIZE);
        quake_quantize_vertices(&quantizer, &box, packed,
                                hd ? (int8_t *)packed + QUAKE_PACKED_VERTEX_SIZE * vertex_count
                                   : NULL);
        if (same_size && quantizer.before) {
            size_t start = used - MD2_FRAME_HEADER_SIZE;
            ob_copy_bytes(packed + start, quantizer.before->vertices + start,
                          (size_t)writer->header.frame_size - used);
        }
    }
    quake_report_rounding(&quantizer);
    writer->sections[MD2_FRAMES] = out.bytes;
}

static bool keeps_section(const Md2Writer *writer, Md2Section section) {
    return writer->base && OB_SAME(writer->sections[section], writer->base->sections[section]);
}

/* Missing or damaged commands stay so only in a file where nothing at all changed. */
static bool keeps_commands(const Md2Writer *writer) {
    return keeps_section(writer, MD2_TEXELS) && keeps_section(writer, MD2_TRIANGLES) &&
           ob_same_bytes(&writer->header.skin_size, &writer->base->header.skin_size,
                         sizeof(QuakeTexel)) &&
           writer->header.vertex_count >= writer->base->header.vertex_count &&
           (writer->base->commands_whole ||
            (keeps_section(writer, MD2_SKINS) && keeps_section(writer, MD2_FRAMES)));
}

/* Lays the sections out as the base has them, with whatever lay between. That needs each to have
 * its old size, and any that overlap to be unchanged. A layout that an engine refuses stays only if
 * all are. */
static bool lay_out_as_base(Md2Writer *writer, ObBuffer *out) {
    const Md2Encoding *base = writer->base;
    bool is_sound = md2_is_aligned(base) && md2_ends_in_file(base);
    size_t end = sizeof(Md2Header);
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        size_t size = writer->sections[i].count;
        if (size != base->sections[i].count || !(is_sound || keeps_section(writer, i))) {
            return false;
        }
        end = size > 0 ? OB_MAX(end, (size_t)base->header.offsets[i] + size) : end;
    }
    memcpy(writer->header.offsets, base->header.offsets, sizeof base->header.offsets);
    writer->header.end = base->header.end;
    ObBuffer ordered = {.job = out->job};
    ob_put(&ordered, base->file.at, end);
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        if (writer->sections[i].count > 0) {
            memcpy(ordered.bytes.at + base->header.offsets[i], writer->sections[i].at,
                   writer->sections[i].count);
        }
    }
    memcpy(ordered.bytes.at, &writer->header, sizeof writer->header);
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        ObBytes section = writer->sections[i];
        if (section.count > 0 &&
            !ob_same_bytes(ordered.bytes.at + base->header.offsets[i], section.at, section.count)) {
            return false;
        }
    }
    *out = ordered;
    return true;
}

static void lay_out_in_order(Md2Writer *writer, ObBuffer *out) {
    uint64_t offset = sizeof writer->header;
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        writer->header.offsets[i] = (int32_t)offset;
        offset += writer->sections[i].count;
    }
    writer->header.end = (int32_t)offset;
    ob_reserve(out, (size_t)offset);
    ob_put(out, &writer->header, sizeof writer->header);
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        ob_put(out, writer->sections[i].at, writer->sections[i].count);
    }
}

static void report_mdl_data(ObJob *job, ObAttributes attributes) {
    ObDoubles eye = ob_get_floats(attributes, QUAKE_ATTR_EYE);
    bool has_eye = eye.count == 3 && (eye.at[0] != 0 || eye.at[1] != 0 || eye.at[2] != 0);
    if (ob_get_int(attributes, QUAKE_ATTR_FLAGS, 0) || ob_get_int(attributes, QUAKE_ATTR_SYNC, 0) ||
        has_eye) {
        ob_warn(job, "flags-lost",
                "MD2 has no flags, sync type or eye position, so they are left out");
    }
    quake_report_trailer(job, attributes, QUAKE_ATTR_MDL_TRAILER);
}

static ObBytes write_part(QuakeFigure figure, size_t part, const Md2Encoding *base,
                          ObCompanions *companions) {
    ObJob *job = figure.at[part].job;
    Md2Writer writer = {figure.at[part],
                        figure,
                        base,
                        {.magic = {'I', 'D', 'P', '2'}, .version = MD2_VERSION},
                        {{0}}};
    const ObMesh *mesh = writer.prepared.mesh;
    if (ob_vertex_count(mesh) > MD2_MOST_INDICES) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, mesh->name),
                   "%zu vertices, but MD2 holds 65,536; simplify the mesh", ob_vertex_count(mesh));
    }
    writer.header.vertex_count = (int32_t)ob_vertex_count(mesh);
    writer.header.frame_count = (int32_t)mesh->frames.count;
    md2_write_skins(&writer, companions);
    md2_write_triangles(&writer);
    writer.header.texel_count = (int32_t)(writer.sections[MD2_TEXELS].count / MD2_TEXEL_SIZE);
    writer.header.triangle_count =
        (int32_t)(writer.sections[MD2_TRIANGLES].count / MD2_TRIANGLE_SIZE);
    write_frames(&writer);
    if (base && keeps_commands(&writer)) {
        writer.sections[MD2_COMMANDS] = base->sections[MD2_COMMANDS];
        writer.header.command_count = base->header.command_count;
    } else {
        md2_write_commands(&writer);
    }
    ObBuffer out = {.job = job};
    if (!base || !lay_out_as_base(&writer, &out)) {
        lay_out_in_order(&writer, &out);
    }
    ObBytes trailer = ob_get_bytes(writer.prepared.model.attributes, QUAKE_ATTR_MD2_TRAILER);
    ob_put(&out, trailer.at, trailer.count);
    return out.bytes;
}

ObBytes md2_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    const Md2Encoding *base = ob_base_encoding(request, &ob_md2_format);
    QuakeFigure figure = quake_prepare(job, request, &ob_md2_format, base ? &base->poses : NULL);
    const QuakePrepared *own = figure.at;
    ObBytes bytes = write_part(figure, 0, base, companions);
    for (size_t part = 1; part < figure.count; part++) {
        ObCompanion file = quake_part_file(job, request, figure.at[part].request->name,
                                           write_part(figure, part, NULL, companions));
        OB_PUSH(job, *companions, file);
        quake_report_limits(&figure.at[part], true);
    }
    if (quake_kind(request) == QUAKE_PLAYER && ob_same_name(request->name, "tris.md2")) {
        md2_add_weapon(own, companions);
    }
    quake_report_runs(own, md2_runs(job, own->mesh->frames,
                                    !ob_find_file(request->companions, QUAKE_STORED_AS_1)));
    md2_report_roles(job, &own->model);
    report_mdl_data(job, own->model.attributes);
    if (ob_get_int(request->options, QUAKE_OPT_HEADER, 0)) {
        ObCompanion header = md2_header(job, &own->model, request->name);
        OB_PUSH(job, *companions, header);
    }
    return bytes;
}
