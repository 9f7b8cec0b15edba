/* Checks skins: their bones, their weights, and what follows from having one. */
#include "formats/nwn/checks/subject.h"

static void check_bones(const NwnSubject *subject, const ObMesh *mesh) {
    size_t count = mesh->skin.nodes.count;
    if (count > NWN_OLD_MOST_BONES) {
        ob_add_finding(
            subject->checker, count > NWN_MOST_BONES ? OB_ERROR : OB_WARNING, "bones",
            nwn_of_mesh(subject->model, mesh),
            "the skin \"%s\" has %zu bones: the limit is 17 in the original game, and 64 in the "
            "Enhanced Edition, beyond which it is torn; split the mesh",
            mesh->name, count);
    }
}

static void check_weights(const NwnSubject *subject, const ObMesh *mesh) {
    const ObSkin *skin = &mesh->skin;
    /* The reader counted those whose weights it cut down to four. */
    int32_t crowded = ob_get_int(mesh->attributes, NWN_ATTR_CROWDED_VERTICES, 0);
    size_t faulty = (size_t)OB_MAX(crowded, 0);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        float sum = 0;
        for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
            sum += skin->weights.at[i];
        }
        /* A body part's other weights are on its wearer's nodes, which the document lacks. */
        float excess = nwn_is_kind(subject, "BODY_PART") ? sum - 1 : fabsf(sum - 1);
        faulty += skin->starts.at[vertex + 1] - skin->starts.at[vertex] > NWN_MOST_WEIGHTS ||
                  excess > 0.02F;
    }
    if (faulty > 0) {
        ob_add_finding(
            subject->checker, OB_WARNING, "weights", nwn_of_mesh(subject->model, mesh),
            "%zu vertices of \"%s\" have more than four weights, or weights that don't add up "
            "to 1, and will stick out; limit and normalise them",
            faulty, mesh->name);
    }
}

/* The game binds a body part's skin to its wearer, whose joints' names end in _g. A head is bound
 * to its own nodes. */
static void check_part_bones(const NwnSubject *subject, const ObMesh *mesh) {
    const ObModel *model = subject->model;
    for (size_t i = 0; !ob_holds_ignoring_case(model->name, "_head") && i < mesh->skin.nodes.count;
         i++) {
        int32_t bone = mesh->skin.nodes.at[i];
        const char *name = model->nodes.at[bone].name;
        if ((bone == 0 || subject->types[bone] != NWN_DUMMY) &&
            !ob_ends_ignoring_case(name, "_g")) {
            ob_add_finding(subject->checker, OB_WARNING, "part-bones", nwn_of_mesh(model, mesh),
                           "\"%s\" is weighted to \"%s\", which its wearer lacks, so it is torn; "
                           "weight it only to the creature's joints, such as torso_g",
                           mesh->name, name);
            return;
        }
    }
}

static void check_shadow(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool has_skin = false;
    bool has_caster = false;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        bool is_skin = mesh->skin.nodes.count > 0;
        has_skin |= is_skin;
        has_caster |=
            !is_skin && ob_face_count(mesh) > 0 && nwn_setting(subject, mesh->node, "shadow") > 0;
    }
    if (has_skin && !has_caster) {
        ob_add_finding(subject->checker, OB_HINT, "no-shadow", OB_WHOLE_MODEL,
                       "a skin casts no shadow, and no other mesh of this creature does; give its "
                       "bones undrawn meshes that cast one");
    }
}

void nwn_check_skins(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool is_part = nwn_is_kind(subject, "BODY_PART");
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        bool is_skin = mesh->skin.nodes.count > 0;
        if (is_skin) {
            check_bones(subject, mesh);
            check_weights(subject, mesh);
        } else if (nwn_node_type_of(subject, mesh) == NWN_SKIN && !is_part) {
            ob_add_finding(subject->checker, OB_WARNING, "unweighted", nwn_of_mesh(model, mesh),
                           "the skin \"%s\" follows no node of the model, so it collapses; weight "
                           "it, or make it a trimesh",
                           mesh->name);
        }
        if (is_part) {
            check_part_bones(subject, mesh);
        }
        if (nwn_is_kind(subject, "PLACEABLE") && (is_skin || mesh->frames.count > 0)) {
            ob_add_finding(
                subject->checker, OB_WARNING, "static", nwn_of_mesh(model, mesh),
                "\"%s\" is a skin or animmesh, so the game crashes if this placeable is set "
                "static; forbid that in placeables.2da, or use rigid meshes",
                mesh->name);
        }
    }
    if (nwn_is_creature(subject->kind)) {
        check_shadow(subject);
    }
}
