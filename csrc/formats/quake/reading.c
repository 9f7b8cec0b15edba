#include "formats/quake/reading.h"

#include <math.h>

#include "base/text.h"
#include "formats/quake/tables.h"

ObModel *quake_begin(ObJob *job, ObFile file, ObDocument *document, size_t vertex_count,
                     size_t triangle_count) {
    OB_NEW(job, document->models, 1);
    ObModel *model = document->models.at;
    model->name = ob_file_stem(job, file.name);
    model->wraps = true;
    OB_NEW(job, model->meshes, 1);
    ObMesh *mesh = model->meshes.at;
    mesh->name = model->name;
    mesh->node = OB_NONE;
    OB_NEW(job, mesh->positions, 3 * vertex_count);
    OB_NEW(job, mesh->uv_sets, 1);
    mesh->face_starts = (ObInts){ob_alloc(job, triangle_count + 1, sizeof(int32_t)), 1};
    mesh->corners.at = ob_alloc(job, 3 * triangle_count, sizeof(int32_t));
    mesh->uv_sets.at[0] = (ObUvSet){"UVMap", {ob_alloc(job, 6 * triangle_count, sizeof(float)), 0}};
    return model;
}

void quake_add_triangle(ObMesh *mesh, const int32_t *vertices, const QuakeTexel *texels,
                        QuakeTexel skin_size) {
    ObFloats *uvs = &mesh->uv_sets.at[0].uvs;
    for (size_t corner = 0; corner < 3; corner++, uvs->count += 2) {
        size_t stored = quake_other_winding(corner);
        mesh->corners.at[mesh->corners.count++] = vertices[stored];
        quake_texel_to_uv(texels[stored], skin_size, &uvs->at[uvs->count]);
    }
    mesh->face_starts.at[mesh->face_starts.count++] = (int32_t)mesh->corners.count;
}

QuakeBox quake_read_box(ObJob *job, ObBytes file, size_t offset) {
    QuakeBox box;
    memcpy(&box, file.at + offset, sizeof box);
    for (size_t axis = 0; axis < 3; axis++) {
        if (!isfinite(256 * fabsf(box.scale[axis]) + fabsf(box.translate[axis]))) {
            ob_fail(job, OB_DAMAGED,
                    "byte %zu: expected a finite scale and offset; the file is damaged", offset);
        }
    }
    return box;
}

/* Returns how many normals are not in the table. */
static size_t decode(const QuakePackedPose *pose, size_t vertex_count, ObFrame *frame) {
    size_t unknown = 0;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint8_t *packed = &pose->vertices[4 * vertex];
        for (size_t axis = 0; axis < 3; axis++) {
            float steps =
                (float)packed[axis] + (pose->fine ? (float)pose->fine[3 * vertex + axis] / 256 : 0);
            frame->positions.at[3 * vertex + axis] =
                steps * pose->box.scale[axis] + pose->box.translate[axis];
        }
        unknown += packed[3] >= QUAKE_NORMALS;
        memcpy(&frame->normals.at[3 * vertex], quake_normals[packed[3] % QUAKE_NORMALS],
               3 * sizeof(float));
    }
    return unknown;
}

void quake_read_poses(ObJob *job, ObMesh *mesh, QuakePackedPoses poses) {
    size_t size = mesh->positions.count;
    size_t decoded = job->skims ? OB_MIN(poses.count, 1) : poses.count;
    float *all = ob_alloc(job, 2 * decoded, size * sizeof(float));
    size_t unknown = 0;
    OB_NEW(job, mesh->frames, poses.count);
    for (size_t i = 0; i < poses.count; i++) {
        float *room = all + (i < decoded ? 2 * size * i : 0);
        mesh->frames.at[i] =
            (ObFrame){ob_text_from_field(job, poses.at[i].name, QUAKE_POSE_NAME_SIZE),
                      (int32_t)i,
                      {room, size},
                      {room + size, size},
                      {0}};
        unknown += i < decoded ? decode(&poses.at[i], size / 3, &mesh->frames.at[i]) : 0;
    }
    if (unknown > 0) {
        ob_warn(job, "bad-normals",
                "%zu normals are not among Quake's 162, and engines light them at random", unknown);
    }
    if (poses.count > 0) {
        mesh->positions = mesh->frames.at[0].positions;
    }
    if (poses.count == 0 || mesh->corners.count == 0) {
        ob_warn(job, "nothing-to-see", "it has no %s, so there is nothing to see",
                poses.count == 0 ? "frames" : "triangles");
    }
}
