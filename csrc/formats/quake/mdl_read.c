#include <math.h>

#include "base/cursor.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/mdl.h"
#include "formats/quake/palettes.h"
#include "formats/quake/reading.h"

/* 0.1 as a float is not 0.1, and a clip should last 0.7 s rather than 0.70000005 s. */
static double tidy(float seconds) {
    double rounded = round(seconds * 1e4) / 1e4;
    return fabs(rounded - seconds) <= 4e-7 * seconds ? rounded : seconds;
}

static void take_times(ObCursor *cursor, int32_t count, MdlEntry *entry) {
    size_t offset = cursor->offset;
    ob_limit_keys(cursor->job, count, offset);
    entry->times = ob_take(cursor, count, sizeof(float), "a group's times");
    if (count == 0) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte %zu: expected a group of at least one; the file is damaged", offset);
    }
    OB_NEW(cursor->job, entry->ends, (size_t)count);
    double *ends = entry->ends.at;
    bool rising = true;
    for (size_t i = 0; i < entry->ends.count; i++) {
        ends[i] = tidy(ob_load_f32(entry->times.at + i * sizeof(float)));
        rising = rising && isfinite(ends[i]) && ends[i] > (i > 0 ? ends[i - 1] : 0);
    }
    if (!rising) {
        double step = isfinite(ends[0]) && ends[0] > 0 ? ends[0] : 1.0 / QUAKE_FPS;
        ob_warn(cursor->job, "bad-group-times",
                "byte %zu: a group's times do not rise, so each step is shown for %g s", offset,
                step);
        for (size_t i = 0; i < entry->ends.count; i++) {
            ends[i] = (double)(i + 1) * step;
        }
    }
}

static ObMaterial take_skin(ObCursor *cursor, MdlEncoding *encoding, ObImage like,
                            ObDocument *document) {
    ObJob *job = cursor->job;
    MdlEntry entry = {.type = ob_take_i32(cursor, "a skin")};
    if (entry.type != 0) {
        take_times(cursor, ob_take_i32(cursor, "a skin group"), &entry);
    }
    size_t number = encoding->skins.count;
    ObMaterial material = {.name = ob_print(job, "%s_%zu", like.name, number),
                           .origin = (int32_t)number,
                           .texture = "",
                           .image_ends = entry.ends};
    OB_PUSH(job, encoding->skins, entry);
    for (size_t i = 0; i < OB_MAX(entry.ends.count, 1); i++) {
        ObImage image = like;
        image.name = entry.type ? ob_print(job, "%s_%zu", material.name, i) : material.name;
        image.origin = (int32_t)document->images.count;
        image.pixels = ob_take(cursor, image.height, (size_t)image.width, "a skin's rows");
        OB_PUSH(job, material.images, image.origin);
        OB_PUSH(job, document->images, image);
    }
    return material;
}

static bool is_rapo(const MdlHeader *header) {
    return header->magic[0] == 'R';
}

static void read_skins(ObCursor *cursor, MdlEncoding *encoding, const ObFile *palette,
                       ObDocument *document) {
    const MdlHeader *header = &encoding->header;
    ObModel *model = document->models.at;
    ObImage like = {.name = model->name,
                    .width = header->skin_size.s,
                    .height = header->skin_size.t,
                    .palette = mdl_palette(cursor->job, palette ? palette->bytes : (ObBytes){0},
                                           is_rapo(header), header->flags & MDL_HOLES)};
    if (header->skin_count > 0 && (like.width <= 0 || like.height <= 0)) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte 52: expected a skin size, not %d x %d; the file is damaged", like.width,
                like.height);
    }
    for (int32_t i = 0; i < header->skin_count; i++) {
        ObMaterial material = take_skin(cursor, encoding, like, document);
        OB_PUSH(cursor->job, model->materials, material);
    }
}

/* Gives the encoding its triangles in both layouts. */
static void widen_triangles(ObJob *job, MdlEncoding *encoding, ObBytes stored, size_t offset) {
    size_t count = (size_t)encoding->header.triangle_count;
    MdlTriangle *triangles = ob_alloc(job, count, sizeof *triangles);
    encoding->rapo = ob_clone(job, stored.at, stored.count, 1);
    for (size_t i = 0; i < 3 * count; i++) {
        const RapoTriangle *own = &encoding->rapo[i / 3];
        triangles[i / 3].faces_front = own->faces_front;
        triangles[i / 3].vertices[i % 3] = own->vertices[i % 3];
        if (own->texels[i % 3] >= encoding->texel_count) {
            ob_fail(
                job, OB_DAMAGED,
                "byte %zu: triangle %zu names texture coordinates %d of %d; the file is damaged",
                offset + i / 3 * sizeof *own, i / 3, own->texels[i % 3], encoding->texel_count);
        }
    }
    encoding->triangles = triangles;
}

static void read_triangles(ObCursor *cursor, MdlEncoding *encoding, ObMesh *mesh) {
    ObJob *job = cursor->job;
    const MdlHeader *header = &encoding->header;
    ObBytes stored =
        ob_take(cursor, encoding->texel_count, sizeof(MdlVertex), "texture coordinates");
    encoding->vertices = ob_clone(job, stored.at, stored.count, 1);
    size_t offset = cursor->offset;
    stored = ob_take(cursor, header->triangle_count, sizeof(MdlTriangle), "triangles");
    if (is_rapo(header)) {
        widen_triangles(job, encoding, stored, offset);
    } else {
        encoding->triangles = ob_clone(job, stored.at, stored.count, 1);
    }

    ObLayer seam = {.name = "on_seam", .domain = OB_PER_VERTEX};
    ObLayer front = {.name = "faces_front", .domain = OB_PER_FACE};
    OB_NEW(job, seam.values, (size_t)header->vertex_count);
    OB_NEW(job, front.values, (size_t)header->triangle_count);
    for (size_t i = 0; !encoding->rapo && i < seam.values.count; i++) {
        seam.values.at[i] = encoding->vertices[i].on_seam != 0;
    }
    for (size_t i = 0; i < front.values.count; i++) {
        const MdlTriangle *triangle = &encoding->triangles[i];
        QuakeTexel texels[3];
        front.values.at[i] = triangle->faces_front != 0;
        for (size_t corner = 0; corner < 3; corner++) {
            int32_t vertex = triangle->vertices[corner];
            if (!ob_in_range(vertex, seam.values.count)) {
                ob_fail(job, OB_DAMAGED,
                        "byte %zu: triangle %zu names vertex %d of %d; the file is damaged",
                        offset + i * sizeof *triangle, i, vertex, header->vertex_count);
            }
            texels[corner] = mdl_stored_texel(encoding, i, corner);
        }
        quake_add_triangle(mesh, triangle->vertices, texels, header->skin_size);
    }
    OB_PUSH(job, mesh->layers, seam);
    OB_PUSH(job, mesh->layers, front);
}

/* Finds every pose, and returns the groups among them. */
static MdlEntries find_poses(ObCursor *cursor, MdlEncoding *encoding) {
    const MdlHeader *header = &encoding->header;
    MdlEntries groups = {0};
    for (int32_t i = 0; i < header->entry_count; i++) {
        MdlEntry entry = {.type = ob_take_i32(cursor, "a frame"), .first = encoding->poses.count};
        if (entry.type != 0) {
            int32_t count = ob_take_i32(cursor, "a frame group");
            entry.bounds = ob_take(cursor, 1, MDL_BOUNDS_SIZE, "a frame group's bounds").at;
            take_times(cursor, count, &entry);
            OB_PUSH(cursor->job, groups, entry);
        }
        for (size_t k = 0; k < OB_MAX(entry.ends.count, 1); k++) {
            QuakePackedPose pose = {.box = header->box};
            pose.name = ob_take(cursor, 1, MDL_BOUNDS_SIZE + QUAKE_POSE_NAME_SIZE,
                                "a frame's bounds and name")
                            .at +
                        MDL_BOUNDS_SIZE;
            pose.vertices = ob_take(cursor, header->vertex_count, QUAKE_PACKED_VERTEX_SIZE,
                                    "a frame's vertices")
                                .at;
            OB_PUSH(cursor->job, encoding->poses, pose);
        }
    }
    return groups;
}

static void add_clips(ObJob *job, MdlEncoding *encoding, MdlEntries groups, bool is_as_stored,
                      ObModel *model) {
    ObFrames frames = model->meshes.at[0].frames;
    size_t next = 0;
    for (size_t i = 0; i <= groups.count; i++) {
        QuakeFrameRuns runs = {0};
        quake_runs_by_name(job, frames, next,
                           (i < groups.count ? groups.at[i].first : frames.count) - next, &runs);
        if (groups.count == 0 && !is_as_stored) {
            quake_split_numbered_player(&runs, false);
        }
        for (size_t run = 0; run < runs.count; run++) {
            quake_add_clip(job, model, runs.at[run]);
            OB_PUSH(job, encoding->clips, (MdlEntry){0});
        }
        if (i < groups.count) {
            quake_add_group(job, model, groups.at[i].first, groups.at[i].ends);
            OB_PUSH(job, encoding->clips, groups.at[i]);
            next = groups.at[i].first + groups.at[i].ends.count;
        }
    }
}

static void read_header(ObCursor *cursor, MdlEncoding *encoding) {
    MdlHeader *header = &encoding->header;
    memcpy(header, ob_take(cursor, 1, sizeof *header, "a Quake MDL header").at, sizeof *header);
    int32_t version = is_rapo(header) ? MDL_RAPO_VERSION : MDL_VERSION;
    if (header->version != version) {
        ob_fail(cursor->job, OB_UNKNOWN_FORMAT, "byte 4: expected Quake MDL version %d, not %d",
                version, header->version);
    }
    encoding->texel_count = is_rapo(header) ? ob_take_i32(cursor, "a count of texture coordinates")
                                            : header->vertex_count;
    header->box = quake_read_box(cursor->job, cursor->bytes, MDL_BOX_AT);
    ob_limit_keys(cursor->job, header->entry_count, offsetof(MdlHeader, entry_count));
    /* No count may promise more than the file holds. */
    ObCursor ahead = *cursor;
    ob_take(&ahead, header->skin_count, sizeof(int32_t), "skins");
    ob_take(&ahead, encoding->texel_count, sizeof(MdlVertex), "texture coordinates");
    if (is_rapo(header) && !ob_in_range(header->vertex_count, UINT16_MAX + 2)) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte 60: expected at most 65,536 vertices, not %d; the file is damaged",
                header->vertex_count);
    }
    ob_take(&ahead, header->triangle_count, sizeof(MdlTriangle), "triangles");
    ob_take(&ahead, header->entry_count, sizeof(int32_t), "frames");
}

void mdl_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    MdlEncoding *encoding = ob_alloc(job, 1, sizeof *encoding);
    const MdlHeader *header = &encoding->header;
    ObCursor cursor = {job, file.bytes, 0};
    document->encoding = encoding;
    read_header(&cursor, encoding);

    ObModel *model = quake_begin(job, file, document, (size_t)header->vertex_count,
                                 (size_t)header->triangle_count);
    read_skins(&cursor, encoding, ob_find_file(companions, QUAKE_PALETTE_PATH), document);
    read_triangles(&cursor, encoding, model->meshes.at);
    MdlEntries groups = find_poses(&cursor, encoding);
    quake_read_poses(job, model->meshes.at, encoding->poses);
    add_clips(job, encoding, groups, ob_find_file(companions, QUAKE_STORED_AS_1), model);

    ob_add_ints(job, &model->attributes, QUAKE_ATTR_SKIN_SIZE,
                (int32_t[]){header->skin_size.s, header->skin_size.t}, 2);
    if (encoding->rapo) {
        ob_add_int(job, &model->attributes, QUAKE_ATTR_RAPO, 1);
    }
    ob_add_int(job, &model->attributes, QUAKE_ATTR_FLAGS, header->flags);
    ob_add_int(job, &model->attributes, QUAKE_ATTR_SYNC, header->sync);
    ob_add_floats(job, &model->attributes, QUAKE_ATTR_EYE,
                  (double[]){header->eye[0], header->eye[1], header->eye[2]}, 3);
    ob_add_bytes(job, &model->attributes, QUAKE_ATTR_MDL_TRAILER, ob_take_rest(&cursor));
}
