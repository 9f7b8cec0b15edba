/* Turns vertex frames into morph targets, which hold offsets from the mesh at rest. */
#include "base/vectors.h"
#include "formats/gltf/primitive.h"
#include "mesh/frame_normals.h"

/* A target is stored sparsely if at most one row in so many is not zero. */
enum { SPARSE_FROM = 3 };

static bool is_zero(const float *row, size_t width) {
    return row[0] == 0 && row[1] == 0 && row[width - 1] == 0;
}

static void add_offsets(GltfWriter *writer, ObJson *target, const char *name, GltfLayout layout,
                        ObFloats rows) {
    size_t count = rows.count / layout.width;
    size_t moved = 0;
    for (size_t i = 0; i < count && SPARSE_FROM * moved <= count; i++) {
        moved += !is_zero(&rows.at[layout.width * i], layout.width);
    }
    if (SPARSE_FROM * moved > count) {
        ob_json_int(target, name, gltf_add_rows(writer, layout, rows));
        return;
    }
    ObInts places = {0};
    for (size_t i = 0; i < count; i++) {
        if (!is_zero(&rows.at[layout.width * i], layout.width)) {
            memmove(&rows.at[layout.width * places.count], &rows.at[layout.width * i],
                    layout.width * sizeof(float));
            OB_PUSH(writer->job, places, (int32_t)i);
        }
    }
    rows.count = layout.width * places.count;
    layout.component = GLTF_FLOAT;
    layout.is_normalized = false;
    ob_json_int(target, name, gltf_add_sparse_rows(writer, layout, count, places, rows));
}

/* Returns the picked rows of `to` less those of `from`, each number times its factor. */
static inline ObFloats offsets_of(ObJob *job, ObFloats from, ObFloats to, ObInts picks,
                                  size_t width, const float *factors) {
    ObFloats rows;
    OB_NEW(job, rows, width * picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        size_t at = width * (size_t)picks.at[i];
        for (size_t k = 0; k < width; k++) {
            rows.at[width * i + k] = (to.at[at + k] - from.at[at + k]) * factors[k];
        }
    }
    return rows;
}

/* An offset between two normals reaches 2, but a byte only 1. Engines normalise the sum, so it may
 * lead to a shorter normal. Returns false if that would be too short for a byte's steps. */
static bool shorten_for_bytes(ObFloats rest, ObFloats offsets) {
    const float shortest = 0.2F;
    for (int is_trial = 1; is_trial >= 0; is_trial--) {
        for (size_t i = 0; i < offsets.count; i += 3) {
            vec3 normal;
            float length = 1;
            glm_vec3_add(&rest.at[i], &offsets.at[i], normal);
            for (size_t k = 0; k < 3; k++) {
                if (fabsf(offsets.at[i + k]) > 1) {
                    length = fminf(length, (1 - fabsf(rest.at[i + k])) / fabsf(normal[k]));
                }
            }
            if (length < shortest) {
                return false;
            }
            glm_vec3_muladds(normal, is_trial ? 0 : length - 1, &offsets.at[i]);
        }
    }
    return true;
}

static void add_normals(GltfWriter *writer, ObJson *target, const GltfPrimitive *primitive,
                        const float *of_vertices) {
    const float noise = 1e-6F;
    ObFloats rows;
    OB_NEW(writer->job, rows, primitive->normals.count);
    for (size_t i = 0; i < primitive->vertices.count; i++) {
        float *normal = (float *)&of_vertices[3 * (size_t)primitive->vertices.at[i]];
        float length = glm_vec3_norm(normal);
        vec3 offset;
        glm_vec3_scale(normal, 1 / OB_MAX(length, FLT_MIN), offset);
        glm_vec3_sub(offset, &primitive->normals.at[3 * i], offset);
        if (isnormal(length) && glm_vec3_norm2(offset) > noise) {
            glm_vec3_copy(offset, &rows.at[3 * i]);
        }
    }
    bool fits = writer->quantizes && shorten_for_bytes(primitive->normals, rows);
    add_offsets(writer, target, "NORMAL",
                gltf_vertex_layout(writer, 3, fits ? GLTF_BYTE : GLTF_FLOAT), rows);
}

/* Some tools wrote normals that point inward or anywhere, which the games' dim lighting hides. */
static bool has_sound_normals(const ObMesh *mesh, ObFrameNormals *surface) {
    size_t first = 0;
    while (first < mesh->frames.count && mesh->frames.at[first].normals.count == 0) {
        first++;
    }
    if (first == mesh->frames.count) {
        return false;
    }
    float *computed = (float *)ob_normals_of_frame(surface, first);
    double agreement = 0;
    for (size_t i = 0; i < mesh->corners.count; i++) {
        size_t at = 3 * (size_t)mesh->corners.at[i];
        agreement += glm_vec3_dot(&mesh->frames.at[first].normals.at[at], &computed[at]);
    }
    return agreement > 0.7 * (double)mesh->corners.count;
}

void gltf_add_morph_targets(GltfWriter *writer, const ObMesh *mesh, GltfPrimitives primitives,
                            float scale) {
    ObJob *job = writer->job;
    ObFrameNormals *surface = ob_begin_frame_normals(job, mesh);
    bool trusts_frames = has_sound_normals(mesh, surface);
    bool moves_uvs = false;
    for (size_t i = 0; mesh->uv_sets.count > 0 && i < mesh->frames.count; i++) {
        moves_uvs = moves_uvs || mesh->frames.at[i].uvs.count > 0;
    }
    GltfLayout layout = gltf_vertex_layout(writer, 3, GLTF_SHORT);
    layout.has_bounds = true;
    for (size_t i = 0; i < mesh->frames.count; i++) {
        const ObFrame *frame = &mesh->frames.at[i];
        const float *normals = trusts_frames && frame->normals.count > 0
                                   ? frame->normals.at
                                   : ob_normals_of_frame(surface, i);
        for (const GltfPrimitive *each = primitives.at; each < primitives.at + primitives.count;
             each++) {
            ObJson *target = ob_json_object(ob_json_list(each->json, "targets"), NULL);
            add_offsets(writer, target, "POSITION", layout,
                        offsets_of(job, mesh->positions, frame->positions, each->vertices, 3,
                                   (vec3){1 / scale, 1 / scale, 1 / scale}));
            add_normals(writer, target, each, normals);
            if (moves_uvs) {
                ObFloats rest = mesh->uv_sets.at[0].uvs;
                add_offsets(writer, target, "TEXCOORD_0", gltf_vertex_layout(writer, 2, GLTF_FLOAT),
                            offsets_of(job, rest, frame->uvs.count > 0 ? frame->uvs : rest,
                                       each->corners, 2, (vec2){1, -1}));
            }
        }
    }
}
