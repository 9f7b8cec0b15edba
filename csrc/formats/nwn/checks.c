/* Checks what the game would make of a model. */
#include "formats/nwn/checks.h"

#include "anim/sample.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"
#include "formats/nwn/kinds.h"

enum { OLD_MOST_BONES = 17 };

static void check_name(ObChecker *checker, ObPartIndex culprit, const char *kind,
                       const char *name) {
    if (strlen(name) > NWN_LONGEST_NAME) {
        ob_add_finding(
            checker, OB_ERROR, "name-length", culprit,
            "the %s name \"%s\" has more than 31 bytes, which can crash the game; shorten it", kind,
            name);
    }
}

static void check_names(ObChecker *checker) {
    const ObModel *model = checker->model;
    if (strlen(model->name) > NWN_LONGEST_FILE_NAME) {
        ob_add_finding(
            checker, OB_ERROR, "name-length", OB_WHOLE_MODEL,
            "the game finds no file whose name has more than 16 letters, as \"%s\" has; rename it",
            model->name);
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        const char *supermodel = ob_get_text(node->attributes, NWN_ATTR_DIFFERS_FROM, NULL);
        check_name(checker, (ObPartIndex){OB_OF_NODE, i}, "node", node->name);
        if (supermodel) {
            ob_add_finding(
                checker, OB_WARNING, "supermodel", (ObPartIndex){OB_OF_NODE, i},
                "\"%s\" does not match its namesake in %s, so that model's clips may leave it "
                "still; give it the same parents, and compile it with every part "
                "re-encoded",
                node->name, supermodel);
        }
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        if (strlen(model->materials.at[i].texture) > NWN_LONGEST_FILE_NAME) {
            ob_add_finding(
                checker, OB_WARNING, "name-length", (ObPartIndex){OB_OF_MATERIAL, i},
                "the texture \"%s\" has a name of more than 16 letters, so its faces are "
                "blank; rename it",
                model->materials.at[i].texture);
        }
    }
}

static void check_skin(ObChecker *checker, size_t index) {
    const ObMesh *mesh = &checker->model->meshes.at[index];
    const ObSkin *skin = &mesh->skin;
    ObPartIndex culprit = {OB_OF_MESH, index};
    /* The reader counted those whose weights it cut down to four. */
    int32_t crowded = ob_get_int(mesh->attributes, NWN_ATTR_CROWDED_VERTICES, 0);
    size_t faulty = (size_t)OB_MAX(crowded, 0);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        float sum = 0;
        for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
            sum += skin->weights.at[i];
        }
        faulty += skin->starts.at[vertex + 1] - skin->starts.at[vertex] > NWN_MOST_WEIGHTS ||
                  fabsf(sum - 1) > 0.02F;
    }
    if (skin->nodes.count > OLD_MOST_BONES) {
        ob_add_finding(
            checker, skin->nodes.count > NWN_MOST_BONES ? OB_ERROR : OB_WARNING, "bones", culprit,
            "the skin \"%s\" has %zu bones: the limit is 17 in the original game, and 64 in the "
            "Enhanced Edition, beyond which it is torn; split the mesh",
            mesh->name, skin->nodes.count);
    }
    if (faulty > 0) {
        ob_add_finding(
            checker, OB_WARNING, "weights", culprit,
            "%zu vertices of \"%s\" have more than four weights, or weights that don't add up "
            "to 1, and will stick out; limit and normalise them",
            faulty, mesh->name);
    }
}

static void check_meshes(ObChecker *checker, const char *kind) {
    const ObModel *model = checker->model;
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (mesh->skin.nodes.count > 0) {
            check_skin(checker, i);
        }
        if (strcmp(kind, "PLACEABLE") == 0 &&
            (mesh->skin.nodes.count > 0 || mesh->frames.count > 0)) {
            ob_add_finding(
                checker, OB_WARNING, "static", (ObPartIndex){OB_OF_MESH, i},
                "\"%s\" is a skin or animmesh, so the game crashes if this placeable is set "
                "static; forbid that in placeables.2da, or use rigid meshes",
                mesh->name);
        }
    }
}

static bool ends_differ(const ObClip *clip, const ObTrack *track) {
    vec4 ends[2] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        ob_sample_track(track, (ObDoubles){&(double){i == 0 ? 0 : clip->seconds}, 1}, ends[i]);
    }
    /* The limit is two degrees, or a centimetre. */
    return track->channel == OB_ROTATION ? ob_angle_between(ends[0], ends[1]) > 0.035
                                         : glm_vec4_distance(ends[0], ends[1]) > 0.01F;
}

static void check_tracks(ObChecker *checker, const ObClip *clip, ObPartIndex culprit) {
    const ObTrack *late = NULL;
    const ObTrack *open = NULL;
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        late =
            track->times.at[track->times.count - 1] > fmax(clip->seconds, 0) + 1e-3 ? track : late;
        open = clip->loop && track->channel <= OB_SCALE && ends_differ(clip, track) ? track : open;
    }
    if (late) {
        ob_add_finding(
            checker, OB_WARNING, "keys-past-end", culprit,
            "clip \"%s\" lasts %g s but has a key at %g s, which never plays; lengthen the "
            "clip or move the key",
            clip->name, clip->seconds, late->times.at[late->times.count - 1]);
    }
    if (open) {
        ob_add_finding(
            checker, OB_WARNING, "open-loop", culprit,
            "the loop \"%s\" ends with \"%s\" elsewhere than it starts, so it jerks each time "
            "round; use Close Loop",
            clip->name, checker->model->nodes.at[open->target].name);
    }
}

static void check_clip(ObChecker *checker, size_t index) {
    const ObClip *clip = &checker->model->clips.at[index];
    ObPartIndex culprit = {OB_OF_CLIP, index};
    ObDoubles transtime = ob_get_floats(clip->attributes, NWN_ATTR_TRANSTIME);
    const char *root = ob_get_text(clip->attributes, NWN_ATTR_ANIMROOT, "");
    check_name(checker, culprit, "clip", clip->name);
    for (size_t i = 0; i < clip->events.count; i++) {
        check_name(checker, culprit, "event", clip->events.at[i].name);
    }
    /* A held pose has nothing to lose. */
    if (transtime.count > 0 && clip->seconds > 0.05 && transtime.at[0] >= clip->seconds - 1e-6) {
        ob_add_finding(
            checker, OB_WARNING, "transtime", culprit,
            "clip \"%s\" lasts %g s but blends in for %g s, so it never shows in full; lower "
            "its transtime",
            clip->name, clip->seconds, transtime.at[0]);
    }
    if (*root && nwn_node_named(checker->model, root) == OB_NONE) {
        ob_add_finding(
            checker, OB_WARNING, "animroot", culprit,
            "the animroot \"%s\" of clip \"%s\" is no node, so the clip may not play; name the "
            "root",
            root, clip->name);
    }
    check_tracks(checker, clip, culprit);
}

/* The game moves a tile's meshes only below the dummy named like the model with an a. */
static void check_tile(ObChecker *checker) {
    const ObModel *model = checker->model;
    const char *name = ob_print(checker->job, "%sa", model->name);
    int32_t dummy = nwn_node_named(model, name);
    bool *moves = ob_scratch(checker->job, model->nodes.count, sizeof *moves);
    bool *below = ob_scratch(checker->job, model->nodes.count, sizeof *below);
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
                checker, OB_WARNING, "tile-dummy", (ObPartIndex){OB_OF_MESH, i},
                "\"%s\" is animated, but stays still in a tile; parent it to a dummy named %s",
                mesh->name, name);
        }
    }
}

void nwn_check(ObChecker *checker) {
    const ObModel *model = checker->model;
    const char *kind = nwn_kind_of(model);
    check_names(checker);
    check_meshes(checker, kind);
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!ob_is_inherited(&model->clips.at[i])) {
            check_clip(checker, i);
        }
    }
    if (strcmp(kind, "TILE") == 0) {
        check_tile(checker);
    }
    if ((strcmp(kind, "FULL") == 0 || strcmp(kind, "SIMPLE") == 0) &&
        !nwn_is_body_part(model->name) && nwn_node_named(model, "rhand") == OB_NONE) {
        ob_add_finding(
            checker, OB_WARNING, "rhand", OB_WHOLE_MODEL,
            "%s has no node rhand, so it holds no weapon and shoots from its root; add one",
            model->name);
    }
}
