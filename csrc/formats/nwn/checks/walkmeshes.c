/* Checks that a model has the walkmeshes of its kind, with the nodes that the server looks for. */
#include "formats/nwn/checks/floor.h"

static const char *const door_states[] = {"closed", "open1", "open2"};

static const ObModel *companion_with(const ObDocument *document, const char *extension) {
    for (size_t i = 0; i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        if (model->is_companion && ob_ends_ignoring_case(model->name, extension)) {
            return model;
        }
    }
    return NULL;
}

/* Returns the first mesh with faces on a node of that type, or NULL, and finds any further one. */
static const ObMesh *only_mesh(const NwnSubject *subject, NwnType type) {
    const ObModel *model = subject->model;
    const ObMesh *first = NULL;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        if (nwn_node_type_of(subject, mesh) != type || ob_face_count(mesh) == 0) {
            continue;
        }
        if (first) {
            ob_add_finding(subject->checker, OB_WARNING, "walkmesh-count", nwn_of_mesh(model, mesh),
                           "\"%s\" is a second walkmesh, and the game takes only one; join it to "
                           "\"%s\"",
                           mesh->name, first->name);
        }
        first = first ? first : mesh;
    }
    return first;
}

/* Some exporters also write the dummy that the others name as their parent. */
static bool is_holder(const ObNode *node) {
    return ob_ends_ignoring_case(node->name, "_pwk") || ob_ends_ignoring_case(node->name, "_dwk");
}

static void check_pwk(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool has_points = false;
    only_mesh(subject, NWN_TRIMESH);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const char *name = model->nodes.at[i].name;
        if (subject->types[i] != NWN_DUMMY || is_holder(&model->nodes.at[i])) {
            continue;
        }
        has_points = true;
        if (!ob_ends_ignoring_case(name, "pwk_use01") &&
            !ob_ends_ignoring_case(name, "pwk_use02")) {
            ob_add_finding(subject->checker, OB_WARNING, "walkmesh-name", nwn_of_node(i),
                           "the game takes \"%s\" for no use point; name it with four letters, "
                           "and then pwk_use01 or pwk_use02",
                           name);
        }
    }
    if (!has_points) {
        ob_add_finding(subject->checker, OB_HINT, "use-points", OB_WHOLE_MODEL,
                       "the .pwk has no use point, so creatures walk to the middle to use the "
                       "placeable; add a dummy named like box_pwk_use01");
    }
}

/* Returns the state that a node is for, or OB_NONE. Its name has two letters, then the infix. */
static int32_t state_of(const char *name, const char *infix) {
    bool has_infix = strlen(name) > 2 && strncmp(name + 2, infix, strlen(infix)) == 0;
    for (int32_t i = 0; has_infix && i < (int32_t)OB_COUNT(door_states); i++) {
        if (strncmp(name + 2 + strlen(infix), door_states[i], strlen(door_states[i])) == 0) {
            return i;
        }
    }
    return OB_NONE;
}

static void check_dwk(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool blocks = false;
    bool has_points = false;
    bool are_named = true;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const char *name = model->nodes.at[i].name;
        bool is_mesh = nwn_is_mesh(subject->types[i]);
        int32_t state = state_of(name, is_mesh ? "_DWK_wg_" : "_DWK_dp_");
        bool is_numbered = ob_ends_ignoring_case(name, "_01") || ob_ends_ignoring_case(name, "_02");
        blocks |= is_mesh && state == 0;
        has_points |= !is_mesh && state != OB_NONE;
        if ((state == OB_NONE || !(is_mesh || is_numbered)) &&
            (is_mesh || !is_holder(&model->nodes.at[i]))) {
            are_named = false;
            ob_add_finding(subject->checker, OB_WARNING, "walkmesh-name", nwn_of_node(i),
                           "the game takes \"%s\" for no part of a .dwk; name it like %s, with "
                           "closed, open1 or open2",
                           name, is_mesh ? "01_DWK_wg_closed" : "01_DWK_dp_closed_01");
        }
    }
    if (are_named && !blocks) {
        ob_add_finding(subject->checker, OB_HINT, "no-walkmesh", OB_WHOLE_MODEL,
                       "the .dwk has no mesh for the closed door, so creatures walk through it; "
                       "add one named like 01_DWK_wg_closed");
    }
    if (are_named && !has_points) {
        ob_add_finding(subject->checker, OB_HINT, "use-points", OB_WHOLE_MODEL,
                       "the .dwk has no use point, so creatures don't know where to stand to open "
                       "the door; add dummies named like 01_DWK_dp_closed_01");
    }
}

/* `same_as` is the floor of the model's own aabb node, whose faults are listed already, or NULL. */
static void check_wok(const NwnSubject *subject, const NwnFloor *same_as) {
    const ObMesh *mesh = only_mesh(subject, NWN_AABB);
    NwnFloor floor = mesh ? nwn_floor_faces(subject->job, subject->model, mesh) : (NwnFloor){0};
    bool differs = same_as && !nwn_same_floor(floor, *same_as);
    if (differs) {
        ob_add_finding(subject->checker, OB_WARNING, "wok-differs", OB_WHOLE_MODEL,
                       "the .wok differs from the aabb node, so creatures walk on another floor "
                       "than players click on; make it again from that node");
    }
    if (mesh && (differs || !same_as)) {
        nwn_check_floor(subject->checker, mesh, floor);
    }
    NwnBlocks nodes =
        subject->file ? nwn_blocks(subject->job, subject->file->model, NWN_NODE) : (NwnBlocks){0};
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.at[i]->type == NWN_AABB && !nwn_get(nodes.at[i], NWN_POSITION)->keyword) {
            ob_add_finding(subject->checker, OB_WARNING, "wok-position",
                           nwn_of_node((size_t)nodes.at[i]->node),
                           "\"%s\" has no position line in the .wok, so the server puts it 5 m off "
                           "in X and Y; re-encode the model",
                           nodes.at[i]->name);
        }
    }
}

static void check_lacking(const NwnSubject *subject, bool has_floor) {
    const ObDocument *document = subject->checker->document;
    const char *extension = nwn_is_kind(subject, "DOOR")        ? ".dwk"
                            : nwn_is_kind(subject, "PLACEABLE") ? ".pwk"
                                                                : NULL;
    if (extension && !companion_with(document, extension)) {
        ob_add_finding(subject->checker, OB_HINT, "no-walkmesh", OB_WHOLE_MODEL,
                       "there is no %s beside the model, so creatures walk through it; make a "
                       "walkmesh",
                       extension);
    }
    if (nwn_is_kind(subject, "TILE") && !has_floor) {
        ob_add_finding(subject->checker, OB_HINT, "no-walkmesh", OB_WHOLE_MODEL,
                       "the tile has no aabb node with faces, so nobody can walk on it; make a "
                       "walkmesh");
    } else if (nwn_is_kind(subject, "TILE") && !companion_with(document, ".wok")) {
        ob_add_finding(subject->checker, OB_HINT, "no-wok", OB_WHOLE_MODEL,
                       "there is no .wok beside the tile, and the server walks on that alone; "
                       "ship one with it");
    }
}

void nwn_check_walkmeshes(const NwnSubject *subject) {
    ObChecker *checker = subject->checker;
    const ObDocument *document = checker->document;
    const ObMesh *mesh = only_mesh(subject, NWN_AABB);
    NwnFloor floor = mesh ? nwn_floor_faces(subject->job, subject->model, mesh) : (NwnFloor){0};
    if (mesh && nwn_is_kind(subject, "TILE")) {
        nwn_check_floor(checker, mesh, floor);
    }
    check_lacking(subject, mesh);
    /* A finding is about the checker's model, which is each walkmesh in turn. */
    for (size_t i = 0; i < document->models.count; i++) {
        checker->model = &document->models.at[i];
        if (!checker->model->is_companion) {
            continue;
        }
        NwnSubject walkmesh = nwn_subject(checker, checker->model);
        if (ob_ends_ignoring_case(walkmesh.model->name, ".wok")) {
            check_wok(&walkmesh, mesh ? &floor : NULL);
        } else if (ob_ends_ignoring_case(walkmesh.model->name, ".pwk")) {
            check_pwk(&walkmesh);
        } else {
            check_dwk(&walkmesh);
        }
    }
    checker->model = subject->model;
}

/* Its file's extension is gone, but its nodes' parent tells as much. */
void nwn_check_lone_walkmesh(const NwnSubject *subject) {
    const char *parent =
        ob_get_text(subject->model->nodes.at[0].attributes, NWN_ATTR_OUTER_PARENT, "");
    nwn_check_names(subject);
    if (ob_ends_ignoring_case(parent, "_pwk")) {
        check_pwk(subject);
    } else if (ob_ends_ignoring_case(parent, "_dwk")) {
        check_dwk(subject);
    } else {
        check_wok(subject, NULL);
    }
}
