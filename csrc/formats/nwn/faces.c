#include "formats/nwn/faces.h"

#include "base/numbers.h"
#include "base/vectors.h"

/* An index past the list, as walkmeshes have, gives (0, 0). */
static ObFloats look_up_uvs(ObJob *job, const double *rows, size_t count, ObInts texels) {
    ObFloats uvs;
    OB_NEW(job, uvs, count > 0 ? 2 * texels.count : 0);
    for (size_t i = 0; i < uvs.count; i++) {
        int32_t texel = texels.at[i / 2];
        uvs.at[i] = ob_in_range(texel, count) ? ob_to_float(rows[3 * (size_t)texel + i % 2]) : 0;
    }
    return uvs;
}

static ObInts columns_at(ObJob *job, const NwnStatement *list, ObInts rows, size_t first,
                         size_t width) {
    ObInts values;
    OB_NEW(job, values, list->numbers.count > 0 ? width * rows.count : 0);
    for (size_t i = 0; i < values.count; i++) {
        size_t row = (size_t)rows.at[i / width];
        values.at[i] = row < nwn_row_count(list)
                           ? ob_to_int(list->numbers.at[row * list->width + first + i % width])
                           : 0;
    }
    return values;
}

NwnFaces nwn_read_faces(ObJob *job, const NwnBlock *node, bool quiet) {
    const NwnStatement *list = nwn_get(node, NWN_FACES);
    size_t vertex_count = nwn_row_count(nwn_get(node, NWN_VERTS));
    NwnFaces faces = {.positions = nwn_columns(job, nwn_get(node, NWN_VERTS), vertex_count, 0, 3)};
    faces.rows.at = ob_alloc(job, nwn_row_count(list), sizeof(int32_t));
    for (size_t row = 0; row < nwn_row_count(list); row++) {
        bool usable = true;
        for (size_t corner = 0; corner < 3; corner++) {
            usable =
                usable && ob_in_range(ob_to_int(list->numbers.at[NWN_FACE_WIDTH * row + corner]),
                                      vertex_count);
        }
        if (usable) {
            faces.rows.at[faces.rows.count++] = (int32_t)row;
        } else if (!quiet) {
            ob_warn_on(job, "bad-face", OB_CULPRIT(MESH, node->name),
                       "face %zu of \"%s\" names a vertex that does not exist, and is not shown",
                       row, node->name);
        }
    }
    faces.corners = columns_at(job, list, faces.rows, 0, 3);
    faces.texels = columns_at(job, list, faces.rows, NWN_FACE_TEXELS, 3);
    faces.smoothing = columns_at(job, list, faces.rows, NWN_FACE_SMOOTHING, 1);
    faces.surfaces = columns_at(job, list, faces.rows, NWN_FACE_SURFACE, 1);
    faces.mirrors = columns_at(job, nwn_get(node, NWN_MIRRORLIST), faces.rows, 0, 1);
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        const NwnStatement *uvs = nwn_get(node, (NwnName)(NWN_TVERTS + set));
        ObInts own = set > 0 ? columns_at(job, nwn_get(node, (NwnName)(NWN_TEXINDICES1 + set - 1)),
                                          faces.rows, 0, 3)
                             : (ObInts){0};
        faces.uvs[set] = look_up_uvs(job, uvs->numbers.at, nwn_row_count(uvs),
                                     own.count > 0 ? own : faces.texels);
    }
    return faces;
}

ObFrames nwn_read_frames(ObJob *job, const NwnBlock *node, const NwnFaces *mesh) {
    const NwnStatement *positions = nwn_get(node, NWN_ANIMVERTS);
    const NwnStatement *uvs = nwn_get(node, NWN_ANIMTVERTS);
    ObFrames frames = {0};
    if (positions->numbers.count == 0 && uvs->numbers.count == 0) {
        return frames;
    }
    NwnFaces own = nwn_read_faces(job, node, true);
    size_t vertex_count = mesh->positions.count / 3;
    size_t uv_count = nwn_row_count(nwn_get(node, NWN_TVERTS));
    if (vertex_count == 0 || own.positions.count != mesh->positions.count ||
        own.corners.count != mesh->corners.count) {
        ob_warn_on(
            job, "animmesh-differs", OB_CULPRIT(MESH, node->name),
            "a clip has other vertices or faces for the animmesh \"%s\" than the model has, so "
            "it is shown still",
            node->name);
        return frames;
    }
    size_t moved = nwn_row_count(positions) / vertex_count;
    size_t mapped = uv_count > 0 && mesh->uvs[0].count > 0 ? nwn_row_count(uvs) / uv_count : 0;
    ObFloats all = nwn_columns(job, positions, moved * vertex_count, 0, 3);
    OB_NEW(job, frames, OB_MAX(moved, mapped));
    for (size_t i = 0; i < frames.count; i++) {
        if (moved > 0) {
            frames.at[i].positions =
                (ObFloats){&all.at[3 * vertex_count * OB_MIN(i, moved - 1)], 3 * vertex_count};
        }
        if (mapped > 0) {
            frames.at[i].uvs = look_up_uvs(
                job, &uvs->numbers.at[3 * uv_count * OB_MIN(i, mapped - 1)], uv_count, own.texels);
        }
    }
    return frames;
}

void nwn_bind_matrix(const float *bone, const float *skin, float *matrix) {
    mat4 inverse;
    glm_mat4_inv((vec4 *)bone, inverse);
    glm_mat4_mul(inverse, (vec4 *)skin, (vec4 *)matrix);
    for (size_t i = 0; i < 16; i++) {
        if (!isfinite(matrix[i])) {
            glm_mat4_identity((vec4 *)matrix); /* The bone has no size. */
        }
    }
}
