#include "formats/tomb/lara.h"

#include "anim/pose.h"
#include "base/vectors.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/slots.h"
#include "mesh/join.h"
#include "mesh/moving.h"

/* In a set, the mesh in her head's place is the weapon as she carries it on her back. */
enum { LIMBS = 15, HEAD = 14 };

const char *const *tomb_limb_names(const TombObject *object) {
    static const int32_t parents[LIMBS] = {OB_NONE, 0, 1, 2, 0, 4, 5, 0, 7, 8, 9, 7, 11, 12, 7};
    static const char *const names[LIMBS] = {
        "hips",  "thigh.L",   "shin.L", "foot.L", "thigh.R",   "shin.R", "foot.R", "torso",
        "arm.R", "forearm.R", "hand.R", "arm.L",  "forearm.L", "hand.L", "head"};
    bool hers = object->bones.count == LIMBS;
    for (size_t i = 0; hers && i < LIMBS; i++) {
        hers = object->bones.at[i].parent == parents[i];
    }
    /* Other creatures have the same tree, but not her sides. */
    return hers && object->bones.at[1].offset[0] < 0 && object->bones.at[8].offset[0] > 0 ? names
                                                                                          : NULL;
}

static bool has_limbs(const ObModel *model) {
    bool sound = model->nodes.count == LIMBS && model->meshes.count == LIMBS;
    for (size_t i = 0; sound && i < LIMBS; i++) {
        sound = model->meshes.at[i].node == (int32_t)i;
    }
    return sound;
}

static const char *slot_of(const TombSlots *slots, const ObModel *model) {
    int32_t slot = ob_get_int(model->attributes, TOMB_ATTR_SLOT, OB_NONE);
    return slot == OB_NONE ? model->name : tomb_slot_name(slots, false, slot);
}

static const ObModel *find(const TombSlots *slots, const ObDocument *document, const char *slot) {
    for (size_t i = 0; i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        if (has_limbs(model) && strcmp(slot_of(slots, model), slot) == 0) {
            return model;
        }
    }
    return NULL;
}

/* A set's meshes that don't replace hers are all one placeholder, which its hips are too. */
static bool is_placeholder(const ObModel *model, size_t limb) {
    const ObMesh *meshes = model->meshes.at;
    return OB_SAME(meshes[limb].positions, meshes[0].positions);
}

/* Adds the owner's materials to the model, and returns where they start. */
static int32_t borrow_materials(ObJob *job, ObModel *assembled, const ObModel *owner) {
    int32_t first = (int32_t)assembled->materials.count;
    for (size_t i = 0; i < owner->materials.count; i++) {
        OB_PUSH(job, assembled->materials, owner->materials.at[i]);
    }
    return first;
}

static ObMesh borrowed(ObJob *job, ObMesh mesh, int32_t first_material, int32_t model) {
    OB_UNSHARE(job, mesh.face_materials);
    for (size_t i = 0; i < mesh.face_materials.count; i++) {
        mesh.face_materials.at[i] += first_material;
    }
    mesh.attributes = (ObAttributes){0};
    ob_add_ints(job, &mesh.attributes, OB_ATTR_BORROWED, (int32_t[]){model, mesh.origin}, 2);
    mesh.origin = OB_NONE;
    return mesh;
}

typedef struct {
    ObJob *job;
    const ObModel *skin;
    /* These are of each limb at rest, in the skin and in the wearer. */
    mat4 *skin_matrices, *own_matrices;
    ObSkin weights;
} Welder;

/* Puts a joint's vertex on that of the limb which lies within a unit of it, if one does. */
static bool weld(Welder *welder, int32_t limb, float *position) {
    const ObMesh *mesh = &welder->skin->meshes.at[limb];
    for (float *own = mesh->positions.at; own < mesh->positions.at + mesh->positions.count;
         own += 3) {
        vec3 gap;
        glm_vec3_add(own, welder->skin_matrices[limb][3], gap);
        glm_vec3_sub(gap, position, gap);
        glm_vec3_abs(gap, gap);
        if (glm_vec3_max(gap) <= 1) {
            glm_vec3_add(own, welder->own_matrices[limb][3], position);
            return true;
        }
    }
    return false;
}

static void weigh(Welder *welder, int32_t limb, float *position) {
    const int32_t sides[] = {limb, OB_MAX(welder->skin->nodes.at[limb].parent, 0)};
    bool on_limb = weld(welder, sides[0], position);
    bool on_parent = !on_limb && weld(welder, sides[1], position);
    for (size_t side = on_parent; side < (on_limb ? 1U : 2U); side++) {
        OB_PUSH(welder->job, welder->weights.slots, sides[side]);
        OB_PUSH(welder->job, welder->weights.weights, on_limb || on_parent ? 1.0F : 0.5F);
    }
    OB_PUSH(welder->job, welder->weights.starts, (int32_t)welder->weights.slots.count);
}

static mat4 *rest_matrices(ObJob *job, const ObModel *model) {
    return (mat4 *)ob_rest_matrices(job, model).at;
}

/* Returns the joints as one skinned mesh. The first of their own meshes is a dummy. */
static ObMesh welded_joints(ObJob *job, const ObModel *wearer, const ObModel *skin,
                            const ObModel *joints) {
    Welder welder = {
        job, skin, rest_matrices(job, skin), rest_matrices(job, wearer), {.nodes = {0}}};
    mat4 *matrices = rest_matrices(job, joints);
    ObMesh parts[LIMBS];
    OB_PUSH(job, welder.weights.starts, 0);
    OB_NEW(job, welder.weights.inverse_binds, (size_t)16 * LIMBS);
    for (int32_t limb = 0; limb < LIMBS; limb++) {
        OB_PUSH(job, welder.weights.nodes, limb);
        glm_mat4_inv(welder.own_matrices[limb], ((mat4 *)welder.weights.inverse_binds.at)[limb]);
        ObMesh *part = &parts[limb];
        *part = ob_moved_mesh(job, &joints->meshes.at[limb], (float *)matrices[limb]);
        OB_UNSHARE(job, part->positions);
        for (size_t i = 0; limb > 0 && i < part->positions.count; i += 3) {
            weigh(&welder, limb, &part->positions.at[i]);
        }
    }
    ObMesh joined = ob_join_meshes(job, &parts[1], LIMBS - 1);
    joined.name = joints->name;
    joined.origin = OB_NONE;
    joined.skin = welder.weights;
    return joined;
}

ObModel tomb_assemble(ObJob *job, const ObDocument *document, const ObModel *model) {
    if (!has_limbs(model) || model->clips.count == 0) {
        return *model;
    }
    TombSlots slots = tomb_slots_of(job, ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_TR4));
    const char *slot = slot_of(&slots, model);
    bool is_lara = strcmp(slot, "LARA") == 0;
    bool is_set = strstr(slot, "_ANIM") || strstr(slot, "_LARA") || strstr(slot, "VEHICLE_EXTRA");
    const ObModel *skin = find(&slots, document, "LARA_SKIN");
    const ObModel *body = skin || is_lara ? skin : find(&slots, document, "LARA");
    if (!body || !(is_lara || is_set) || (!skin && is_placeholder(body, 1))) {
        return *model;
    }
    ObModel assembled = *model;
    assembled.meshes.count = assembled.materials.count = 0;
    borrow_materials(job, &assembled, model);
    int32_t first = borrow_materials(job, &assembled, body);
    for (size_t limb = 0; limb < LIMBS; limb++) {
        ObMesh mesh = is_lara || limb == HEAD || is_placeholder(model, limb)
                          ? borrowed(job, body->meshes.at[limb], first, body->origin)
                          : model->meshes.at[limb];
        OB_PUSH(job, assembled.meshes, mesh);
    }
    const ObModel *joints = skin ? find(&slots, document, "LARA_SKIN_JOINTS") : NULL;
    if (joints) {
        ObMesh mesh = borrowed(job, welded_joints(job, model, skin, joints),
                               borrow_materials(job, &assembled, joints), joints->origin);
        OB_PUSH(job, assembled.meshes, mesh);
    }
    return assembled;
}
