/* Puts meshes where the other game's engine looks for them. */
#include "anim/pose.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "formats/tomb/moves.h"
#include "formats/tomb/outfit.h"
#include "formats/tomb/slots.h"
#include "mesh/moving.h"

enum { HOLSTER_BONES = 17, RIGHT_HOLSTER = 8, RIGHT_THIGH = 4 };

typedef struct {
    ObJob *job;
    ObModel model;
    ObInts nodes; /* This has the node of each mesh number. It is empty unless they are one tree. */
    mat4 *rest;
} Mover;

/* The game numbers meshes depth first, whatever the order of the nodes. */
static ObInts nodes_by_number(ObJob *job, const ObModel *model) {
    size_t count = model->nodes.count;
    size_t *sizes = ob_scratch(job, count, sizeof *sizes);
    size_t *next = ob_scratch(job, count, sizeof *next);
    for (size_t i = count; i-- > 1;) {
        if (model->nodes.at[i].parent == OB_NONE) {
            return (ObInts){0};
        }
        sizes[model->nodes.at[i].parent] += ++sizes[i];
    }
    ObInts nodes;
    OB_NEW(job, nodes, count);
    for (size_t i = 1; i < count; i++) {
        size_t *taken = &next[model->nodes.at[i].parent];
        next[i] = *taken + 1;
        nodes.at[next[i]] = (int32_t)i;
        *taken += sizes[i];
    }
    return nodes;
}

/* Hangs a mesh on another node, as far from that one's pivot as it was from its own, plus `shift`.
 */
static void rehang(Mover *mover, ObMesh *mesh, int32_t node, const float *shift) {
    mat4 matrix;
    mat4 inverse;
    glm_mat4_copy(mover->rest[mesh->node], matrix);
    glm_vec3_copy((float *)shift, matrix[3]);
    glm_mat4_copy(mover->rest[node], inverse);
    glm_vec3_zero(inverse[3]);
    if (isnormal(glm_mat4_det(inverse))) {
        glm_mat4_inv(inverse, inverse);
        glm_mat4_mul(inverse, matrix, matrix);
    }
    *mesh = ob_moved_mesh(mover->job, mesh, (float *)matrix);
    mesh->node = node;
}

/* The classic games have the weapon on her back in the head's place, and TombEngine in the
 * torso's. */
static void swap_slung_weapon(Mover *mover, bool to_engine) {
    float sign = to_engine ? 1 : -1;
    int32_t from = mover->nodes.at[to_engine ? TOMB_HEAD : TOMB_TORSO];
    int32_t to = mover->nodes.at[to_engine ? TOMB_TORSO : TOMB_HEAD];
    for (size_t i = 0; i < mover->model.meshes.count; i++) {
        ObMesh *mesh = &mover->model.meshes.at[i];
        if (mesh->node == from) {
            rehang(mover, mesh, to, (vec3){0, 20 * sign, 200 * sign});
        } else if (mesh->node == to) {
            rehang(mover, mesh, from, GLM_VEC3_ZERO);
        }
    }
}

/* This is a bone of a new tree. It is the old one of that number, with the old `mesh`. */
typedef struct {
    int32_t parent, bone, mesh;
} Bone;

/* Her own tree has the holsters in the thighs' places. */
static const Bone engine_holsters[TOMB_LIMBS] = {
    {OB_NONE, 0, 0}, {0, 1, 4},   {1, 2, 2},    {2, 3, 3},    {0, 5, 8},
    {4, 6, 6},       {5, 7, 7},   {0, 9, 9},    {7, 14, 14},  {8, 15, 15},
    {9, 16, 16},     {7, 10, 10}, {11, 11, 11}, {12, 12, 12}, {7, 13, 13}};

/* Here each holster has a bone of its own on a thigh, and the thighs have the hips' placeholder. */
static const Bone classic_holsters[HOLSTER_BONES] = {
    {OB_NONE, 0, 0}, {0, 1, 0},   {1, 2, 2},       {2, 3, 3},  {1, OB_NONE, 1}, {0, 4, 0},
    {5, 5, 5},       {6, 6, 6},   {5, OB_NONE, 4}, {0, 7, 7},  {9, 11, 11},     {10, 12, 12},
    {11, 13, 13},    {9, 14, 14}, {9, 8, 8},       {14, 9, 9}, {15, 10, 10}};

static int32_t node_numbered(const Mover *mover, int32_t number) {
    return ob_in_range(number, mover->nodes.count) ? mover->nodes.at[number] : OB_NONE;
}

/* `numbers` has each old node's new one. */
static void renumber_tracks(ObJob *job, ObModel *model, const int32_t *numbers) {
    OB_UNSHARE(job, model->clips);
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        ObTracks old = clip->tracks;
        clip->tracks = (ObTracks){0};
        for (size_t i = 0; i < old.count; i++) {
            ObTrack track = old.at[i];
            track.target = ob_moves_vertices(&track) ? track.target : numbers[track.target];
            if (track.target != OB_NONE) {
                OB_PUSH(job, clip->tracks, track);
            }
        }
    }
}

static void pick_meshes(Mover *mover, const Bone *bones, size_t count, const int32_t *numbers) {
    ObJob *job = mover->job;
    ObModel *model = &mover->model;
    ObInts picks = {0};
    ObInts owners = {0};
    /* The last round takes those that hang on no node. */
    for (size_t bone = 0; bone <= count; bone++) {
        int32_t node = bone < count ? node_numbered(mover, bones[bone].mesh) : OB_NONE;
        for (size_t i = 0; i < model->meshes.count && (node != OB_NONE || bone == count); i++) {
            if (model->meshes.at[i].node == node) {
                OB_PUSH(job, picks, (int32_t)i);
                OB_PUSH(job, owners, bone < count ? (int32_t)bone : OB_NONE);
            }
        }
    }
    *model = ob_pick_meshes(job, model, picks);
    for (size_t i = 0; i < picks.count; i++) {
        ObMesh *mesh = &model->meshes.at[i];
        mesh->node = owners.at[i];
        OB_UNSHARE(job, mesh->skin.nodes);
        for (size_t k = 0; k < mesh->skin.nodes.count; k++) {
            int32_t number = numbers[mesh->skin.nodes.at[k]];
            mesh->skin.nodes.at[k] = number == OB_NONE ? OB_MAX(mesh->node, 0) : number;
        }
    }
}

static void rebuild_tree(Mover *mover, const Bone *bones, size_t count) {
    ObJob *job = mover->job;
    ObModel old = mover->model;
    int32_t *numbers = ob_scratch_indices(job, old.nodes.count);
    ObNode *nodes = ob_alloc(job, count, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        int32_t node = node_numbered(mover, bones[i].bone);
        nodes[i] = node == OB_NONE ? ob_plain_node("", OB_NONE) : old.nodes.at[node];
        nodes[i].name = ob_print(job, "mesh%zu", i);
        nodes[i].parent = bones[i].parent;
        nodes[i].origin = OB_NONE;
        if (node != OB_NONE) {
            numbers[node] = (int32_t)i;
        }
    }
    pick_meshes(mover, bones, count, numbers);
    mover->model.nodes.at = nodes;
    mover->model.nodes.count = count;
    renumber_tracks(job, &mover->model, numbers);
}

static ObMesh *mesh_numbered(const Mover *mover, size_t number, size_t least_vertices) {
    for (size_t i = 0; i < mover->model.meshes.count; i++) {
        ObMesh *mesh = &mover->model.meshes.at[i];
        if (mesh->node == mover->nodes.at[number] && ob_vertex_count(mesh) >= least_vertices) {
            return mesh;
        }
    }
    return NULL;
}

/* The classic engines draw vertices 4 to 7 of each mesh where 0 to 3 of the next are. TombEngine
 * joins only those that meet. Returns whether any has moved. */
static bool join_hair(Mover *mover) {
    const size_t ring = 4;
    bool moved = false;
    for (size_t i = 0; i + 1 < mover->nodes.count; i++) {
        ObMesh *mesh = mesh_numbered(mover, i, 2 * ring);
        const ObMesh *next = mesh_numbered(mover, i + 1, ring);
        if (!mesh || !next || !isnormal(glm_mat4_det(mover->rest[mesh->node]))) {
            break;
        }
        mat4 matrix;
        glm_mat4_inv(mover->rest[mesh->node], matrix);
        glm_mat4_mul(matrix, mover->rest[next->node], matrix);
        OB_UNSHARE(mover->job, mesh->positions);
        for (size_t k = 0; k < ring; k++) {
            vec3 joint;
            float *position = &mesh->positions.at[3 * (ring + k)];
            glm_mat4_mulv3(matrix, &next->positions.at[3 * k], 1, joint);
            moved |= glm_vec3_distance(joint, position) > 0.01F;
            glm_vec3_copy(joint, position);
        }
    }
    return moved;
}

static void shift_meshes(Mover *mover, const float *shift) {
    for (size_t i = 0; i < mover->model.meshes.count; i++) {
        ObMesh *mesh = &mover->model.meshes.at[i];
        if (mesh->node != OB_NONE) {
            rehang(mover, mesh, mesh->node, shift);
        }
    }
}

/* Returns what was changed, or NULL. */
static const char *move_meshes(Mover *mover, const TombMove *move) {
    bool to_engine = move->to == TOMB_ENGINE;
    size_t count = mover->nodes.count;
    if (tomb_moves_as(move, "SHOTGUN_ANIM CROSSBOW_ANIM HK_ANIM HARPOON_ANIM GRENADE_ANIM "
                            "ROCKET_ANIM") &&
        count >= TOMB_LIMBS) {
        swap_slung_weapon(mover, to_engine);
        return to_engine ? "the weapon on her back is now mesh 7"
                         : "the weapon on her back is now mesh 14";
    }
    if (tomb_moves_as(move, "*LARA_HOLSTERS") && to_engine && count > RIGHT_HOLSTER) {
        rebuild_tree(mover, engine_holsters, TOMB_LIMBS);
        return "the holsters are now meshes 1 and 4 of 15";
    }
    /* Some of TombEngine's wads have holsters that were never converted. */
    if (tomb_moves_as(move, "*LARA_HOLSTERS") && !to_engine && count > RIGHT_THIGH &&
        count != HOLSTER_BONES) {
        rebuild_tree(mover, classic_holsters, HOLSTER_BONES);
        return "the holsters are now meshes 4 and 8 of 17";
    }
    if (tomb_moves_as(move, "HAIR_PRIMARY") && to_engine && move->from >= TOMB_TR4) {
        return join_hair(mover) ? "the end of each mesh now meets the next" : NULL;
    }
    if (tomb_moves_as(move, "EXPANDING_PLATFORM")) {
        shift_meshes(mover, (vec3){0, to_engine ? -512 : 512, 0});
        return "its meshes move by half a sector, since it expands from another point";
    }
    return NULL;
}

ObModel tomb_move_meshes(ObJob *job, const TombMove *move, const ObModel *model) {
    if (move->from != TOMB_ENGINE && move->to != TOMB_ENGINE) {
        return *model;
    }
    Mover mover = {job, *model, nodes_by_number(job, model),
                   (mat4 *)ob_rest_matrices(job, model).at};
    OB_UNSHARE(job, mover.model.meshes);
    const char *change = move_meshes(&mover, move);
    if (change) {
        tomb_report_change(job, move, model, change);
    }
    return mover.model;
}
