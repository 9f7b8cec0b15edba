#include "base/cursor.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md2.h"
#include "formats/quake/reading.h"

static ObBytes section_at(ObCursor cursor, int32_t offset, int32_t count, size_t size,
                          const char *what) {
    if (count != 0) {
        ob_seek(&cursor, offset, what);
    }
    return ob_take(&cursor, count, size, what);
}

/* Engines that draw from the triangles never look at these, so damage here is only a warning. */
static void find_commands(ObJob *job, Md2Encoding *encoding) {
    const Md2Header *header = &encoding->header;
    int32_t offset = header->offsets[MD2_COMMANDS];
    size_t wanted = sizeof(int32_t) * (size_t)OB_MAX(header->command_count, 0);
    ObBytes *commands = &encoding->sections[MD2_COMMANDS];
    if (ob_in_range(offset, encoding->file.count)) {
        *commands = (ObBytes){encoding->file.at + offset,
                              OB_MIN(wanted, encoding->file.count - (size_t)offset)};
    }
    encoding->commands_whole = header->command_count > 1 && commands->count == wanted;
    if (!encoding->commands_whole && header->triangle_count > 0) {
        ob_warn(job, "bad-gl-commands",
                "its GL commands are %s, and id's and Yamagi's GL renderers draw from them; any "
                "edit, or saving it fresh, writes new ones",
                header->command_count > 1 ? "cut short" : "missing");
    }
}

static void find_sections(ObJob *job, Md2Encoding *encoding) {
    ObCursor cursor = {job, encoding->file, 0};
    Md2Header *header = &encoding->header;
    memcpy(header, ob_take(&cursor, 1, sizeof *header, "an MD2 header").at, sizeof *header);
    if (header->version != MD2_VERSION) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 4: expected MD2 version %d, not %d", MD2_VERSION,
                header->version);
    }
    if (!ob_in_range(header->vertex_count, MD2_MOST_INDICES + 1)) {
        ob_fail(job, OB_DAMAGED,
                "byte 24: expected at most 65,536 vertices, not %d; the file is damaged",
                header->vertex_count);
    }
    if (header->frame_count > 0 &&
        header->frame_size < (int32_t)md2_frame_size((size_t)header->vertex_count, false)) {
        ob_fail(job, OB_DAMAGED,
                "byte 16: a frame of %d bytes can't hold %d vertices; the file is damaged",
                header->frame_size, header->vertex_count);
    }
    ob_limit_keys(job, header->frame_count, offsetof(Md2Header, frame_count));
    const int32_t *offsets = header->offsets;
    ObBytes *sections = encoding->sections;
    sections[MD2_SKINS] =
        section_at(cursor, offsets[MD2_SKINS], header->skin_count, MD2_SKIN_SIZE, "skin paths");
    sections[MD2_TEXELS] = section_at(cursor, offsets[MD2_TEXELS], header->texel_count,
                                      MD2_TEXEL_SIZE, "texture coordinates");
    sections[MD2_TRIANGLES] = section_at(cursor, offsets[MD2_TRIANGLES], header->triangle_count,
                                         MD2_TRIANGLE_SIZE, "triangles");
    sections[MD2_FRAMES] = section_at(cursor, offsets[MD2_FRAMES], header->frame_count,
                                      (size_t)header->frame_size, "frames");
    find_commands(job, encoding);
}

static void read_triangles(ObJob *job, Md2Encoding *encoding, bool is_as_stored, ObMesh *mesh) {
    const Md2Header *header = &encoding->header;
    size_t without_texels = 0;
    bool *is_lost = ob_scratch(job, 3 * (size_t)header->triangle_count, sizeof *is_lost);
    for (int32_t i = 0; i < header->triangle_count; i++) {
        const uint8_t *record =
            encoding->sections[MD2_TRIANGLES].at + (size_t)i * MD2_TRIANGLE_SIZE;
        int32_t vertices[3];
        QuakeTexel texels[3];
        bool usable = true;
        for (size_t corner = 0; corner < 3; corner++) {
            size_t texel = ob_load_u16(record + 6 + 2 * corner);
            vertices[corner] = ob_load_u16(record + 2 * corner);
            usable = usable && vertices[corner] < header->vertex_count;
            texels[corner] = md2_texel(encoding->sections[MD2_TEXELS], texel);
            is_lost[mesh->corners.count + quake_other_winding(corner)] =
                texel >= (size_t)header->texel_count;
            without_texels += texel >= (size_t)header->texel_count;
        }
        if (usable) {
            quake_add_triangle(mesh, vertices, texels, header->skin_size);
            OB_PUSH(job, encoding->triangle_records, i);
        } else {
            ob_warn(job, "bad-face",
                    "byte %zu: triangle %d names a vertex that does not exist, and is not shown",
                    (size_t)(record - encoding->file.at), i);
        }
    }
    without_texels = without_texels > 0 && !is_as_stored
                         ? md2_take_lost_uvs(job, encoding, is_lost, mesh)
                         : without_texels;
    if (without_texels > 0) {
        ob_warn(job, "bad-uvs",
                "%zu corners name texture coordinates that do not exist, and show the skin's first "
                "texel",
                without_texels);
    }
}

static bool is_hd(const Md2Header *header) {
    return header->vertex_count > 0 &&
           (size_t)header->frame_size == md2_frame_size((size_t)header->vertex_count, true);
}

static void find_poses(ObJob *job, Md2Encoding *encoding) {
    const Md2Header *header = &encoding->header;
    size_t fine_at = md2_frame_size((size_t)header->vertex_count, false);
    OB_NEW(job, encoding->poses, (size_t)header->frame_count);
    for (size_t i = 0; i < encoding->poses.count; i++) {
        const uint8_t *record = encoding->sections[MD2_FRAMES].at + i * (size_t)header->frame_size;
        encoding->poses.at[i] = (QuakePackedPose){
            quake_read_box(job, encoding->file, (size_t)(record - encoding->file.at)),
            record + sizeof(QuakeBox), record + MD2_FRAME_HEADER_SIZE,
            is_hd(header) ? (const int8_t *)record + fine_at : NULL};
    }
}

static void read_skins(ObJob *job, ObBytes skins, ObModel *model) {
    OB_NEW(job, model->materials, skins.count / MD2_SKIN_SIZE);
    for (size_t i = 0; i < model->materials.count; i++) {
        const char *path = ob_text_from_field(job, skins.at + i * MD2_SKIN_SIZE, MD2_SKIN_SIZE);
        model->materials.at[i] =
            (ObMaterial){.name = ob_file_stem(job, path), .origin = (int32_t)i, .texture = path};
    }
}

static ObBytes trailer_of(const Md2Encoding *encoding) {
    size_t end = sizeof(Md2Header);
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        ObBytes section = encoding->sections[i];
        end = section.count > 0
                  ? OB_MAX(end, (size_t)(section.at - encoding->file.at) + section.count)
                  : end;
    }
    return (ObBytes){encoding->file.at + end, encoding->file.count - end};
}

void md2_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    bool is_as_stored = ob_find_file(companions, QUAKE_STORED_AS_1);
    Md2Encoding *encoding = ob_alloc(job, 1, sizeof *encoding);
    const Md2Header *header = &encoding->header;
    encoding->file = file.bytes;
    document->encoding = encoding;
    find_sections(job, encoding);
    find_poses(job, encoding);

    ObModel *model = quake_begin(job, file, document, (size_t)header->vertex_count,
                                 (size_t)header->triangle_count);
    read_skins(job, encoding->sections[MD2_SKINS], model);
    read_triangles(job, encoding, is_as_stored, model->meshes.at);
    quake_read_poses(job, model->meshes.at, encoding->poses);
    QuakeFrameRuns runs = md2_runs(job, model->meshes.at[0].frames, !is_as_stored);
    for (size_t i = 0; i < runs.count; i++) {
        quake_add_clip(job, model, runs.at[i]);
    }
    ob_add_ints(job, &model->attributes, QUAKE_ATTR_SKIN_SIZE,
                (int32_t[]){header->skin_size.s, header->skin_size.t}, 2);
    ob_add_int(job, &model->attributes, QUAKE_ATTR_HD, is_hd(header));
    ob_add_bytes(job, &model->attributes, QUAKE_ATTR_MD2_TRAILER, trailer_of(encoding));
}
