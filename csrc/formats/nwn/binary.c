#include "formats/nwn/binary.h"

#include "base/cursor.h"
#include "base/text.h"
#include "base/vectors.h"

const NwnLayout nwn_layouts[NWN_MATERIAL] = {
    [NWN_DUMMY] = {0x001, 0x70},
    [NWN_TRIMESH] = {0x021, 0x270},
    [NWN_SKIN] = {0x061, NWN_BONES_AT + 2 * NWN_OLD_BONES},
    [NWN_DANGLY] = {0x121, 0x288},
    [NWN_ANIMMESH] = {0x0A1, 0x2A8},
    [NWN_AABB] = {0x221, 0x274},
    [NWN_LIGHT] = {0x003, 0xCC},
    [NWN_EMITTER] = {0x005, 0x148},
    [NWN_REFERENCE] = {0x011, 0xB4},
    [NWN_CAMERA] = {0x009, 0x70},
    [NWN_MODEL] = {2, 0xE8},
    [NWN_CLIP] = {5, 0xC4},
};

const char *const nwn_render_hints[4] = {"", "None", "NormalAndSpecMapped", "NormalTangents"};
const char *const nwn_classifications[9] = {"", "Effect", "Tile", "",    "Character",
                                            "", "",       "",     "Door"};

const NwnStreamLayout nwn_stream_layouts[NWN_STREAMS] = {
    {"faces", NWN_IN_MESHES, 0x78, 0x7C, sizeof(NwnFace), false, true},
    {"positions", NWN_IN_MESHES, 0x22C, 0, 12, true, false},
    {"UVs", NWN_IN_MESHES, 0x234, 0, 8, true, false},
    {"UVs", NWN_IN_MESHES, 0x238, 0, 8, true, false},
    {"UVs", NWN_IN_MESHES, 0x23C, 0, 8, true, false},
    {"UVs", NWN_IN_MESHES, 0x240, 0, 8, true, false},
    {"normals", NWN_IN_MESHES, 0x244, 0, 12, true, false},
    {"colours", NWN_IN_MESHES, 0x248, 0, 4, true, false},
    {"tangents", NWN_IN_MESHES, 0x258, 0, 12, true, false},
    {"tangents' signs", NWN_IN_MESHES, 0x260, 0, 4, true, false},
    {"constraints", NWN_IN(DANGLY), 0x270, 0x274, 4, false, true},
    {"animated positions", NWN_IN(ANIMMESH), 0x298, 0x2A0, 12, true, false},
    {"animated UVs", NWN_IN(ANIMMESH), 0x29C, 0x2A4, 8, true, false},
    {"weights", NWN_IN(SKIN), 0x27C, 0, 16, true, false},
    {"weights' bones", NWN_IN(SKIN), 0x280, 0, 8, true, false},
    {"a table of bones", NWN_IN(SKIN), 0x284, 0x288, 2, false, false},
    {"bind rotations", NWN_IN(SKIN), 0x28C, 0x290, 16, false, true},
    {"bind offsets", NWN_IN(SKIN), 0x298, 0x29C, 12, false, true},
    {"bone constants", NWN_IN(SKIN), 0x2A4, 0x2A8, 4, false, true},
};

bool nwn_is_compiled(ObBytes bytes) {
    return bytes.count >= NWN_FILE_HEADER_SIZE && ob_load_u32(bytes.at) == 0 &&
           ob_load_u32(bytes.at + 4) > 0;
}

NwnSections nwn_sections(ObJob *job, ObBytes file) {
    /* Compilers leave an address of their own in the model's first word. */
    static const uint32_t of_nwnmdlcomp = 0x0046AB0C;
    static const uint32_t of_kotor[] = {4273776, 4285200, 4254992, 4285872};
    ObCursor cursor = {job, file, NWN_FILE_HEADER_SIZE};
    ObCursor ahead = cursor;
    uint32_t signature =
        ob_load_u32(ob_take(&ahead, 1, nwn_layouts[NWN_MODEL].size, "a model's header").at);
    for (size_t i = 0; i < OB_COUNT(of_kotor); i++) {
        if (signature == of_kotor[i]) {
            ob_fail(job, OB_UNKNOWN_FORMAT,
                    "byte 12: this is a Knights of the Old Republic model; expected one of "
                    "Neverwinter Nights");
        }
    }
    NwnSections sections = {.job = job, .other_ids = signature == of_nwnmdlcomp};
    sections.model = ob_take(&cursor, ob_load_u32(file.at + 4), 1, "the model's data");
    sections.raw = ob_take(&cursor, ob_load_u32(file.at + 8), 1, "the vertices' data");
    nwn_slice(&sections, 0, 1, nwn_layouts[NWN_MODEL].size, "a model's header");
    return sections;
}

static ObBytes slice_of(const NwnSections *file, ObBytes section, uint32_t offset, uint32_t count,
                        size_t size, const char *what) {
    if (count == 0 || size == 0) {
        return (ObBytes){0};
    }
    /* The cursor spans the file up to the section's end, so that errors name the file's byte. */
    size_t start = NWN_FILE_HEADER_SIZE + (size_t)(section.at - file->model.at);
    ObCursor cursor = {file->job, {section.at - start, start + section.count}, 0};
    ob_seek(&cursor, (int64_t)start + offset, what);
    return ob_take(&cursor, count, size, what);
}

ObBytes nwn_slice(const NwnSections *file, uint32_t offset, uint32_t count, size_t size,
                  const char *what) {
    return slice_of(file, file->model, offset, count, size, what);
}

ObBytes nwn_array(const NwnSections *file, const uint8_t *field, size_t size, const char *what) {
    return nwn_slice(file, ob_load_u32(field), ob_load_u32(field + 4), size, what);
}

/* Old water meshes keep other data where tangents now go. A hint that stands only in an MTR file is
 * not compiled, so without one the vectors' lengths must tell. */
static bool has_tangents(const NwnSections *file, const uint8_t *header, size_t vertex_count) {
    if (ob_load_u32(header + NWN_RENDERHINT_AT) >= 2) {
        return true;
    }
    uint64_t tangents = ob_load_u32(header + nwn_stream_layouts[NWN_S_TANGENTS].at);
    uint64_t signs = ob_load_u32(header + nwn_stream_layouts[NWN_S_SIGNS].at);
    bool unit = tangents + sizeof(vec3) * vertex_count <= file->raw.count &&
                signs + sizeof(float) * vertex_count <= file->raw.count;
    for (size_t i = 0; unit && i < vertex_count; i++) {
        vec3 tangent;
        memcpy(tangent, file->raw.at + tangents + i * sizeof tangent, sizeof tangent);
        unit = fabsf(glm_vec3_norm2(tangent) - 1) <= 0.02F;
    }
    return unit;
}

static ObBytes indices_of(const NwnSections *file, const uint8_t *header) {
    if (header[NWN_MODE_AT] != NWN_TRIANGLES_MODE) {
        return (ObBytes){0};
    }
    const char *what = "a list of indices";
    ObBytes counts = nwn_array(file, header + NWN_INDEX_COUNTS_AT, 4, what);
    ObBytes offsets = nwn_array(file, header + NWN_INDEX_OFFSETS_AT, 4, what);
    return counts.count == 4 && offsets.count == 4
               ? slice_of(file, file->raw, ob_load_u32(offsets.at), ob_load_u32(counts.at) / 3,
                          3 * sizeof(uint16_t), what)
               : (ObBytes){0};
}

ObInts nwn_corners_of(ObJob *job, ObBytes faces) {
    ObInts corners;
    OB_NEW(job, corners, faces.count / sizeof(NwnFace) * 3);
    for (size_t i = 0; i < corners.count; i++) {
        corners.at[i] = ob_load_u16(faces.at + i / 3 * sizeof(NwnFace) +
                                    offsetof(NwnFace, vertices) + 2 * (i % 3));
    }
    return corners;
}

NwnStreams nwn_streams(const NwnSections *file, const uint8_t *header, NwnType type) {
    NwnStreams streams = {.vertex_count = ob_load_u16(header + NWN_VERTEX_COUNT_AT),
                          .indices = indices_of(file, header)};
    bool with_tangents = has_tangents(file, header, streams.vertex_count);
    for (size_t i = 0; i < NWN_STREAMS; i++) {
        const NwnStreamLayout *layout = &nwn_stream_layouts[i];
        bool foreign = (i == NWN_S_TANGENTS || i == NWN_S_SIGNS) && !with_tangents;
        if (!(layout->scopes >> type & 1) || foreign) {
            continue;
        }
        uint32_t offset = ob_load_u32(header + layout->at);
        size_t size = layout->size * (layout->per_vertex ? streams.vertex_count : 1);
        if (layout->count_at && offset != 0) {
            streams.of[i] =
                nwn_slice(file, offset, ob_load_u32(header + layout->count_at), size, layout->what);
        } else if (!layout->count_at && offset != (uint32_t)NWN_NO_RAW) {
            streams.of[i] = slice_of(file, file->raw, offset, 1, size, layout->what);
        }
    }
    return streams;
}

static const char *name_at(ObJob *job, ObBytes bytes, size_t at) {
    return bytes.count < NWN_FILE_HEADER_SIZE + nwn_layouts[NWN_MODEL].size
               ? ""
               : ob_text_from_field(job, bytes.at + NWN_FILE_HEADER_SIZE + at, NWN_NAME_SIZE);
}

const char *nwn_compiled_name(ObJob *job, ObBytes bytes) {
    return name_at(job, bytes, NWN_NAME_AT);
}

const char *nwn_compiled_supermodel(ObJob *job, ObBytes bytes) {
    const char *name = name_at(job, bytes, NWN_SUPERMODEL_AT);
    return ob_same_name(name, "null") ? "" : name;
}
