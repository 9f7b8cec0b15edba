#include "rigging/transfer.h"

#include "anim/frames.h"
#include "anim/pose.h"
#include "rigging/hiding.h"
#include "rigging/skins.h"

/* So many poses show which parts of the old surface go together. */
enum { POSES = 12 };

typedef struct {
    ObJob *job;
    const ObModel *model;
    ObSurface old, fine;
    int32_t *point_of; /* Each vertex of the new mesh is this point. */
    ObBinding *bindings;
} Transfer;

static ObSurface welded(ObJob *job, const ObMesh *mesh, ObInts triangles, int32_t *point_of) {
    ObSurface surface = {.triangles = triangles};
    OB_NEW(job, surface.positions, 3 * ob_weld_points(job, &mesh->positions, 1, point_of));
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        glm_vec3_copy(&mesh->positions.at[3 * vertex],
                      &surface.positions.at[3 * (size_t)point_of[vertex]]);
    }
    ob_renumber(surface.triangles, point_of);
    return surface;
}

/* Returns one frame of all meshes. A mesh that lacks it stays at rest. */
static ObFloats frame_of(ObJob *job, const ObModel *model, size_t frame) {
    ObModel shown = *model;
    OB_UNSHARE(job, shown.meshes);
    for (ObMesh *mesh = shown.meshes.at; mesh < shown.meshes.at + shown.meshes.count; mesh++) {
        mesh->positions =
            frame < mesh->frames.count ? mesh->frames.at[frame].positions : mesh->positions;
    }
    return ob_posed_positions(job, &shown, NULL, 0);
}

/* Returns the model with each joint bent in one of several ways. Its clips might spare some. */
static ObFloats bent_pose(ObJob *job, const ObModel *model, size_t way) {
    ObModel bent = *model;
    OB_UNSHARE(job, bent.nodes);
    for (size_t i = 0; i < bent.nodes.count; i++) {
        size_t choice = (i + 1) * (way + 1) * 7 % 13;
        versor turn = {0, 0, 0, 0.96F};
        versor rest;
        turn[choice % 3] = choice % 2 ? 0.28F : -0.28F;
        glm_vec4_copy(bent.nodes.at[i].rotation, rest);
        glm_quat_mul(rest, turn, bent.nodes.at[i].rotation);
    }
    return ob_posed_positions(job, &bent, NULL, 0);
}

/* Each vertex of a copy follows its own old one, even where others lie in the same place. */
static void bind_copy(Transfer *transfer, ObSurface copy, float size) {
    transfer->fine = copy;
    transfer->bindings = ob_bind(transfer->job, transfer->old, NULL, 0, copy, size);
    for (size_t vertex = 0; vertex < copy.positions.count / 3; vertex++) {
        transfer->point_of[vertex] = (int32_t)vertex;
    }
    for (size_t i = 0; i < copy.triangles.count; i++) {
        ObBinding *binding = &transfer->bindings[copy.triangles.at[i]];
        *binding = (ObBinding){.triangle = (int32_t)(i / 3)};
        binding->shares[i % 3] = 1;
    }
}

static void bind(Transfer *transfer, ObMesh *mesh, size_t frame_count) {
    const float farthest = 1e12F;
    ObJob *job = transfer->job;
    ObPose rest = ob_pose(job, transfer->model, NULL, 0);
    transfer->old = (ObSurface){rest.positions, ob_triangles_of_model(job, transfer->model)};
    if (transfer->old.triangles.count == 0 || ob_face_count(mesh) == 0) {
        ob_fail(job, OB_BAD_ARGUMENT, "the %s mesh has no faces",
                ob_face_count(mesh) ? "old" : "new");
    }
    float size = fminf(glm_vec3_distance(rest.low, rest.high), farthest);
    ObHiding hiding = ob_hiding_of(job, transfer->model, transfer->old, size);
    OB_UNSHARE(job, mesh->positions);
    ObInts triangles = ob_triangles_of_model(job, &(ObModel){.meshes = {mesh, 1}});
    ObSurface given = {mesh->positions, triangles};
    ob_unhide_copies(job, &hiding, given);
    transfer->point_of = ob_scratch(job, ob_vertex_count(mesh), sizeof(int32_t));
    if (ob_is_copy(&hiding, given)) {
        bind_copy(transfer, given, size);
        return;
    }
    transfer->fine = welded(job, mesh, triangles, transfer->point_of);
    ObFloats poses[POSES];
    for (size_t i = 0; i < POSES; i++) {
        poses[i] = frame_count > 0
                       ? frame_of(job, transfer->model, (i + 1) * (frame_count - 1) / POSES)
                       : bent_pose(job, transfer->model, i);
    }
    transfer->bindings = ob_bind_parts(job, &hiding, poses, POSES, transfer->fine);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        glm_vec3_copy(&transfer->fine.positions.at[3 * (size_t)transfer->point_of[vertex]],
                      &mesh->positions.at[3 * vertex]);
    }
    size_t count = transfer->fine.positions.count / 3;
    double gap = 0;
    for (size_t point = 0; point < count; point++) {
        gap += transfer->bindings[point].distance / (double)count;
    }
    if (gap > 0.03 * size) {
        ob_warn_on(job, "mesh-lies-apart", OB_CULPRIT(MESH, mesh->name),
                   "\"%s\" lies %.0f%% of the model's size from the old surface on average, so it "
                   "may move wrongly; give it the place, size and pose of the old mesh at rest",
                   mesh->name, 100 * gap / size);
    }
}

/* Adds a share of an old vertex's weights to those by node. The last is for no node. */
static void add_weights(const ObModel *model, size_t vertex, float share, float *by_node) {
    const ObMesh *mesh = model->meshes.at;
    for (; vertex >= ob_vertex_count(mesh); mesh++) {
        vertex -= ob_vertex_count(mesh);
    }
    const ObSkin *skin = &mesh->skin;
    if (skin->nodes.count == 0 || skin->starts.at[vertex] == skin->starts.at[vertex + 1]) {
        by_node[mesh->node == OB_NONE ? model->nodes.count : (size_t)mesh->node] += share;
        return;
    }
    for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
        by_node[skin->nodes.at[skin->slots.at[i]]] += share * skin->weights.at[i];
    }
}

static ObWeights heaviest(float *by_node, size_t count) {
    ObWeights own = {0};
    float sum = 0;
    for (size_t k = 0; k < OB_MOST_WEIGHTS; k++) {
        for (size_t node = 0; node < count; node++) {
            if (by_node[node] > own.weights[k] && by_node[node] > 1e-3F) {
                own.bones[k] = (int32_t)node;
                own.weights[k] = by_node[node];
            }
        }
        by_node[own.bones[k]] = 0;
        sum += own.weights[k];
    }
    glm_vec4_divs(own.weights, fmaxf(sum, 1e-3F), own.weights);
    return own;
}

static void carry_weights(const Transfer *transfer, ObMesh *mesh) {
    const ObModel *model = transfer->model;
    size_t count = ob_vertex_count(mesh);
    ObWeights *weights = ob_scratch(transfer->job, count, sizeof *weights);
    float *by_node = ob_scratch(transfer->job, model->nodes.count + 1, sizeof *by_node);
    for (size_t vertex = 0; vertex < count; vertex++) {
        const ObBinding *binding = &transfer->bindings[transfer->point_of[vertex]];
        memset(by_node, 0, model->nodes.count * sizeof *by_node);
        for (size_t k = 0; k < 3; k++) {
            add_weights(model,
                        (size_t)transfer->old.triangles.at[3 * (size_t)binding->triangle + k],
                        binding->shares[k], by_node);
        }
        weights[vertex] = heaviest(by_node, model->nodes.count);
    }
    mesh->skin = ob_skin_of(transfer->job, model, weights, count);
}

/* Finds how the surface round a point has turned. It shrinks only where that has collapsed. */
static void turn_with_ring(const ObCloud *cloud, size_t point, size_t block, ObMove *move) {
    ObMoments moments = {0};
    ObBody body = {.scales = true};
    for (int32_t i = cloud->graph.starts[point]; i < cloud->graph.starts[point + 1]; i++) {
        size_t other = (size_t)cloud->graph.others[i];
        vec3 edge;
        glm_vec3_sub(cloud->rest[other], cloud->rest[point], edge);
        glm_vec3_scale(edge, cloud->part_of[other] == cloud->part_of[point] ? 1 : 0, edge);
        body.spread += glm_vec3_norm2(edge);
        for (size_t row = 0; row < 3; row++) {
            ObFour now =
                ob_path_of(cloud, other)[block].at[row] - ob_path_of(cloud, point)[block].at[row];
            for (size_t column = 0; column < 3; column++) {
                moments.cross[row][column] += now * edge[column];
            }
        }
    }
    ob_best_move(&body, &moments, move);
    for (size_t i = 0; i < 4; i++) {
        float factor = fminf(2, 1 / move->scale[i]);
        for (size_t at = 0; at < 9; at++) {
            move->rows[at / 3][at % 3][i] *= factor;
        }
    }
}

/* Computes a new point's place in a block of frames: its binding's, and its offset as that turns.
 */
static ObSpot carried_spot(const Transfer *transfer, const ObCloud *cloud, const ObMove *moves,
                           size_t point, size_t block) {
    const ObBinding *binding = &transfer->bindings[point];
    vec3 offset;
    ob_bound_place(binding, transfer->old.triangles, transfer->old.positions, offset);
    glm_vec3_sub(&transfer->fine.positions.at[3 * point], offset, offset);
    ObSpot spot = {0};
    for (size_t k = 0; k < 3; k++) {
        int32_t corner =
            cloud->point_of[transfer->old.triangles.at[3 * (size_t)binding->triangle + k]];
        for (size_t axis = 0; axis < 3; axis++) {
            ObFour place = ob_path_of(cloud, (size_t)corner)[block].at[axis] * cloud->size +
                           cloud->middle[axis];
            spot.at[axis] +=
                (place + ob_moved_along(&moves[corner], axis, offset)) * binding->shares[k];
        }
    }
    return spot;
}

static void carry_frames(const Transfer *transfer, ObFrames frames, ObMesh *mesh) {
    ObJob *job = transfer->job;
    ObShapes shapes = {0};
    OB_PUSH(job, shapes, transfer->old.positions);
    for (size_t frame = 0; frame < frames.count; frame++) {
        OB_PUSH(job, shapes, frame_of(job, transfer->model, frame));
    }
    ObCloud cloud = ob_cloud_of(job, shapes, transfer->old.triangles, false);
    size_t size = mesh->positions.count;
    /* This is one allocation, so that a result past the memory limit is refused before any work. */
    float *room = ob_alloc(job, frames.count, size * sizeof(float));
    float **targets = ob_scratch(job, 4 * cloud.blocks, sizeof *targets);
    OB_NEW(job, mesh->frames, frames.count);
    for (size_t i = 0; i < frames.count; i++) {
        targets[cloud.place_of[i + 1]] = &room[i * size];
        mesh->frames.at[i] =
            (ObFrame){frames.at[i].name, frames.at[i].origin, .positions = {&room[i * size], size}};
    }
    ObMove *moves = ob_scratch(job, cloud.count, sizeof *moves);
    for (size_t block = 0; block < cloud.blocks; block++) {
        for (size_t point = 0; point < cloud.count; point++) {
            turn_with_ring(&cloud, point, block, &moves[point]);
        }
        for (size_t vertex = 0; vertex < size / 3; vertex++) {
            ObSpot spot =
                carried_spot(transfer, &cloud, moves, (size_t)transfer->point_of[vertex], block);
            for (size_t i = 0; i < 12; i++) {
                if (targets[4 * block + i / 3]) {
                    targets[4 * block + i / 3][3 * vertex + i % 3] = spot.at[i % 3][i / 3];
                }
            }
        }
    }
}

/* Returns the mesh whose frames the new one gets, or OB_NONE if it gets weights. */
static int32_t leading_mesh(const ObModel *model) {
    int32_t leader = OB_NONE;
    size_t most = 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (mesh->skin.nodes.count > 0) {
            return OB_NONE;
        }
        leader = mesh->frames.count > most ? (int32_t)i : leader;
        most = OB_MAX(most, mesh->frames.count);
    }
    return leader;
}

ObModel ob_replace_mesh(ObJob *job, const ObModel *model, const ObMesh *mesh) {
    int32_t leader = leading_mesh(model);
    ObFrames frames = leader == OB_NONE ? (ObFrames){0} : model->meshes.at[leader].frames;
    Transfer transfer = {.job = job, .model = model};
    ObModel result = *model;
    OB_NEW(job, result.meshes, 1);
    ObMesh *own = result.meshes.at;
    *own = *mesh;
    bind(&transfer, own, frames.count);
    own->origin = own->node = OB_NONE;
    own->frames = (ObFrames){0};
    own->skin = (ObSkin){0};
    OB_NEW(job, own->vertex_origins, ob_vertex_count(mesh));
    OB_NEW(job, own->face_origins, ob_face_count(mesh));
    memset(own->vertex_origins.at, OB_NONE, own->vertex_origins.count * sizeof(int32_t));
    memset(own->face_origins.at, OB_NONE, own->face_origins.count * sizeof(int32_t));
    if (leader == OB_NONE) {
        carry_weights(&transfer, own);
    } else {
        carry_frames(&transfer, frames, own);
    }
    OB_UNSHARE(job, result.clips);
    for (ObClip *clip = result.clips.at; clip < result.clips.at + result.clips.count; clip++) {
        ObClip old = *clip;
        ob_note_frame_names(job, model, &old, &clip->attributes);
        clip->tracks = (ObTracks){0};
        for (size_t i = 0; i < old.tracks.count; i++) {
            ObTrack track = old.tracks.at[i];
            if (!ob_moves_vertices(&track) || track.target == leader) {
                track.target = ob_moves_vertices(&track) ? 0 : track.target;
                OB_PUSH(job, clip->tracks, track);
            }
        }
    }
    return result;
}
