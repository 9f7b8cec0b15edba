/* Finds the records of an MD3 file, and puts them together again. */
#include <math.h>

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/quake/md3.h"

const char *const md3_part_names[MD3_PARTS] = {"lower", "upper", "head"};
const char *const md3_joint_names[MD3_PARTS] = {"", "tag_torso", "tag_head"};

int32_t md3_part_named(ObJob *job, const char *file_name) {
    for (int32_t part = 0; part < MD3_PARTS; part++) {
        if (ob_same_name(file_name, ob_print(job, "%s.md3", md3_part_names[part]))) {
            return part;
        }
    }
    return OB_NONE;
}

static ObBytes section_at(ObCursor cursor, int64_t offset, int64_t count, size_t size,
                          const char *what) {
    if (count != 0) {
        ob_seek(&cursor, offset, what);
    }
    return ob_take(&cursor, count, size, what);
}

static Md3Surface parse_surface(ObCursor cursor, int64_t at, int32_t frame_count) {
    Md3Surface surface = {.at = (size_t)at};
    const Md3SurfaceHeader *header = &surface.header;
    memcpy(&surface.header, section_at(cursor, at, 1, sizeof *header, "a surface").at,
           sizeof *header);
    surface.name = ob_text_from_field(cursor.job, header->name, MD3_NAME_SIZE);
    const int32_t *offsets = header->offsets;
    ObBytes *sections = surface.sections;
    sections[MD3_TRIANGLES] = section_at(cursor, at + offsets[MD3_TRIANGLES],
                                         header->triangle_count, 3 * sizeof(int32_t), "triangles");
    sections[MD3_SHADERS] = section_at(cursor, at + offsets[MD3_SHADERS], header->shader_count,
                                       MD3_SHADER_SIZE, "shader names");
    sections[MD3_UVS] = section_at(cursor, at + offsets[MD3_UVS], header->vertex_count,
                                   2 * sizeof(float), "texture coordinates");
    /* Engines go by the file's count of frames, whatever the surface says. */
    sections[MD3_VERTICES] =
        section_at(cursor, at + offsets[MD3_VERTICES], (int64_t)header->vertex_count * frame_count,
                   sizeof(Md3Vertex), "vertices");
    return surface;
}

Md3File md3_parse(ObJob *job, ObBytes bytes) {
    Md3File file = {.bytes = bytes};
    const Md3Header *header = &file.header;
    ObCursor cursor = {job, bytes, 0};
    if (!ob_has_magic(bytes, "IDP3")) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: expected an MD3");
    }
    memcpy(&file.header, ob_take(&cursor, 1, sizeof *header, "an MD3 header").at, sizeof *header);
    if (header->version != MD3_VERSION) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 4: expected MD3 version %d, not %d", MD3_VERSION,
                header->version);
    }
    if (header->frame_count < 1) {
        ob_fail(job, OB_DAMAGED,
                "byte 76: expected at least one frame, not %d; the file is damaged",
                header->frame_count);
    }
    ob_limit_keys(job, header->frame_count, offsetof(Md3Header, frame_count));
    file.frames =
        section_at(cursor, header->frames_at, header->frame_count, sizeof(Md3Frame), "frames");
    file.tags =
        section_at(cursor, header->tags_at, (int64_t)header->tag_count * header->frame_count,
                   sizeof(Md3Tag), "tags");
    section_at(cursor, header->surfaces_at, header->surface_count, sizeof(Md3SurfaceHeader),
               "surfaces");
    OB_NEW(job, file.surfaces, (size_t)header->surface_count);
    int64_t at = header->surfaces_at;
    for (size_t i = 0; i < file.surfaces.count; i++) {
        Md3Surface *surface = &file.surfaces.at[i];
        *surface = parse_surface(cursor, at, header->frame_count);
        if (i + 1 < file.surfaces.count && surface->header.end < (int32_t)sizeof surface->header) {
            ob_fail(job, OB_DAMAGED,
                    "byte %zu: expected the size of a surface, not %d; the file is damaged",
                    surface->at + offsetof(Md3SurfaceHeader, end), surface->header.end);
        }
        surface->first_vertex = file.vertex_count;
        file.vertex_count += (size_t)surface->header.vertex_count;
        at += surface->header.end;
    }
    return file;
}

void md3_uv(const Md3Surface *surface, size_t index, float *uv) {
    for (size_t axis = 0; axis < 2; axis++) {
        float value =
            ob_load_f32(surface->sections[MD3_UVS].at + (2 * index + axis) * sizeof(float));
        value = isfinite(value) ? value : 0;
        uv[axis] = axis == 0 ? value : 1 - value;
    }
}

static bool has_layout_of(const Md3File *file, const Md3File *base) {
    bool same = file->frames.count == base->frames.count && file->tags.count == base->tags.count &&
                file->surfaces.count == base->surfaces.count;
    for (size_t i = 0; same && i < file->surfaces.count; i++) {
        for (size_t k = 0; k < MD3_SECTIONS; k++) {
            same = same &&
                   file->surfaces.at[i].sections[k].count == base->surfaces.at[i].sections[k].count;
        }
    }
    return same;
}

static void patch(ObBytes out, const Md3File *base, ObBytes old, ObBytes now) {
    if (now.count > 0) {
        memcpy(out.at + (old.at - base->bytes.at), now.at, now.count);
    }
}

static ObBytes over_base(ObJob *job, const Md3File *file, const Md3File *base) {
    ObBytes out = base->bytes;
    OB_UNSHARE(job, out);
    patch(out, base, base->frames, file->frames);
    patch(out, base, base->tags, file->tags);
    for (size_t i = 0; i < file->surfaces.count; i++) {
        const Md3Surface *old = &base->surfaces.at[i];
        memcpy(out.at + old->at + offsetof(Md3SurfaceHeader, name),
               file->surfaces.at[i].header.name, MD3_NAME_SIZE);
        for (size_t k = 0; k < MD3_SECTIONS; k++) {
            patch(out, base, old->sections[k], file->surfaces.at[i].sections[k]);
        }
    }
    return out;
}

static void put_surface(ObBuffer *out, const Md3Surface *surface, int32_t frame_count) {
    static const Md3Section order[] = {MD3_SHADERS, MD3_TRIANGLES, MD3_UVS, MD3_VERTICES};
    Md3SurfaceHeader header = surface->header;
    memcpy(header.magic, "IDP3", sizeof header.magic);
    header.frame_count = frame_count;
    header.end = sizeof header;
    for (size_t i = 0; i < MD3_SECTIONS; i++) {
        header.offsets[order[i]] = header.end;
        header.end += (int32_t)surface->sections[order[i]].count;
    }
    ob_put(out, &header, sizeof header);
    for (size_t i = 0; i < MD3_SECTIONS; i++) {
        ob_put(out, surface->sections[order[i]].at, surface->sections[order[i]].count);
    }
}

ObBytes md3_encode(ObJob *job, Md3File file, const Md3File *base) {
    if (base && has_layout_of(&file, base)) {
        return over_base(job, &file, base);
    }
    size_t surfaces_at = sizeof file.header + file.frames.count + file.tags.count;
    size_t end = surfaces_at;
    for (size_t i = 0; i < file.surfaces.count * MD3_SECTIONS; i++) {
        end += file.surfaces.at[i / MD3_SECTIONS].sections[i % MD3_SECTIONS].count;
    }
    end += file.surfaces.count * sizeof(Md3SurfaceHeader);
    if (end > OB_MAX_FILE_BYTES) {
        ob_fail(job, OB_OVER_LIMIT, "it would pass the limit of 1 GiB a file");
    }
    Md3Header *header = &file.header;
    memcpy(header->magic, "IDP3", sizeof header->magic);
    header->version = MD3_VERSION;
    header->surface_count = (int32_t)file.surfaces.count;
    header->frames_at = sizeof *header;
    header->tags_at = (int32_t)(sizeof *header + file.frames.count);
    header->surfaces_at = (int32_t)surfaces_at;
    header->end = (int32_t)end;
    ObBuffer out = {.job = job};
    ob_reserve(&out, end);
    ob_put(&out, header, sizeof *header);
    ob_put(&out, file.frames.at, file.frames.count);
    ob_put(&out, file.tags.at, file.tags.count);
    for (size_t i = 0; i < file.surfaces.count; i++) {
        put_surface(&out, &file.surfaces.at[i], header->frame_count);
    }
    return out.bytes;
}
