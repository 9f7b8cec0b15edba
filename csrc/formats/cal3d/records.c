#include "formats/cal3d/records.h"

#include "base/limits.h"
#include "base/vectors.h"
#include "base/xml.h"

CalLayout cal_layout(bool xml, int32_t version, bool early) {
    bool lit = cal_is_imvu(version) || (version == 1300 && early);
    return (CalLayout){.xml = xml,
                       .version = version,
                       .lit = lit,
                       .morphs = lit || version >= 1300,
                       .offsets = !lit && version >= 1300,
                       .packed = !xml && version >= 913 && version <= 918};
}

static const char *fault_of(const CalSubmesh *submesh) {
    bool sound = true;
    for (size_t i = 0; i < submesh->corners.count; i++) {
        sound = sound && ob_in_range(submesh->corners.at[i], submesh->vertices.count);
    }
    for (size_t i = 0; i < 2 * submesh->springs.count; i++) {
        sound =
            sound && ob_in_range(submesh->springs.at[i / 2].ends[i % 2], submesh->vertices.count);
    }
    for (size_t i = 0; i < submesh->vertices.count; i++) {
        const CalVertex *vertex = &submesh->vertices.at[i];
        for (size_t k = 0; k < vertex->influences.count; k++) {
            if (!ob_in_range(vertex->influences.at[k].bone, OB_MAX_NODES)) {
                return "a vertex follows a bone that can't exist";
            }
        }
    }
    return !sound ? "a face or spring has a vertex that does not exist"
           : submesh->uv_sets > CAL_MOST_UV_SETS ? "a submesh passes the limit of 8 UV sets"
                                                 : NULL;
}

static const char *fault_in(const CalPart *part, const CalPiece *piece) {
    if (part->kind == CAL_SKELETON && piece->bone.parent != OB_NONE &&
        !ob_in_range(piece->bone.parent, part->pieces.count)) {
        return "a bone's parent does not exist";
    }
    if (part->kind == CAL_ANIMATION && !ob_in_range(piece->id, OB_MAX_NODES)) {
        return "a track moves a bone that can't exist";
    }
    return fault_of(&piece->submesh);
}

CalPart cal_read_part(ObJob *job, const char *file, ObBytes bytes) {
    CalPart part = {.file = file, .stored = bytes, .bytes = bytes};
    if (!cal_is_binary(bytes) && !cal_is_xml(bytes)) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: expected a Cal3D skeleton, mesh, animation or material");
    }
    (cal_is_binary(bytes) ? cal_read_binary : cal_read_xml)(job, &part);
    bytes = part.bytes;
    if (part.pieces.count > OB_MAX_NODES) {
        ob_fail(job, OB_OVER_LIMIT,
                "byte 0: it passes the limit of 65,535 nodes, submeshes or tracks");
    }
    for (size_t i = 0; i < part.pieces.count; i++) {
        const char *fault = fault_in(&part, &part.pieces.at[i]);
        const uint8_t *start = part.pieces.at[i].source.at;
        if (fault) {
            ob_fail(job, OB_DAMAGED, "%s %zu: %s, so the file is damaged",
                    part.layout.xml ? "line" : "byte",
                    part.layout.xml ? ob_line_of(bytes, start) : (size_t)(start - bytes.at), fault);
        }
    }
    return part;
}

void cal_read_in_place(ObJob *job, void *data) {
    CalPart *part = data;
    *part = cal_read_part(job, part->file, part->bytes);
}

void cal_add_vertex(const CalSubmesh *submesh, float sign, CalBlend *blend) {
    CalVertex *vertex = &submesh->vertices.at[blend->vertex];
    glm_vec3_muladds(vertex->position, sign, blend->position);
    glm_vec3_muladds(vertex->normal, sign, blend->normal);
}

CalBlend cal_stored_blend(ObJob *job, CalLayout layout, const CalSubmesh *submesh,
                          const CalMorph *morph, size_t index) {
    CalBlend blend = morph->blends.at[index];
    if (layout.offsets) {
        cal_add_vertex(submesh, -1, &blend);
        if (!glm_vec3_isvalid(blend.position) || !glm_vec3_isvalid(blend.normal)) {
            ob_fail(job, OB_CANT_HOLD, "morph \"%s\" moves a vertex too far for single precision",
                    morph->name);
        }
    }
    return blend;
}

CalSubmesh cal_morphed(ObJob *job, const CalSubmesh *submesh, const CalMorph *morph) {
    CalSubmesh shape = *submesh;
    shape.morphs.count = 0;
    OB_UNSHARE(job, shape.vertices);
    for (size_t i = 0; i < morph->blends.count; i++) {
        CalBlend *blend = &morph->blends.at[i];
        glm_vec3_copy(blend->position, shape.vertices.at[blend->vertex].position);
        glm_vec3_copy(blend->normal, shape.vertices.at[blend->vertex].normal);
        shape.vertices.at[blend->vertex].uvs = blend->uvs;
    }
    return shape;
}
