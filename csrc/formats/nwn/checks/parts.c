/* Checks that a model has the nodes, clips and name that the game looks for in one of its kind. */
#include "anim/pose.h"
#include "formats/nwn/checks/subject.h"

typedef struct {
    const char *kind;
    const char *classification; /* It is NULL where any will do. */
    const char *needed;         /* It is of no use without these clips. */
    const char *played;         /* The game plays no others. It is NULL where there are many. */
} Expected;

#define DOOR_CLIPS "closed opened1 opened2 opening1 opening2 closing1 closing2"

static const Expected expectations[] = {
    {"FULL", "Character", "pause1 walk run", NULL},
    {"SIMPLE", "Character", "cpause1 cwalk crun", NULL},
    {"PLACEABLE", NULL, "",
     "default on off on2off off2on open close open2close close2open damage die dead"},
    {"DOOR", "Door", DOOR_CLIPS, DOOR_CLIPS " default damage die dead trans"},
    {"TILE", "Tile", "",
     "default tiledefault animloop01 animloop02 animloop03 day night day2night night2day"},
    {"EFFECT", "Effect", "", "default impact duration cessation conjure01 fade cast01 travel01"},
};

static const Expected *expected_of(const char *kind) {
    static const Expected nothing = {"", NULL, "", NULL};
    for (size_t i = 0; i < OB_COUNT(expectations); i++) {
        if (strcmp(expectations[i].kind, kind) == 0) {
            return &expectations[i];
        }
    }
    return &nothing;
}

static void check_classification(const NwnSubject *subject) {
    const char *wanted = expected_of(subject->made_as)->classification;
    const char *stated = ob_get_text(subject->model->attributes, NWN_ATTR_CLASSIFICATION, "");
    if (wanted && !ob_starts_ignoring_case(stated, wanted)) {
        ob_add_finding(subject->checker, OB_HINT, "classification", OB_WHOLE_MODEL,
                       "the classification is \"%s\", so the game lights and fades the model as "
                       "another kind; set it to %s",
                       stated, wanted);
    }
}

static void check_hooks(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    const char *missing = "";
    for (const NwnHook *hook = nwn_hooks; hook < nwn_hooks + nwn_hook_count; hook++) {
        if (!nwn_is_kind(subject, hook->kind) || hook->is_optional) {
            continue;
        }
        const char *name = nwn_hook_name(subject->job, hook, model->name);
        if (nwn_node_named(model, name) == OB_NONE) {
            missing = nwn_listed(subject->job, missing, name);
        }
    }
    if (*missing) {
        ob_add_finding(subject->checker, OB_HINT, "hooks", OB_WHOLE_MODEL,
                       "the model has no %s, so effects that aim there land on its origin; "
                       "add dummies of those names",
                       missing);
    }
    if (nwn_is_creature(subject->kind) && nwn_node_named(model, "rhand") == OB_NONE) {
        ob_add_finding(
            subject->checker, nwn_is_creature(nwn_kind_of(model)) ? OB_WARNING : OB_HINT, "rhand",
            OB_WHOLE_MODEL,
            "%s has no node rhand, so it holds no weapon and shoots from its root; add one",
            model->name);
    }
}

/* Returns the list with those of the clips that the model lacks. Spaces part their names. */
static const char *with_missing(const NwnSubject *subject, const char *list, const char *names) {
    for (const char *word = names; *word; word += *word == ' ') {
        const char *name = ob_text_from_field(subject->job, word, strcspn(word, " "));
        list = nwn_clip_named(subject->model, name) ? list : nwn_listed(subject->job, list, name);
        word += strlen(name);
    }
    return list;
}

static void check_standard_clips(const NwnSubject *subject) {
    /* A placeable jumps back unless there is a clip of the state that a transition leads to. */
    static const char *const transitions[][2] = {
        {"off2on", "on"}, {"on2off", "off"}, {"close2open", "open"}, {"open2close", "close"}};
    const ObModel *model = subject->model;
    const Expected *expected = expected_of(subject->kind);
    /* A creature's file may be a supermodel, which need not have all ways of moving. */
    const char *idle = nwn_is_kind(subject, "FULL") ? "pause1" : "cpause1";
    bool may_be_partial = nwn_is_creature(subject->kind) && !*subject->made_as;
    const char *missing = with_missing(subject, "", may_be_partial ? idle : expected->needed);
    for (size_t i = 0; nwn_is_kind(subject, "PLACEABLE") && i < OB_COUNT(transitions); i++) {
        if (nwn_clip_named(model, transitions[i][0])) {
            missing = with_missing(subject, missing, transitions[i][1]);
        }
    }
    missing = subject->lacks_inherited_clips ? "" : missing;
    if (*missing && nwn_is_kind(subject, "DOOR")) {
        ob_add_finding(
            subject->checker, OB_HINT, "door-clips", OB_WHOLE_MODEL,
            "the door has no %s, so it does not show whether it is open; add those clips", missing);
    } else if (*missing) {
        ob_add_finding(subject->checker, OB_HINT, "clips", OB_WHOLE_MODEL,
                       "the game asks for %s, and the model stands still for want of them; add "
                       "those clips, or name a supermodel that has them",
                       missing);
    }
    /* Only the artist's word makes it sure enough what the model is for. */
    bool is_known = expected->played && nwn_is_kind(subject, subject->made_as);
    for (size_t i = 0; is_known && i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        if (!ob_is_inherited(clip) && !nwn_is_one_of(clip->name, expected->played)) {
            ob_add_finding(subject->checker, OB_HINT, "clip-name", (ObPartIndex){OB_OF_CLIP, i},
                           "the game asks this kind of model for no clip \"%s\"; name it one of "
                           "these: %s",
                           clip->name, expected->played);
        }
    }
}

/* The game moves a tile's meshes only below the dummy named like the model with an a. */
static void check_tile_dummy(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    const char *name = ob_print(subject->job, "%sa", model->name);
    int32_t dummy = nwn_node_named(model, name);
    bool *moves = ob_scratch(subject->job, model->nodes.count, sizeof *moves);
    bool *below = ob_scratch(subject->job, model->nodes.count, sizeof *below);
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
             track++) {
            int32_t node = ob_node_moved_by(model, track);
            if (node != OB_NONE && track->times.count > 1) {
                moves[node] = true;
            }
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        int32_t parent = model->nodes.at[i].parent;
        below[i] = (int32_t)i == dummy || (parent != OB_NONE && below[parent]);
        moves[i] = moves[i] || (parent != OB_NONE && moves[parent]);
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (mesh->node != OB_NONE && moves[mesh->node] && !below[mesh->node]) {
            ob_add_finding(
                subject->checker, OB_WARNING, "tile-dummy", (ObPartIndex){OB_OF_MESH, i},
                "\"%s\" is animated, but stays still in a tile; parent it to a dummy named %s",
                mesh->name, name);
        }
    }
}

static void check_tile_lights(const NwnSubject *subject) {
    const char *name = subject->model->name;
    bool is_lit = false;
    for (int number = 1; number <= 2; number++) {
        int32_t node =
            nwn_node_named(subject->model, ob_print(subject->job, "%sml%d", name, number));
        is_lit |= node != OB_NONE && subject->types[node] == NWN_LIGHT;
    }
    if (!is_lit) {
        ob_add_finding(subject->checker, OB_HINT, "tile-lights", OB_WHOLE_MODEL,
                       "there is no light %sml1 or %sml2, so an area's main lights don't shine "
                       "here; add them",
                       name, name);
    }
}

/* The game puts a body part's origin on its joint, and an item's in the hand. */
static void check_origin(const NwnSubject *subject) {
    ObPose pose = ob_pose(subject->job, subject->model, NULL, 0);
    double squared = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap = fmaxf(fmaxf(pose.low[axis], -pose.high[axis]), 0);
        squared += gap * gap;
    }
    if (squared > 0.5 * 0.5) {
        ob_add_finding(subject->checker, OB_HINT, "origin", OB_WHOLE_MODEL,
                       "the model lies %.1f m from its origin, so it floats that far from the "
                       "joint that carries it; model it around the origin",
                       sqrt(squared));
    }
}

static bool follows_wearer(const ObModel *model) {
    bool follows = model->meshes.count == 0;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        follows = follows || mesh->skin.nodes.count > 0 ||
                  ob_is_within(model, mesh->node, nwn_node_named(model, "rootdummy"));
    }
    return follows;
}

void nwn_check_parts(const NwnSubject *subject) {
    const char *name = subject->model->name;
    check_classification(subject);
    check_hooks(subject);
    check_standard_clips(subject);
    if (nwn_is_kind(subject, "TILE")) {
        check_tile_dummy(subject);
        check_tile_lights(subject);
    }
    /* A weapon's blade and tip, which are named like wswls_t_011, lie away from the grip. */
    if (nwn_is_kind(subject, "BODY_PART") ||
        (nwn_is_kind(subject, "ITEM") && !ob_holds_ignoring_case(name, "_t_") &&
         !ob_holds_ignoring_case(name, "_m_") && !ob_holds_ignoring_case(name, "_b_"))) {
        check_origin(subject);
    }
    if (nwn_is_kind(subject, "ROBE") && !follows_wearer(subject->model)) {
        ob_add_finding(
            subject->checker, OB_HINT, "stiff-robe", OB_WHOLE_MODEL,
            "no mesh of the robe follows a joint, so it stays stiff as its wearer moves; "
            "parent it to the armature with automatic weights");
    }
    if (nwn_is_one_of(subject->kind, "BODY_PART ROBE") && !nwn_is_body_part(name)) {
        ob_add_finding(subject->checker, OB_HINT, "part-name", OB_WHOLE_MODEL,
                       "the game finds what a creature wears by its name, and never \"%s\"; name "
                       "it like %s",
                       name, nwn_is_kind(subject, "ROBE") ? "pmh0_robe003" : "pmh0_chest001");
    }
}
