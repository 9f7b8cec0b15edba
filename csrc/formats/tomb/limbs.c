#include "formats/tomb/limbs.h"

#include "formats/tomb/attributes.h"
#include "formats/tomb/to_document.h"
#include "mesh/creases.h"
#include "mesh/join.h"
#include "mesh/moving.h"
#include "mesh/picking.h"

typedef OB_ARRAY(ObMesh) Meshes;

typedef struct {
    ObJob *job;
    TombRig *rig;
    const int32_t *limb_of;
    Meshes *parts; /* Each limb has a list. */
    Meshes skins;
    bool has_old_limbs, has_rigid_faces, has_old_skin, has_new_skin, makes_skin;
} Filler;

static bool is_marked(const ObMesh *mesh, ObIntsName name) {
    return ob_get_int(mesh->attributes, name, 0) != 0;
}

static bool is_skinned(const ObMesh *mesh) {
    return mesh->skin.nodes.count > 0;
}

static int32_t limb_of_node(const Filler *filler, int32_t node) {
    return node == OB_NONE ? 0 : filler->limb_of[node];
}

/* Returns the heaviest limbs of each vertex. One without weights follows the mesh's own. */
static TombWeight *weights_of(const Filler *filler, const ObMesh *mesh) {
    const ObSkin *skin = &mesh->skin;
    TombWeight *all = ob_scratch(filler->job, ob_vertex_count(mesh), TOMB_WEIGHTS * sizeof *all);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        TombWeight *own = &all[TOMB_WEIGHTS * vertex];
        int32_t count =
            is_skinned(mesh) ? skin->starts.at[vertex + 1] - skin->starts.at[vertex] : 0;
        for (int32_t i = 0; i < count; i++) {
            int32_t entry = skin->starts.at[vertex] + i;
            int32_t limb = limb_of_node(filler, skin->nodes.at[skin->slots.at[entry]]);
            tomb_add_weight(own, (TombWeight){limb, skin->weights.at[entry]});
        }
        if (count > TOMB_WEIGHTS || !is_marked(mesh, TOMB_ATTR_IS_SKIN)) {
            tomb_normalise_weights(own);
        }
        if (own->weight == 0) {
            *own = (TombWeight){limb_of_node(filler, mesh->node), 1};
        }
    }
    return all;
}

/* Returns whether any face bends, which rigid parts can't show. */
static bool bends(const Filler *filler, const ObMesh *mesh) {
    const TombWeight *weights = weights_of(filler, mesh);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        const int32_t *start = &mesh->face_starts.at[face];
        int32_t limb = weights[TOMB_WEIGHTS * (size_t)mesh->corners.at[*start]].bone;
        for (int32_t corner = start[0]; corner < start[1]; corner++) {
            const TombWeight *own = &weights[TOMB_WEIGHTS * (size_t)mesh->corners.at[corner]];
            if (own->bone != limb || own->weight < 0.999F) {
                return true;
            }
        }
    }
    return false;
}

static int32_t heaviest_limb(const ObMesh *mesh, const TombWeight *weights, size_t face) {
    TombWeight entries[4 * TOMB_WEIGHTS];
    size_t count = 0;
    for (int32_t corner = mesh->face_starts.at[face]; corner < mesh->face_starts.at[face + 1];
         corner++, count += TOMB_WEIGHTS) {
        memcpy(&entries[count], &weights[TOMB_WEIGHTS * (size_t)mesh->corners.at[corner]],
               TOMB_WEIGHTS * sizeof *entries);
    }
    TombWeight best = {0, 0};
    for (size_t i = 0; i < count; i++) {
        TombWeight sum = {entries[i].bone, 0};
        for (size_t k = 0; k < count; k++) {
            sum.weight += entries[k].bone == sum.bone ? entries[k].weight : 0;
        }
        best = sum.weight > best.weight ? sum : best;
    }
    return best.bone;
}

/* Returns the mesh from a node's space, or with OB_NONE the model's, in its limb's. */
static ObMesh in_limb(const Filler *filler, const ObMesh *mesh, int32_t from, int32_t limb) {
    const TombRig *rig = filler->rig;
    int32_t node = rig->limbs.at[limb].node;
    mat4 matrix;
    glm_mat4_copy(from == OB_NONE ? GLM_MAT4_IDENTITY : rig->rest[from], matrix);
    if (node != OB_NONE) {
        glm_vec3_sub(matrix[3], rig->rest[node][3], matrix[3]);
    }
    return ob_moved_mesh(filler->job, mesh, (float *)matrix);
}

static ObMesh as_new(ObMesh mesh) {
    mesh.origin = OB_NONE;
    mesh.attributes = (ObAttributes){0};
    return mesh;
}

/* The mesh must be in the space of the first limb. */
static void add_to_skin(Filler *filler, ObMesh mesh, const TombWeight *weights) {
    ObMesh old = mesh;
    mesh.layers.count = 0;
    for (const ObLayer *layer = old.layers.at; layer < old.layers.at + old.layers.count; layer++) {
        if (strcmp(layer->name, "bones") != 0 && strcmp(layer->name, "weights") != 0) {
            OB_PUSH(filler->job, mesh.layers, *layer);
        }
    }
    tomb_add_weight_layers(filler->job, weights, &mesh);
    OB_PUSH(filler->job, filler->skins, is_marked(&mesh, TOMB_ATTR_IS_SKIN) ? mesh : as_new(mesh));
}

static void cut(Filler *filler, ObMesh mesh, const TombWeight *weights, bool hides) {
    ObJob *job = filler->job;
    ObInts *faces = ob_scratch(job, filler->rig->limbs.count, sizeof *faces);
    for (size_t face = 0; face < ob_face_count(&mesh); face++) {
        int32_t limb = heaviest_limb(&mesh, weights, face);
        OB_PUSH(job, faces[limb], (int32_t)face);
    }
    /* The parts are then shaded as one surface. */
    ob_give_corners_normals(job, &mesh);
    for (size_t limb = 0; limb < filler->rig->limbs.count; limb++) {
        if (faces[limb].count > 0) {
            ObMesh part = ob_pick_faces(job, &mesh, faces[limb]);
            part = in_limb(filler, &part, OB_NONE, (int32_t)limb);
            OB_PUSH(job, filler->parts[limb], part);
            filler->rig->limbs.at[limb].hidden |= hides;
        }
    }
}

static void add_skinned(Filler *filler, const ObMesh *skinned, float *at_rest,
                        TombSkinning skinning) {
    ObJob *job = filler->job;
    bool is_old = is_marked(skinned, TOMB_ATTR_IS_SKIN);
    bool stays = filler->makes_skin && (is_old || skinning == TOMB_MAKES_SKIN);
    const TombWeight *weights = weights_of(filler, skinned);
    mat4 matrix;
    glm_mat4_copy(skinned->node == OB_NONE ? GLM_MAT4_IDENTITY : filler->rig->rest[skinned->node],
                  matrix);
    ObMesh mesh = ob_moved_mesh(job, skinned, (float *)matrix);
    mesh.positions.at = is_old ? mesh.positions.at : at_rest;
    if (stays) {
        add_to_skin(filler, in_limb(filler, &mesh, OB_NONE, 0), weights);
    }
    /* A wad's skinned mesh has its own rigid ones beside it, unless those were all deleted. */
    if (is_old && (stays ? filler->has_old_limbs : filler->has_rigid_faces)) {
        if (!stays) {
            ob_warn_on(job, "skinning-lost", OB_CULPRIT(MESH, mesh.name),
                       "the format has no skinning, so the rigid meshes stand in for \"%s\"",
                       mesh.name);
        }
        return;
    }
    cut(filler, is_old ? as_new(mesh) : mesh, weights, stays);
    if (!stays && bends(filler, skinned)) {
        ob_warn_on(job, "skin-cut", OB_CULPRIT(MESH, mesh.name),
                   "only TombEngine has skinning, so \"%s\" is cut into rigid parts by weight",
                   mesh.name);
    }
}

static void take_sphere(const Filler *filler, const ObMesh *mesh, int32_t index) {
    ObFloats points = in_limb(filler, mesh, mesh->node, index).positions;
    TombLimb *limb = &filler->rig->limbs.at[index];
    if (points.count == 6) {
        limb->has_sphere = true;
        glm_vec3_copy(points.at, limb->centre);
        limb->radius = glm_vec3_distance(points.at, &points.at[3]);
    }
}

/* Hidden meshes only stand in for a skinned one, so they go where that was replaced. */
static bool is_outdated(const Filler *filler, const ObMesh *mesh) {
    return is_marked(mesh, TOMB_ATTR_HIDDEN) && filler->has_new_skin && !filler->has_old_skin;
}

static void add_rigid(Filler *filler, const ObMesh *mesh, int32_t limb) {
    ObMesh part = in_limb(filler, mesh, mesh->node, limb);
    OB_PUSH(filler->job, filler->parts[limb], part);
    /* A limb is hidden as a whole, so what it is to show must be in the skin. */
    if (filler->rig->limbs.at[limb].hidden && !is_marked(mesh, TOMB_ATTR_HIDDEN)) {
        add_to_skin(filler, in_limb(filler, mesh, mesh->node, 0), weights_of(filler, mesh));
    }
}

/* Where only some of the meshes had normals, the others would have none after this. */
static ObMesh joined(ObJob *job, Meshes meshes) {
    for (size_t i = 0; meshes.count > 1 && i < meshes.count; i++) {
        ob_give_corners_normals(job, &meshes.at[i]);
    }
    ObMesh mesh = ob_join_meshes(job, meshes.at, meshes.count);
    bool is_sharp = false;
    for (size_t i = 0; meshes.count > 1 && i < meshes.count; i++) {
        is_sharp |= meshes.at[i].origin == OB_NONE || is_marked(&meshes.at[i], TOMB_ATTR_SHARP);
    }
    if (is_sharp) {
        static int32_t one = 1;
        ob_set_ints(job, &mesh.attributes, TOMB_ATTR_SHARP, (ObInts){&one, 1});
    }
    return mesh;
}

static void survey(Filler *filler, TombSkinning skinning) {
    const ObModel *model = filler->rig->model;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        bool is_old = is_skinned(mesh) && is_marked(mesh, TOMB_ATTR_IS_SKIN);
        bool is_old_limb =
            !is_skinned(mesh) && OB_FIND_ATTRIBUTE(mesh->attributes, TOMB_ATTR_SPHERE);
        filler->has_old_limbs |= is_old_limb;
        filler->has_rigid_faces |= is_old_limb && ob_face_count(mesh) > 0;
        filler->has_old_skin |= is_old;
        filler->has_new_skin |= is_skinned(mesh) && !is_old;
        filler->makes_skin |=
            is_old ? skinning != TOMB_DROPS_SKIN
                   : skinning == TOMB_MAKES_SKIN && is_skinned(mesh) && bends(filler, mesh);
    }
}

void tomb_fill_limbs(ObJob *job, TombRig *rig, ObFloats at_rest, const int32_t *limb_of,
                     TombSkinning skinning) {
    Filler filler = {job, rig, limb_of, .parts = ob_scratch(job, rig->limbs.count, sizeof(Meshes))};
    survey(&filler, skinning);
    const ObMesh *first = rig->model->meshes.at;
    const ObMesh *end = first + rig->model->meshes.count;
    for (const ObMesh *mesh = first; mesh < end; at_rest.at += mesh++->positions.count) {
        if (is_skinned(mesh)) {
            add_skinned(&filler, mesh, at_rest.at, skinning);
        } else if (filler.makes_skin && !is_outdated(&filler, mesh)) {
            rig->limbs.at[limb_of_node(&filler, mesh->node)].hidden |=
                is_marked(mesh, TOMB_ATTR_HIDDEN);
        }
        if (mesh->frames.count > 0) {
            ob_warn_on(job, "vertex-frames-lost", OB_CULPRIT(MESH, mesh->name),
                       "the format has no vertex frames, so \"%s\" keeps its shape at rest",
                       mesh->name);
        }
    }
    for (const ObMesh *mesh = first; mesh < end; mesh++) {
        if (is_marked(mesh, TOMB_ATTR_IS_SPHERE)) {
            take_sphere(&filler, mesh, limb_of_node(&filler, mesh->node));
        } else if (!is_skinned(mesh) && !is_outdated(&filler, mesh)) {
            add_rigid(&filler, mesh, limb_of_node(&filler, mesh->node));
        }
    }
    for (size_t i = 0; i < rig->limbs.count; i++) {
        rig->limbs.at[i].mesh = joined(job, filler.parts[i]);
    }
    if (filler.skins.count > 0) {
        ObMesh skin = joined(job, filler.skins);
        rig->skin = ob_clone(job, &skin, 1, sizeof skin);
    }
}
