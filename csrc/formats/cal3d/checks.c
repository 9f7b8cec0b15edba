#include "formats/cal3d/checks.h"

#include <math.h>

#include "formats/cal3d/attributes.h"

enum { MOST_HARDWARE_WEIGHTS = 4, MOST_SHORT_INDICES = 65536, MOST_MORPHS = 100 };

static void check_weights(ObChecker *checker, const ObMesh *mesh, ObPartIndex culprit) {
    size_t loose = 0;
    size_t uneven = 0;
    size_t crowded = 0;
    for (size_t vertex = 0; mesh->skin.nodes.count > 0 && vertex < ob_vertex_count(mesh);
         vertex++) {
        const int32_t *run = &mesh->skin.starts.at[vertex];
        float sum = 0;
        for (int32_t i = run[0]; i < run[1]; i++) {
            sum += mesh->skin.weights.at[i];
        }
        loose += run[0] == run[1];
        uneven += run[0] < run[1] && fabsf(sum - 1) > 0.02F;
        crowded += run[1] - run[0] > MOST_HARDWARE_WEIGHTS;
    }
    if (mesh->skin.nodes.count == 0 && mesh->node == OB_NONE && checker->model->clips.count > 0) {
        loose = ob_vertex_count(mesh);
    }
    if (loose > 0) {
        ob_add_finding(checker, OB_WARNING, "unweighted", culprit,
                       "%zu vertices of \"%s\" follow no bone, and stay behind; give them weights",
                       loose, mesh->name);
    }
    if (uneven > 0) {
        ob_add_finding(
            checker, OB_WARNING, "weight-sum", culprit,
            "the weights of %zu vertices of \"%s\" don't add up to 1, so the game pulls them "
            "out of place; normalise them",
            uneven, mesh->name);
    }
    if (crowded > 0) {
        ob_add_finding(
            checker, OB_WARNING, "many-weights", culprit,
            "%zu vertices of \"%s\" have over four weights, which hardware skinning drops; "
            "limit them on export",
            crowded, mesh->name);
    }
}

void cal_check(ObChecker *checker) {
    const ObModel *model = checker->model;
    bool is_character = OB_FIND_ATTRIBUTE(model->attributes, CAL_ATTR_CONFIG);
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        ObPartIndex culprit = {OB_OF_MESH, i};
        check_weights(checker, mesh, culprit);
        if (ob_vertex_count(mesh) > MOST_SHORT_INDICES) {
            ob_add_finding(
                checker, OB_WARNING, "many-vertices", culprit,
                "\"%s\" has over 65,536 vertices, too many for builds with 16-bit indices; "
                "split it",
                mesh->name);
        }
        if (mesh->frames.count > MOST_MORPHS) {
            ob_add_finding(checker, OB_WARNING, "many-morphs", culprit,
                           "\"%s\" has %zu morphs, but libraries after 1200 and IMVU's play only "
                           "the first 100; leave out some clips",
                           mesh->name, mesh->frames.count);
        }
        if (is_character && model->materials.count > 0 && ob_face_count(mesh) > 0 &&
            ob_get_int(model->materials.at[ob_material_of(mesh, 0)].attributes, CAL_ATTR_THREAD,
                       -1) >= 0) {
            ob_add_finding(
                checker, OB_WARNING, "no-material", culprit,
                "the .cfg does not list the material of \"%s\", so it is drawn blank; give it one",
                mesh->name);
        }
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        if (clip->seconds <= 0) {
            ob_add_finding(checker, OB_ERROR, "no-duration", (ObPartIndex){OB_OF_CLIP, i},
                           "\"%s\" takes no time, so the library refuses it; lengthen it",
                           clip->name);
        }
    }
}
