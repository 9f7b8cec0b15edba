/* Makes a mesh for each submesh. */
#include "base/text.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/first_face.h"
#include "formats/cal3d/to_document.h"
#include "mesh/picking.h"

/* Returns the name of the morph that a target's file stands for. */
static const char *target_name(ObJob *job, const char *mesh_file, const char *target_file) {
    const char *prefix = ob_print(job, "%s_", ob_file_stem(job, mesh_file));
    const char *stem = ob_file_stem(job, target_file);
    return ob_starts_ignoring_case(stem, prefix) ? stem + strlen(prefix) : stem;
}

/* Returns three floats of each vertex. */
static ObFloats column(ObJob *job, const CalSubmesh *submesh, size_t offset) {
    ObFloats rows;
    OB_NEW(job, rows, 3 * submesh->vertices.count);
    for (size_t i = 0; i < submesh->vertices.count; i++) {
        memcpy(&rows.at[3 * i], (uint8_t *)&submesh->vertices.at[i] + offset, 3 * sizeof(float));
    }
    return rows;
}

static ObFloats uvs_of(ObJob *job, const CalSubmesh *submesh, size_t set, ObInts corners) {
    ObFloats uvs;
    OB_NEW(job, uvs, 2 * corners.count);
    for (size_t i = 0; i < corners.count; i++) {
        const float *uv = &submesh->vertices.at[corners.at[i]].uvs[2 * set];
        uvs.at[2 * i] = uv[0];
        uvs.at[2 * i + 1] = 1 - uv[1];
    }
    return uvs;
}

static void add_frame(ObJob *job, ObMesh *mesh, const char *name, const CalSubmesh *shape) {
    ObFrame frame = {name,
                     (int32_t)mesh->frames.count,
                     column(job, shape, offsetof(CalVertex, position)),
                     column(job, shape, offsetof(CalVertex, normal)),
                     {0}};
    if (shape->uv_sets > 0 && mesh->uv_sets.count > 0) {
        ObFloats uvs = uvs_of(job, shape, 0, mesh->corners);
        frame.uvs = OB_SAME(uvs, mesh->uv_sets.at[0].uvs) ? frame.uvs : uvs;
    }
    OB_PUSH(job, mesh->frames, frame);
}

static ObSkin skin_of(const CalBuilder *builder, const CalSubmesh *submesh) {
    ObJob *job = builder->job;
    ObSkin skin = {0};
    ObArena mark = job->scratch;
    int32_t *slots = ob_scratch_indices(job, builder->nodes.count);
    OB_NEW(job, skin.starts, submesh->vertices.count + 1);
    for (size_t i = 0; i < submesh->vertices.count; i++) {
        const CalVertex *vertex = &submesh->vertices.at[i];
        for (size_t k = 0; k < vertex->influences.count; k++) {
            CalInfluence influence = vertex->influences.at[k];
            if (slots[influence.bone] == OB_NONE) {
                slots[influence.bone] = (int32_t)skin.nodes.count;
                OB_PUSH(job, skin.nodes, builder->nodes.at[influence.bone]);
            }
            OB_PUSH(job, skin.slots, slots[influence.bone]);
            OB_PUSH(job, skin.weights, influence.weight);
        }
        skin.starts.at[i + 1] = (int32_t)skin.slots.count;
    }
    ob_arena_rewind(&job->scratch, mark);
    OB_NEW(job, skin.inverse_binds, 16 * skin.nodes.count);
    for (size_t slot = 0; slot < skin.nodes.count; slot++) {
        CalTransform space = cal_usual(builder->bones[skin.nodes.at[slot]].space);
        vec4 *matrix = (vec4 *)&skin.inverse_binds.at[16 * slot];
        glm_quat_mat4(space.rotation, matrix);
        glm_vec3_copy(space.translation, matrix[3]);
    }
    return skin.nodes.count > 0 ? skin : (ObSkin){0};
}

/* These go by the file's vertices, which a writer finds again through the origins. */
static void keep_springs_and_detail(ObJob *job, const CalSubmesh *submesh, ObMesh *mesh) {
    size_t count = submesh->vertices.count;
    float *masses = ob_alloc(job, count, sizeof *masses);
    int32_t *collapses = ob_alloc(job, count, 2 * sizeof *collapses);
    for (size_t i = 0; i < count; i++) {
        masses[i] = submesh->vertices.at[i].mass;
        memcpy(&collapses[2 * i], submesh->vertices.at[i].collapse, 2 * sizeof *collapses);
    }
    if (submesh->springs.count > 0) {
        ob_add_bytes(job, &mesh->attributes, CAL_ATTR_MASSES,
                     (ObBytes){(uint8_t *)masses, 4 * count});
        ob_add_bytes(
            job, &mesh->attributes, CAL_ATTR_SPRINGS,
            (ObBytes){(uint8_t *)submesh->springs.at, submesh->springs.count * sizeof(CalSpring)});
    }
    if (submesh->lod_steps > 0) {
        ob_add_int(job, &mesh->attributes, CAL_ATTR_LOD_STEPS, submesh->lod_steps);
        ob_add_bytes(job, &mesh->attributes, CAL_ATTR_COLLAPSES,
                     (ObBytes){(uint8_t *)collapses, 8 * count});
        ob_add_bytes(job, &mesh->attributes, CAL_ATTR_LOD_CORNERS,
                     (ObBytes){(uint8_t *)mesh->corners.at, 4 * mesh->corners.count});
    }
}

/* Flipping v and back rounds it, and a vertex with no face has no corner to hold its values. */
static void keep_uvs_and_normals(ObJob *job, const CalSubmesh *submesh, ObFloats normals,
                                 ObMesh *mesh) {
    ob_add_bytes(job, &mesh->attributes, CAL_ATTR_NORMALS,
                 (ObBytes){(uint8_t *)normals.at, normals.count * sizeof(float)});
    for (size_t set = 0; set < submesh->uv_sets; set++) {
        ObBuffer column = {.job = job};
        for (size_t i = 0; i < submesh->vertices.count; i++) {
            ob_put(&column, &submesh->vertices.at[i].uvs[2 * set], 2 * sizeof(float));
        }
        ob_add_bytes(job, &mesh->attributes, OB_NUMBERED(job, CAL_ATTR_UVS, set), column.bytes);
    }
}

/* An id that names no material gets a blank one, which remembers it. */
static int32_t material_for(const CalBuilder *builder, int32_t id) {
    ObModel *model = builder->model;
    for (size_t i = 0; i < model->materials.count; i++) {
        if (ob_get_int(model->materials.at[i].attributes, CAL_ATTR_THREAD, (int32_t)i) == id) {
            return (int32_t)i;
        }
    }
    ObMaterial blank = {ob_print(builder->job, "material %d", id), (int32_t)model->materials.count,
                        .texture = ""};
    ob_add_int(builder->job, &blank.attributes, CAL_ATTR_THREAD, id);
    OB_PUSH(builder->job, model->materials, blank);
    return blank.origin;
}

static void add_faces(const CalBuilder *builder, const CalSubmesh *submesh, bool xml,
                      ObMesh *mesh) {
    size_t count = submesh->corners.count / 3;
    bool backwards = !xml && cal_is_flipped(submesh);
    int32_t material = material_for(builder, submesh->material);
    OB_NEW(builder->job, mesh->corners, 3 * count);
    OB_NEW(builder->job, mesh->face_starts, count + 1);
    OB_NEW(builder->job, mesh->face_materials, count);
    for (size_t face = 0; face < count; face++) {
        const int32_t *from = &submesh->corners.at[3 * face];
        memcpy(&mesh->corners.at[3 * face],
               (int32_t[]){from[0], from[1 + backwards], from[2 - backwards]}, 3 * sizeof *from);
        mesh->face_starts.at[face + 1] = (int32_t)(3 * face + 3);
        mesh->face_materials.at[face] = material;
    }
    ob_add_int(builder->job, &mesh->attributes, CAL_ATTR_THREAD, submesh->material);
}

static ObMesh mesh_of(const CalBuilder *builder, const CalPart *part, const CalSubmesh *submesh) {
    ObJob *job = builder->job;
    ObMesh mesh = {.origin = (int32_t)builder->model->meshes.count,
                   .node = OB_NONE,
                   .positions = column(job, submesh, offsetof(CalVertex, position)),
                   .skin = skin_of(builder, submesh)};
    add_faces(builder, submesh, part->layout.xml, &mesh);
    for (size_t set = 0; set < submesh->uv_sets; set++) {
        const char *name = set > 0 ? ob_print(job, "UVMap %zu", set + 1) : "UVMap";
        OB_PUSH(job, mesh.uv_sets, (ObUvSet){name, uvs_of(job, submesh, set, mesh.corners)});
    }
    ObFloats normals = column(job, submesh, offsetof(CalVertex, normal));
    OB_PUSH(
        job, mesh.layers,
        (ObLayer){"normal", OB_PER_CORNER, {0}, 3, ob_pick_rows(job, normals, 3, mesh.corners)});
    if (part->layout.lit) {
        ObLayer colours = {"colour", OB_PER_VERTEX, .width = 4};
        OB_NEW(job, colours.floats, 4 * submesh->vertices.count);
        for (size_t i = 0; i < submesh->vertices.count; i++) {
            glm_vec4(submesh->vertices.at[i].colour, 1, &colours.floats.at[4 * i]);
        }
        OB_PUSH(job, mesh.layers, colours);
    }
    for (size_t i = 0; i < submesh->morphs.count; i++) {
        CalSubmesh shape = cal_morphed(job, submesh, &submesh->morphs.at[i]);
        add_frame(job, &mesh, submesh->morphs.at[i].name, &shape);
    }
    cal_describe(job, &mesh.attributes, CAL_OWN_FILE, part);
    keep_springs_and_detail(job, submesh, &mesh);
    keep_uvs_and_normals(job, submesh, normals, &mesh);
    return mesh;
}

static void add_target(const CalBuilder *builder, const CalPart *owner, const CalPart *target) {
    ObJob *job = builder->job;
    bool fits = owner && owner->pieces.count == target->pieces.count;
    for (size_t i = 0; fits && i < target->pieces.count; i++) {
        fits = owner->pieces.at[i].submesh.vertices.count ==
               target->pieces.at[i].submesh.vertices.count;
    }
    if (!fits) {
        ob_fail(job, OB_DAMAGED,
                "the morph target %s needs a mesh with the same vertices listed before it",
                target->file);
    }
    const char *name = target_name(job, owner->file, target->file);
    size_t first = builder->model->meshes.count - target->pieces.count;
    for (size_t i = 0; i < target->pieces.count; i++) {
        ObMesh *mesh = &builder->model->meshes.at[first + i];
        add_frame(job, mesh, name, &target->pieces.at[i].submesh);
        cal_describe(job, &mesh->attributes, cal_target_file(job, name), target);
    }
}

void cal_meshes_to_document(CalBuilder *builder) {
    ObJob *job = builder->job;
    const CalPart *owner = NULL;
    int32_t file = OB_NONE;
    for (const CalPart *part = builder->parts.at; part < builder->parts.at + builder->parts.count;
         part++) {
        if (part->is_target) {
            add_target(builder, owner, part);
        }
        if (part->kind != CAL_MESH || part->is_target) {
            continue;
        }
        if (cal_bones_needed(part) > builder->nodes.count) {
            ob_fail(job, OB_DAMAGED,
                    "%s follows bone %zu, but the skeleton has %zu bones; is it another's?",
                    part->file, cal_bones_needed(part) - 1, builder->nodes.count);
        }
        if (part->pieces.count == 0 &&
            !OB_FIND_ATTRIBUTE(builder->model->attributes, CAL_ATTR_CONFIG)) {
            ob_fail(job, OB_DAMAGED, "%s holds no submesh; it is empty or damaged", part->file);
        } else if (part->pieces.count == 0) {
            ob_warn(job, "no-submesh",
                    "%s holds no submesh; it is empty or damaged, and is left out", part->file);
        }
        owner = part;
        file++;
        const char *stem = ob_file_stem(job, part->file);
        for (size_t i = 0; i < part->pieces.count; i++) {
            ObMesh mesh = mesh_of(builder, part, &part->pieces.at[i].submesh);
            mesh.name = part->pieces.count > 1 ? ob_print(job, "%s %zu", stem, i) : stem;
            OB_PUSH(job, builder->model->meshes, mesh);
            OB_PUSH(job, builder->mesh_files, file);
            OB_PUSH(job, builder->submeshes, (int32_t)i);
        }
    }
}
