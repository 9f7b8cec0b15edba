/* Checks that a creature's or robe's joints suit the clips that it inherits or passes on. */
#include "anim/sample.h"
#include "base/vectors.h"
#include "formats/nwn/checks/subject.h"

static double turn_of(const ObNode *node) {
    return ob_angle_between(node->rotation, (float[]){0, 0, 0, 1}) * 180 / GLM_PI;
}

static void check_numbers(const NwnSubject *subject) {
    for (size_t i = 0; i < subject->model->nodes.count; i++) {
        const ObNode *node = &subject->model->nodes.at[i];
        const char *supermodel = ob_get_text(node->attributes, NWN_ATTR_DIFFERS_FROM, NULL);
        if (supermodel) {
            ob_add_finding(
                subject->checker, OB_WARNING, "supermodel", nwn_of_node(i),
                "\"%s\" does not match its namesake in %s, so that model's clips may leave it "
                "still; give it the same parents, and compile it with every part "
                "re-encoded",
                node->name, supermodel);
        }
    }
}

/* Returns whether the name is that of one of the game's skeletons, such as a_ba or pmh0. */
static bool is_stock_skeleton(ObJob *job, const char *name) {
    static const char *const starts[] = {"a_ba", "a_fa", "a_da", "a_dfa"};
    bool is_stock = nwn_is_body_part(ob_print(job, "%s_", name)) && !strchr(name, '_');
    for (size_t i = 0; i < OB_COUNT(starts); i++) {
        is_stock |= ob_starts_ignoring_case(name, starts[i]);
    }
    return is_stock;
}

/* Returns whether the node is the far end of an arm's bone that does not run down its own Z. */
static bool is_held_out(const ObNode *node) {
    return nwn_is_one_of(node->name, "lforearm_g rforearm_g lhand_g rhand_g") &&
           -node->translation[2] < 0.7F * glm_vec3_norm((float *)node->translation);
}

/* The game's skeletons rest within 7 degrees of no rotation, and of others we don't know that. An
 * arm may rest raised, as long as its axes are raised with it. */
static void check_rest_rotations(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    size_t first = 0;
    size_t count = 0;
    for (size_t i = 1; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        if (is_held_out(node) && node->parent > 0) {
            first = count++ > 0 ? first : (size_t)node->parent;
        } else if (turn_of(node) > 10 &&
                   nwn_is_one_of(node->name, "rootdummy torso_g neck_g head_g pelvis_g lthigh_g "
                                             "rthigh_g lshin_g rshin_g lfoot_g rfoot_g")) {
            first = count++ > 0 ? first : i;
        }
    }
    if (count > 0) {
        ob_add_finding(subject->checker, OB_WARNING, "rest-rotation", nwn_of_node(first),
                       "joints such as \"%s\" rest with other axes than those of %s, whose clips "
                       "twist them; give them the model's axes, with Z up along each arm",
                       model->nodes.at[first].name, subject->supermodel);
    }
}

static void check_robe(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    int32_t torso = nwn_node_named(model, "torso_g");
    bool *carries = ob_scratch(subject->job, model->nodes.count, sizeof *carries);
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (int32_t node = model->meshes.at[i].node; node != OB_NONE && !carries[node];
             node = model->nodes.at[node].parent) {
            carries[node] = true;
        }
    }
    for (size_t i = 0; torso != OB_NONE && i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        if (node->parent == torso && carries[i] && turn_of(node) > 5) {
            ob_add_finding(subject->checker, OB_WARNING, "robe-rotation", nwn_of_node(i),
                           "\"%s\" is rotated by %.0f degrees on torso_g, which a worn robe "
                           "ignores; put that rotation into its vertices",
                           node->name, turn_of(node));
        }
    }
    if (!*subject->supermodel) {
        ob_add_finding(subject->checker, OB_HINT, "no-supermodel", OB_WHOLE_MODEL,
                       "a robe or cloak without a supermodel does not follow its wearer; name the "
                       "wearer's skeleton, such as pmh0");
    }
}

/* An inherited clip's positions are scaled already, so the hips must idle at their rest height. */
static void check_height(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    const ObClip *idle = nwn_clip_named(model, nwn_is_kind(subject, "FULL") ? "pause1" : "cpause1");
    int32_t hips = nwn_node_named(model, "rootdummy");
    for (size_t i = 0; idle && ob_is_inherited(idle) && i < idle->tracks.count; i++) {
        const ObTrack *track = &idle->tracks.at[i];
        if (track->channel != OB_TRANSLATION || track->target != hips) {
            continue;
        }
        double rest = model->nodes.at[hips].translation[2];
        double played = track->values.at[2];
        if (rest > 0.1 && played > 0.1 && fabs(rest / played - 1) > 0.2) {
            ObDoubles scale = ob_get_floats(model->attributes, NWN_ATTR_ANIMATIONSCALE);
            ob_add_finding(subject->checker, OB_HINT, "animation-scale", OB_WHOLE_MODEL,
                           "rootdummy rests %.2f m high but idles at %.2f m, so the creature "
                           "floats or sinks; set animationscale to %.3g",
                           rest, played, (scale.count > 0 ? scale.at[0] : 1) * rest / played);
        }
    }
}

static bool holds_rest(const ObTrack *track, const ObNode *node) {
    bool holds = true;
    for (size_t key = 0; holds && key < track->times.count; key++) {
        holds = glm_vec3_distance(&track->values.at[key * ob_key_size(track)],
                                  (float *)node->translation) < 1e-4F;
    }
    return holds;
}

/* A node keeps its last position in a clip that does not key it. So where any clip moves a joint,
 * the others have a reason to key it at rest. */
static void check_position_keys(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool *pinned = ob_scratch(subject->job, model->nodes.count, sizeof *pinned);
    bool *moved = ob_scratch(subject->job, model->nodes.count, sizeof *moved);
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
             track++) {
            if (track->channel == OB_TRANSLATION && !moved[track->target]) {
                moved[track->target] = !holds_rest(track, &model->nodes.at[track->target]);
                pinned[track->target] |= !ob_is_inherited(clip);
            }
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (pinned[i] && !moved[i] && model->nodes.at[i].parent > 0) {
            ob_add_finding(subject->checker, OB_HINT, "position-keys", nwn_of_node(i),
                           "joints such as \"%s\" have position keys that never move them, which "
                           "force these limbs' lengths on any model that inherits the clips; "
                           "delete those keys",
                           model->nodes.at[i].name);
            break;
        }
    }
}

void nwn_check_rig(const NwnSubject *subject) {
    check_numbers(subject);
    if (is_stock_skeleton(subject->job, subject->supermodel)) {
        check_rest_rotations(subject);
    }
    if (nwn_is_kind(subject, "ROBE")) {
        check_robe(subject);
    }
    if (nwn_is_creature(subject->kind)) {
        check_height(subject);
    }
    /* Humanoids share their clips, and other creatures seldom do. */
    if ((nwn_is_kind(subject, "FULL") || is_stock_skeleton(subject->job, subject->model->name)) &&
        !subject->lacks_inherited_clips) {
        check_position_keys(subject);
    }
}
