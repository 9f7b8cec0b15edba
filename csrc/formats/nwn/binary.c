#include "formats/nwn/binary.h"

#include "base/cursor.h"
#include "base/text.h"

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

NwnStreams nwn_streams(const NwnSections *file, const uint8_t *header, NwnType type) {
    NwnStreams streams = {.vertex_count = ob_load_u16(header + NWN_VERTEX_COUNT_AT)};
    for (size_t i = 0; i < NWN_STREAMS; i++) {
        const NwnStreamLayout *layout = &nwn_stream_layouts[i];
        /* Old water meshes keep other data where tangents now go. */
        bool foreign = (i == NWN_S_TANGENTS || i == NWN_S_SIGNS) &&
                       ob_load_u32(header + NWN_RENDERHINT_AT) < 2;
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

const char *nwn_compiled_supermodel(ObJob *job, ObBytes bytes) {
    if (bytes.count < NWN_FILE_HEADER_SIZE + nwn_layouts[NWN_MODEL].size) {
        return "";
    }
    const char *name =
        ob_text_from_field(job, bytes.at + NWN_FILE_HEADER_SIZE + NWN_SUPERMODEL_AT, NWN_NAME_SIZE);
    return ob_same_name(name, "null") ? "" : name;
}
