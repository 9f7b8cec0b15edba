#include "formats/quake/md3_vertices.h"

#include <math.h>

#include "anim/frames.h"
#include "anim/pose.h"
#include "base/map.h"
#include "base/text.h"
#include "convert/bake.h"
#include "formats/quake/md3_tags.h"
#include "mesh/creases.h"
#include "mesh/frame_normals.h"
#include "mesh/moving.h"

typedef struct {
    ObJob *job;
    const Md3Part *part;
    Md3Baked baked;
    size_t count;                /* The mesh has so many vertices. */
    const Md3Surface **surfaces; /* Each vertex of the earlier file is in this one. */
    bool *refaced;               /* This marks the vertices that gained or lost a triangle. */
    bool has_same_faces;
    int32_t *twins; /* Each vertex is shaded as one with this one, which lies across a seam. */
    ObFrameNormals *turned;
    bool *moved, *relit;
    float *normals;
} Baker;

/* Returns which of the part's meshes is the one that was read, or OB_NONE. */
static int32_t own_mesh(const Md3Part *part) {
    for (size_t i = 0; part->earlier && i < part->model.meshes.count; i++) {
        int32_t origin = part->model.meshes.at[i].origin;
        if (origin != OB_NONE) {
            return origin == part->earlier_mesh->origin ? (int32_t)i : OB_NONE;
        }
    }
    return OB_NONE;
}

/* Returns the earlier file's frame that shows alone at that moment, or OB_NONE. */
static int32_t origin_at(ObJob *job, const Md3Part *part, QuakeMoment moment) {
    int32_t index = own_mesh(part);
    if (index == OB_NONE || !moment.clip) {
        return OB_NONE;
    }
    int32_t origin = ob_sample_frames(job, &part->model.meshes.at[index], index,
                                      moment.clip->tracks, (ObDoubles){&moment.seconds, 1})
                         .at[0]
                         .origin;
    return ob_in_range(origin, part->earlier_mesh->frames.count) ? origin : OB_NONE;
}

static void pose_frames(ObJob *job, const Md3Part *part, Md3Baked *baked) {
    ObModel still = part->model;
    still.clips.count = 0;
    ObMesh *mesh = &baked->mesh;
    *mesh = ob_bake_frames(job, &still, 1).meshes.at[0];
    OB_NEW(job, mesh->frames, part->timeline.frames.count);
    size_t size = mesh->positions.count;
    float *all = ob_alloc(job, mesh->frames.count, size * sizeof(float));
    Md3Tag *tags = ob_alloc(job, mesh->frames.count, part->tags.count * sizeof *tags);
    baked->tags = (ObBytes){(uint8_t *)tags, mesh->frames.count * part->tags.count * sizeof *tags};
    for (size_t i = 0; i < mesh->frames.count; i++) {
        ObJobMark mark = ob_mark(job);
        QuakeMoment moment = part->timeline.frames.at[i];
        ObFrame *frame = &mesh->frames.at[i];
        *frame = (ObFrame){moment.name, origin_at(job, part, moment),
                           .positions = {all + size * i, size}};
        ObPose pose = ob_pose(job, &part->model, moment.clip, moment.seconds);
        mat4 into;
        md3_into_part(part, pose.matrices, into);
        ob_copy_bytes(frame->positions.at, pose.positions.at, size * sizeof(float));
        ob_move_points(frame->positions, into[0]);
        md3_pose_tags(job, part, pose.matrices, frame->origin, !moment.is_loose,
                      tags + i * part->tags.count);
        ob_rewind(job, mark);
    }
}

static void find_origins(Baker *baker) {
    ObJob *job = baker->job;
    const Md3Part *part = baker->part;
    ObMesh *mesh = &baker->baked.mesh;
    size_t old_count = own_mesh(part) == OB_NONE ? 0 : part->earlier->vertex_count;
    if (ob_corner_normals(job, mesh).count > 0) {
        bool *is_old = ob_scratch(job, ob_vertex_count(mesh), sizeof *is_old);
        for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
            is_old[i] = ob_origin_of(mesh->vertex_origins, i, old_count) != OB_NONE;
        }
        *mesh =
            ob_creased_mesh(job, mesh, (ObCreasing){1, ob_find_places(job, mesh, is_old), is_old});
    }
    baker->count = ob_vertex_count(mesh);
    baker->baked.origins = ob_scratch_indices(job, baker->count);
    for (size_t i = 0; i < baker->count; i++) {
        baker->baked.origins[i] = ob_origin_of(mesh->vertex_origins, i, old_count);
    }
    baker->surfaces = (const Md3Surface **)ob_scratch(job, old_count, sizeof *baker->surfaces);
    for (size_t i = 0; old_count > 0 && i < part->earlier->surfaces.count; i++) {
        const Md3Surface *surface = &part->earlier->surfaces.at[i];
        for (size_t k = 0; k < (size_t)surface->header.vertex_count; k++) {
            baker->surfaces[surface->first_vertex + k] = surface;
        }
    }
}

static Md3Vertex earlier_vertex(const Baker *baker, size_t frame, int32_t origin) {
    const Md3Surface *surface = baker->surfaces[origin];
    return md3_vertex(surface, frame, (size_t)origin - surface->first_vertex);
}

/* Adds a number that tells the triangle to the sum of each of its vertices. */
static void sign_vertices(const int32_t *vertices, const int32_t *names, uint64_t *sums) {
    for (size_t i = 0; i < 3; i++) {
        uint64_t next = (uint64_t)(uint32_t)names[(i + 1) % 3] + 1;
        uint64_t last = (uint64_t)(uint32_t)names[(i + 2) % 3] + 1;
        sums[vertices[i]] += (next * 0x9E3779B1U) ^ (last << 29);
    }
}

static void compare_faces(Baker *baker) {
    ObJob *job = baker->job;
    const int32_t *origins = baker->baked.origins;
    ObTriangles triangles = baker->baked.triangles;
    const ObMesh *old = baker->part->earlier ? baker->part->earlier_mesh : &(ObMesh){0};
    uint64_t *now = ob_scratch(job, baker->count, sizeof *now);
    uint64_t *before = ob_scratch(job, ob_vertex_count(old), sizeof *before);
    for (size_t i = 0; i < 3 * triangles.count; i += 3) {
        const int32_t *own = &triangles.vertices[i];
        sign_vertices(own, (int32_t[]){origins[own[0]], origins[own[1]], origins[own[2]]}, now);
    }
    for (size_t i = 0; i < old->corners.count; i += 3) {
        sign_vertices(&old->corners.at[i], &old->corners.at[i], before);
    }
    baker->refaced = ob_scratch(job, baker->count, sizeof(bool));
    baker->twins = ob_scratch_indices(job, baker->count);
    baker->has_same_faces = baker->count == ob_vertex_count(old);
    ObMap alike = ob_map_new(job, baker->count);
    for (size_t i = 0; i < baker->count; i++) {
        baker->refaced[i] = origins[i] == OB_NONE || now[i] != before[origins[i]];
        baker->has_same_faces = baker->has_same_faces && !baker->refaced[i];
        baker->twins[i] = (int32_t)i;
        if (origins[i] != OB_NONE) {
            Md3Vertex ends[] = {earlier_vertex(baker, 0, origins[i]),
                                earlier_vertex(baker, old->frames.count - 1, origins[i])};
            ObKey key;
            memcpy(&key, ends, sizeof key);
            int32_t *first = ob_map_slot(&alike, key);
            *first = *first == OB_NONE ? (int32_t)i : *first;
            baker->twins[i] = *first;
        }
    }
}

/* Returns whether any vertex is not where the earlier file has it. */
static bool pack_positions(const Baker *baker, const ObFrame *frame, Md3Vertex *vertices) {
    bool has_moved = false;
    for (size_t i = 0; i < baker->count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float steps = frame->positions.at[3 * i + axis] * MD3_STEPS;
            steps += steps < 0 ? -0.5F : 0.5F;
            if (!(steps > INT16_MIN - 1 && steps < INT16_MAX + 1)) {
                ob_fail_on(baker->job, OB_CANT_HOLD, OB_CULPRIT(MESH, baker->baked.mesh.name),
                           "in the frame \"%s\" a vertex lies %.0f units from the origin, but MD3 "
                           "reaches only 512, or 16 m; scale the model down or move it",
                           frame->name, fabs((double)frame->positions.at[3 * i + axis]));
            }
            vertices[i].position[axis] = (int16_t)steps;
        }
        int32_t origin = baker->baked.origins[i];
        baker->moved[i] = origin == OB_NONE || frame->origin == OB_NONE;
        if (!baker->moved[i]) {
            Md3Vertex old = earlier_vertex(baker, (size_t)frame->origin, origin);
            baker->moved[i] = memcmp(old.position, vertices[i].position, sizeof old.position) != 0;
            vertices[i].polar = old.polar;
            vertices[i].azimuth = old.azimuth;
        }
        has_moved = has_moved || baker->moved[i];
    }
    return has_moved;
}

static void pack_normal(const float *normal, Md3Vertex *vertex) {
    const double steps = 128 / GLM_PI;
    double x = normal[0];
    double y = normal[1];
    vertex->polar = (uint8_t)lround(steps * atan2(sqrt(x * x + y * y), normal[2]));
    vertex->azimuth = (uint8_t)(lround(steps * atan2(y, x)) + 256);
}

static void relight(const Baker *baker, size_t frame, Md3Vertex *vertices) {
    ObTriangles triangles = baker->baked.triangles;
    const int32_t *twins = baker->twins;
    memset(baker->relit, 0, baker->count * sizeof(bool));
    for (size_t i = 0; i < 3 * triangles.count; i++) {
        const int32_t *own = &triangles.vertices[i - i % 3];
        baker->relit[twins[triangles.vertices[i]]] |= baker->refaced[triangles.vertices[i]] ||
                                                      baker->moved[own[0]] ||
                                                      baker->moved[own[1]] || baker->moved[own[2]];
    }
    const float *normals =
        baker->turned ? ob_normals_of_frame(baker->turned, frame) : baker->normals;
    if (!baker->turned) {
        ob_sum_normals(triangles, baker->baked.mesh.frames.at[frame].positions, baker->normals);
        for (size_t i = 0; i < baker->count; i++) {
            float *first = &baker->normals[3 * (size_t)twins[i]];
            if ((size_t)twins[i] != i) {
                glm_vec3_add(first, &baker->normals[3 * i], first);
            }
        }
    }
    for (size_t i = 0; i < baker->count; i++) {
        if (baker->relit[twins[i]]) {
            pack_normal(&normals[3 * (baker->turned ? i : (size_t)twins[i])], &vertices[i]);
        }
    }
}

static void bound_frame(const Baker *baker, const Md3Vertex *vertices, Md3Frame *record) {
    *record = (Md3Frame){0};
    for (size_t i = 0; i < baker->count; i++) {
        vec3 point;
        for (size_t axis = 0; axis < 3; axis++) {
            point[axis] = (float)vertices[i].position[axis] / MD3_STEPS;
            record->low[axis] = i > 0 ? OB_MIN(record->low[axis], point[axis]) : point[axis];
            record->high[axis] = i > 0 ? OB_MAX(record->high[axis], point[axis]) : point[axis];
        }
        record->radius = OB_MAX(record->radius, glm_vec3_norm2(point));
    }
    record->radius = sqrtf(record->radius);
}

/* A long name keeps its start and its end, which has its number. */
static void name_frame(ObJob *job, const char *name, Md3Frame *record) {
    const size_t longest = sizeof record->name - 1;
    if (strlen(name) > longest) {
        name = ob_print(job, "%s%s", ob_cut_text(job, name, 8), ob_text_tail(name, longest - 8));
    }
    memset(record->name, 0, sizeof record->name);
    memcpy(record->name, name, strlen(name));
}

/* The reader may have named the frames. They keep the file's own names until any differs. */
static bool has_old_names(const Baker *baker) {
    ObFrames frames = baker->baked.mesh.frames;
    const Md3Part *part = baker->part;
    bool same = part->base && frames.count == part->earlier_mesh->frames.count;
    for (size_t i = 0; same && i < frames.count; i++) {
        same = strcmp(frames.at[i].name, part->earlier_mesh->frames.at[i].name) == 0;
    }
    return same;
}

Md3Baked md3_bake(ObJob *job, const Md3Part *part) {
    Baker baker = {job, .part = part};
    Md3Baked *baked = &baker.baked;
    pose_frames(job, part, baked);
    find_origins(&baker);
    baked->triangles = ob_triangulate(job, &baked->mesh);
    compare_faces(&baker);
    baker.turned = ob_begin_frame_normals(job, &baked->mesh);
    baker.moved = ob_scratch(job, baker.count, sizeof(bool));
    baker.relit = ob_scratch(job, baker.count, sizeof(bool));
    baker.normals = ob_scratch(job, 3 * baker.count, sizeof(float));
    ObFrames frames = baked->mesh.frames;
    baked->vertices = ob_scratch(job, frames.count, baker.count * sizeof(Md3Vertex));
    Md3Frame *records = ob_alloc(job, frames.count, sizeof *records);
    baked->frames = (ObBytes){(uint8_t *)records, frames.count * sizeof *records};
    bool keeps_names = has_old_names(&baker);
    for (size_t i = 0; i < frames.count; i++) {
        Md3Vertex *vertices = baked->vertices + i * baker.count;
        bool is_new = pack_positions(&baker, &frames.at[i], vertices) || !baker.has_same_faces;
        if (is_new) {
            relight(&baker, i, vertices);
        }
        if (is_new || !part->base || frames.at[i].origin == OB_NONE) {
            bound_frame(&baker, vertices, &records[i]);
        } else {
            memcpy(&records[i],
                   part->base->frames.at + (size_t)frames.at[i].origin * sizeof *records,
                   sizeof *records);
        }
        if (part->base && keeps_names) {
            memcpy(records[i].name,
                   part->base->frames.at + i * sizeof *records + offsetof(Md3Frame, name),
                   sizeof records->name);
        } else {
            name_frame(job, frames.at[i].name, &records[i]);
        }
    }
    return *baked;
}
