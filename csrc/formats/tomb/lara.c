#include "formats/tomb/lara.h"

#include "anim/pose.h"
#include "base/vectors.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/outfit.h"
#include "formats/tomb/slots.h"
#include "mesh/join.h"
#include "mesh/moving.h"

const char *const *tomb_limb_names(const TombObject *object) {
    static const int32_t parents[TOMB_LIMBS] = {OB_NONE, 0, 1, 2, 0,  4,  5, 0,
                                                7,       8, 9, 7, 11, 12, 7};
    static const char *const names[TOMB_LIMBS] = {
        "hips",  "thigh.L",   "shin.L", "foot.L", "thigh.R",   "shin.R", "foot.R", "torso",
        "arm.R", "forearm.R", "hand.R", "arm.L",  "forearm.L", "hand.L", "head"};
    bool hers = object->bones.count == TOMB_LIMBS;
    for (size_t i = 0; hers && i < TOMB_LIMBS; i++) {
        hers = object->bones.at[i].parent == parents[i];
    }
    /* Other creatures have the same tree, but not her sides. */
    return hers && object->bones.at[1].offset[0] < 0 && object->bones.at[8].offset[0] > 0 ? names
                                                                                          : NULL;
}

static bool has_limbs(const ObModel *model) {
    bool sound = model->nodes.count == TOMB_LIMBS && model->meshes.count >= TOMB_LIMBS;
    for (size_t i = 0; sound && i < TOMB_LIMBS; i++) {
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

/* A compiled level says which meshes are placeholders, and so tells them in any moveable. */
static bool is_marked_placeholder(const ObMesh *mesh) {
    return ob_get_int(mesh->attributes, TOMB_ATTR_PLACEHOLDER, 0);
}

static bool has_marked_placeholder(const ObModel *model) {
    bool found = false;
    for (size_t i = 0; i < model->meshes.count; i++) {
        found |= is_marked_placeholder(&model->meshes.at[i]);
    }
    return found;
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
    ObInts source;
    OB_NEW(job, source, 2);
    source.at[0] = model;
    source.at[1] = mesh.origin;
    ob_set_ints(job, &mesh.attributes, OB_ATTR_BORROWED, source);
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

/* Returns the vertex of the skin's limb that a point in the model's space is welded to. */
static int32_t welded_to(const ObModel *skin, mat4 *matrices, int32_t limb, float *point) {
    vec3 within;
    glm_vec3_sub(point, matrices[limb][3], within);
    return tomb_welded_vertex(skin->meshes.at[limb].positions, within);
}

/* Puts a joint's vertex on that of the limb which it is welded to, if there is one. */
static bool weld(Welder *welder, int32_t limb, float *position) {
    int32_t vertex = welded_to(welder->skin, welder->skin_matrices, limb, position);
    if (vertex != OB_NONE) {
        glm_vec3_add(&welder->skin->meshes.at[limb].positions.at[3 * (size_t)vertex],
                     welder->own_matrices[limb][3], position);
    }
    return vertex != OB_NONE;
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
    ObMesh parts[TOMB_LIMBS];
    OB_PUSH(job, welder.weights.starts, 0);
    OB_NEW(job, welder.weights.inverse_binds, (size_t)16 * TOMB_LIMBS);
    for (int32_t limb = 0; limb < TOMB_LIMBS; limb++) {
        OB_PUSH(job, welder.weights.nodes, limb);
        glm_mat4_inv(welder.own_matrices[limb], ((mat4 *)welder.weights.inverse_binds.at)[limb]);
        ObMesh *part = &parts[limb];
        *part = ob_moved_mesh(job, &joints->meshes.at[limb], (float *)matrices[limb]);
        OB_UNSHARE(job, part->positions);
        for (size_t i = 0; limb > 0 && i < part->positions.count; i += 3) {
            weigh(&welder, limb, &part->positions.at[i]);
        }
    }
    ObMesh joined = ob_join_meshes(job, &parts[1], TOMB_LIMBS - 1);
    joined.name = joints->name;
    joined.origin = OB_NONE;
    joined.skin = welder.weights;
    /* The engine turns the middle ring of a knee or an elbow rigidly, by half the bend. */
    joined.attributes = (ObAttributes){0};
    ob_add_int(job, &joined.attributes, OB_ATTR_KEEPS_VOLUME, 1);
    return joined;
}

/* Returns the skinned mesh that its game draws, or NULL. */
static const ObMesh *drawn_skin(const ObModel *model) {
    bool draws = ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_ENGINE) == TOMB_ENGINE;
    for (size_t i = 0; draws && i < model->meshes.count; i++) {
        if (ob_get_int(model->meshes.at[i].attributes, TOMB_ATTR_IS_SKIN, 0)) {
            return &model->meshes.at[i];
        }
    }
    return NULL;
}

/* TombEngine leaves out the hidden meshes beside a skinned one, and the other games draw only
 * those. None draws a placeholder. */
static ObModel without_undrawn(ObJob *job, const ObModel *model, bool is_skinned) {
    ObModel drawn = *model;
    ObIntsName undrawn = is_skinned ? TOMB_ATTR_HIDDEN : TOMB_ATTR_IS_SKIN;
    drawn.meshes.count = 0;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        if (!(ob_get_int(mesh->attributes, undrawn, 0) || is_marked_placeholder(mesh)) ||
            (is_skinned && mesh->skin.nodes.count > 0)) {
            OB_PUSH(job, drawn.meshes, *mesh);
        }
    }
    bool moves_vertices = false;
    for (size_t i = 0; i < model->meshes.count; i++) {
        moves_vertices |= model->meshes.at[i].frames.count > 0;
    }
    /* Tracks know a mesh with frames by its number. An invisible object shows its placeholder, as
     * it does in the editors. */
    bool is_invisible = drawn.meshes.count == 0 && has_marked_placeholder(model);
    return drawn.meshes.count == model->meshes.count || moves_vertices || is_invisible ? *model
                                                                                       : drawn;
}

/* Blender binds a mesh to bones by their names, so it can only share one where those agree. */
static ObMesh borrowed_skin(ObJob *job, const ObModel *wearer, const ObModel *body, int32_t first) {
    ObMesh skin = *drawn_skin(body);
    for (size_t i = 0; i < TOMB_LIMBS; i++) {
        skin.origin =
            strcmp(wearer->nodes.at[i].name, body->nodes.at[i].name) == 0 ? skin.origin : OB_NONE;
    }
    return borrowed(job, skin, first, body->origin);
}

ObModel tomb_assemble(ObJob *job, const ObDocument *document, const ObModel *model) {
    ObModel alone = without_undrawn(job, model, drawn_skin(model) != NULL);
    bool has_gaps = has_marked_placeholder(model);
    if (!has_limbs(model) || (model->clips.count == 0 && !has_gaps) || drawn_skin(model)) {
        return alone;
    }
    int32_t game = ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_TR4);
    TombSlots slots = tomb_slots_of(job, game);
    const char *slot = slot_of(&slots, model);
    bool is_lara = strcmp(slot, "LARA") == 0;
    const ObModel *skin = find(&slots, document, "LARA_SKIN");
    const ObModel *body = skin || is_lara ? skin : find(&slots, document, "LARA");
    bool is_set = tomb_is_set(slot);
    /* These have only the limbs that the game swaps in, such as a screaming head. */
    bool is_swap = has_gaps && !is_set && strncmp(slot, "LARA_", 5) == 0 && !strstr(slot, "_SKIN");
    if (!body || !(is_lara || is_set || is_swap) || (!skin && is_placeholder(body, 1))) {
        return alone;
    }
    /* In the first game the weapon on her back is part of a torso. */
    int32_t slung = tomb_native_game(game) == TOMB_TR1 ? TOMB_TORSO : tomb_slung_mesh(game);
    ObModel assembled = *model;
    assembled.meshes.count = assembled.materials.count = 0;
    borrow_materials(job, &assembled, model);
    int32_t first = borrow_materials(job, &assembled, body);
    for (size_t limb = 0; limb < model->meshes.count; limb++) {
        bool is_replaced = is_lara || limb == TOMB_HEAD || (int32_t)limb == slung ||
                           (limb < TOMB_LIMBS && is_placeholder(model, limb));
        bool is_hers = limb < TOMB_LIMBS &&
                       (is_swap ? is_marked_placeholder(&model->meshes.at[limb]) : is_replaced);
        ObMesh mesh = is_hers ? borrowed(job, body->meshes.at[limb], first, body->origin)
                              : model->meshes.at[limb];
        OB_PUSH(job, assembled.meshes, mesh);
    }
    const ObModel *joints = skin ? find(&slots, document, "LARA_SKIN_JOINTS") : NULL;
    if (drawn_skin(body)) {
        ObMesh mesh = borrowed_skin(job, model, body, first);
        OB_PUSH(job, assembled.meshes, mesh);
    } else if (joints) {
        ObMesh mesh = borrowed(job, welded_joints(job, model, skin, joints),
                               borrow_materials(job, &assembled, joints), joints->origin);
        OB_PUSH(job, assembled.meshes, mesh);
    }
    return without_undrawn(job, &assembled, drawn_skin(body) != NULL);
}

void tomb_check_joints(ObChecker *checker) {
    const ObModel *joints = checker->model;
    int32_t game = ob_get_int(joints->attributes, TOMB_ATTR_GAME, TOMB_TR4);
    if (!has_limbs(joints) || strcmp(joints->name, "LARA_SKIN_JOINTS") != 0) {
        return;
    }
    TombSlots slots = tomb_slots_of(checker->job, game);
    const ObModel *skin = find(&slots, checker->document, "LARA_SKIN");
    if (!skin || drawn_skin(skin)) {
        return;
    }
    mat4 *matrices[] = {rest_matrices(checker->job, skin), rest_matrices(checker->job, joints)};
    for (int32_t limb = 1; limb < TOMB_LIMBS; limb++) {
        const ObMesh *mesh = &joints->meshes.at[limb];
        const int32_t sides[] = {limb, OB_MAX(skin->nodes.at[limb].parent, 0)};
        size_t counts[3] = {0};
        bool is_too_late = false;
        for (size_t i = 0; i < mesh->positions.count; i += 3) {
            vec3 point;
            glm_vec3_add(&mesh->positions.at[i], matrices[1][limb][3], point);
            size_t side = 0;
            int32_t vertex = OB_NONE;
            while (side < 2 &&
                   (vertex = welded_to(skin, matrices[0], sides[side], point)) == OB_NONE) {
                side++;
            }
            counts[side]++;
            is_too_late |= vertex >= TOMB_WELDABLE_VERTICES;
        }
        bool has_ring = limb == 2 || limb == 5 || limb == 9 || limb == 12;
        ObPartIndex culprit = {OB_OF_MESH, (size_t)limb};
        const char *names[] = {skin->nodes.at[sides[0]].name, skin->nodes.at[sides[1]].name};
        if (has_ring ? counts[2] > counts[0] + counts[1] : counts[2] > 0) {
            ob_add_finding(
                checker, OB_WARNING, "joint-weld", culprit,
                "%zu vertices of the joint between %s and %s are not welded to LARA_SKIN, "
                "so it tears; snap each onto a vertex of either limb",
                counts[2], names[0], names[1]);
        } else if (game != TOMB_ENGINE &&
                   (is_too_late ||
                    OB_MAX(counts[0], OB_MAX(counts[1], counts[2])) > TOMB_JOINT_RING)) {
            ob_add_finding(
                checker, OB_WARNING, "joint-weld", culprit,
                "the joint between %s and %s passes the engine's tables, so it tears; weld "
                "at most 11 vertices to each limb, all among that one's first 128",
                names[0], names[1]);
        }
    }
}
