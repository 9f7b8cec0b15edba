/* Finds what Quake's engines would get wrong in an MD5. The figures are from their source. */
#include <math.h>

#include "formats/quake/attributes.h"
#include "formats/quake/md5/md5.h"
#include "formats/quake/md5/skins.h"
#include "formats/quake/replacement_checks.h"

typedef struct {
    ObChecker *checker;
    const Md5Source *source;
    const QuakeOriginal *original;
    const Md5Take *main;
    QuakeEngines engines;
    /* It lies where Quake's engines look, or one of them was chosen. */
    bool is_for_quake;
} Checking;

static bool counts(const Checking *work, const char *engine) {
    for (size_t i = 0; work->is_for_quake && i < work->engines.count; i++) {
        if (strcmp(work->engines.at[i]->name, engine) == 0) {
            return true;
        }
    }
    return false;
}

static void check_text(const Checking *work, const Md5Head *head, const char *name) {
    if (head->text.count > 0 && head->text.at != head->file.at) {
        ob_add_finding(work->checker, OB_ERROR, "md5-text", OB_WHOLE_MODEL,
                       "%s starts with a byte-order mark, so the engines refuse it; save it fresh",
                       name);
    }
    if (head->has_commas) {
        ob_add_finding(work->checker, OB_ERROR, "md5-text", OB_WHOLE_MODEL,
                       "%s has decimal commas, which the engines misread; save it fresh", name);
    }
    if (head->text.count > 0 && head->command_words != 2 &&
        (head->command_words > 0 || counts(work, "Q2PRO"))) {
        ob_add_finding(work->checker, OB_WARNING, "md5-text", OB_WHOLE_MODEL,
                       "%s lacks a plain commandline, so engines may refuse it; save it fresh",
                       name);
    }
}

static void check_weights(const Checking *work, size_t index) {
    const Md5Mesh *block = &work->source->mesh.meshes.at[index];
    const char *name = work->checker->model->meshes.at[index].name;
    size_t crowded = 0;
    size_t uneven = 0;
    for (size_t i = 0; i < block->vertices.count; i++) {
        const Md5Vertex *vertex = &block->vertices.at[i];
        double total = 0;
        for (int32_t k = 0; k < vertex->count; k++) {
            total += block->weights.at[vertex->first + k].bias;
        }
        crowded += vertex->count > MD5_MOST_WEIGHTS;
        uneven += fabs(total - 1) > 0.02;
    }
    if (uneven > 0) {
        ob_add_finding(work->checker, OB_WARNING, "weights", (ObPartIndex){OB_OF_MESH, index},
                       "%zu vertices of \"%s\" have weights that don't add up to 1, so the engines "
                       "pull them towards the origin; normalise them, or save it fresh",
                       uneven, name);
    }
    if (crowded > 0 && counts(work, "IRONWAIL")) {
        ob_add_finding(work->checker, OB_WARNING, "many-weights", (ObPartIndex){OB_OF_MESH, index},
                       "%zu vertices of \"%s\" have over four weights, of which Ironwail keeps the "
                       "heaviest; limit them to four",
                       crowded, name);
    }
}

static void check_sizes(const Checking *work) {
    static const char simplify[] = "simplify the mesh, or split it";
    static const QuakeCeiling joints = {
        "joints", "use fewer", {{"IRONWAIL", 256}, {"VKQUAKE", 256}, {"Q2PRO", 256}}};
    static const QuakeCeiling meshes = {"meshes", "join some", {{"Q2PRO", 32}}};
    static const QuakeCeiling vertices = {
        "vertices",
        simplify,
        {{"IRONWAIL", 65536}, {"VKQUAKE", 65536}, {"Q2PRO", MD5_Q2PRO_VERTICES}}};
    static const QuakeCeiling triangles = {"triangles", simplify, {{"Q2PRO", MD5_Q2PRO_VERTICES}}};
    static const QuakeCeiling weights = {"weights", simplify, {{"Q2PRO", MD5_Q2PRO_WEIGHTS}}};
    static const QuakeCeiling words = {
        "names and numbers in its .md5scale", "scale fewer joints", {{"Q2PRO", 4096}}};
    const Md5MeshFile *file = &work->source->mesh;
    ObChecker *checker = work->checker;
    quake_check_ceiling(checker, QUAKE_LOADS_MD5, OB_WHOLE_MODEL, file->head.joints.count, &joints);
    quake_check_ceiling(checker, QUAKE_LOADS_MD5, OB_WHOLE_MODEL, file->meshes.count, &meshes);
    quake_check_ceiling(checker, QUAKE_LOADS_MD5, OB_WHOLE_MODEL,
                        work->main ? work->main->scales.word_count : 0, &words);
    for (size_t i = 0; i < file->meshes.count; i++) {
        const Md5Mesh *block = &file->meshes.at[i];
        ObPartIndex part = {OB_OF_MESH, i};
        quake_check_ceiling(checker, QUAKE_LOADS_MD5, part, block->vertices.count, &vertices);
        quake_check_ceiling(checker, QUAKE_LOADS_MD5, part, block->triangles.count, &triangles);
        quake_check_ceiling(checker, QUAKE_LOADS_MD5, part, block->weights.count, &weights);
    }
}

static bool needs_base_frame(const Md5Animation *animation) {
    for (size_t i = 0; i < animation->head.joints.count; i++) {
        const Md5Joint *joint = &animation->head.joints.at[i];
        for (int32_t bit = 0; bit < MD5_POSE; bit++) {
            if (!(joint->flags >> bit & 1) && fabs(joint->pose[bit]) > 1e-3) {
                return true;
            }
        }
    }
    return false;
}

static bool is_scaled(const Md5Take *take) {
    size_t total = take->animation.frames.count * take->animation.head.joints.count;
    for (size_t i = 0; take->scales.factors && i < total; i++) {
        if (take->scales.factors[i] != 1) {
            return true;
        }
    }
    return false;
}

static void check_main(const Checking *work) {
    ObChecker *checker = work->checker;
    const Md5Take *main = work->main;
    if (!main || work->source->takes.count > 1) {
        ob_add_finding(checker, main ? OB_WARNING : OB_ERROR, "md5-animation", OB_WHOLE_MODEL,
                       "Quake's engines play only %s" MD5_ANIMATION ", which %s; save it with one "
                       "animation file",
                       checker->model->name, main ? "lacks some of its clips" : "is missing");
    }
    if (!main) {
        return;
    }
    bool is_alike =
        md5_same_joints(work->source->mesh.head.joints, main->animation.head.joints, true);
    if ((!is_alike && counts(work, "IRONWAIL")) ||
        (main->has_own_joints && counts(work, "Q2PRO"))) {
        ob_add_finding(checker, work->engines.count == 1 ? OB_ERROR : OB_WARNING, "md5-joints",
                       OB_WHOLE_MODEL,
                       "%s has other joints than its mesh, which only vkQuake takes; save it fresh",
                       main->file_name);
    }
    if (counts(work, "IRONWAIL") && needs_base_frame(&main->animation)) {
        ob_add_finding(checker, OB_WARNING, "md5-base-frame", OB_WHOLE_MODEL,
                       "%s leaves values to its base frame, which Ironwail takes for 0, so the "
                       "model collapses; save it fresh",
                       main->file_name);
    }
    if (!md5_is_in_quake2(work->original) && !(work->engines.count == 1 && counts(work, "Q2PRO")) &&
        is_scaled(main)) {
        ob_add_finding(checker, OB_WARNING, "md5-scale", OB_WHOLE_MODEL,
                       "its clips scale joints, but only Quake II reads an .md5scale; move such a "
                       "part out of sight instead");
    }
}

/* Returns the least number of skins that any shader has, and reports those that have none. */
static int32_t check_skins(const Checking *work) {
    const ObModel *model = work->checker->model;
    const bool *is_shown = md5_shown_materials(work->checker->job, model);
    int32_t least = OB_NONE;
    for (size_t i = 0; i < model->materials.count; i++) {
        if (is_shown[i] &&
            !OB_FIND_ATTRIBUTE(model->materials.at[i].attributes, QUAKE_ATTR_MD5_SHADER)) {
            ob_add_finding(work->checker, OB_WARNING, "md5-skin", (ObPartIndex){OB_OF_MATERIAL, i},
                           "Quake's engines look for progs/%s_00_00.png or .lmp, which was not "
                           "found, so they show no skin; put it there",
                           model->materials.at[i].texture);
        } else if (is_shown[i]) {
            int32_t count = 1;
            for (size_t k = i + 1; k < model->materials.count && !is_shown[k]; k++) {
                count += !ob_get_int(model->materials.at[k].attributes, QUAKE_ATTR_JOINS_GROUP, 0);
            }
            least = least == OB_NONE ? count : OB_MIN(least, count);
        }
    }
    return least;
}

/* The poses are compared clip by clip, so the clips must be cut as the original's are. */
static void check_against_original(const Checking *work, int32_t skins) {
    ObChecker cutting = *work->checker;
    ObDocument *document = ob_clone(cutting.job, cutting.document, 1, sizeof *document);
    OB_UNSHARE(cutting.job, document->models);
    if (work->main) {
        md5_cut_as(cutting.job, work->source, work->main, work->original, document->models.at);
    }
    cutting.document = document;
    cutting.model = document->models.at;
    quake_check_replacement(&cutting, QUAKE_LOADS_MD5, skins);
    work->checker->findings = cutting.findings;
}

void md5_check(ObChecker *checker) {
    const Md5Source *source = checker->document->encoding;
    const QuakeOriginal *original = checker->document->original;
    if (!source || !original) {
        return;
    }
    Checking work = {checker, source, original,
                     .engines = quake_engines_of_replacement(checker, QUAKE_LOADS_MD5)};
    work.is_for_quake = md5_is_in_game(original) || work.engines.count == 1;
    check_text(&work, &source->mesh.head, "the mesh");
    for (size_t i = 0; i < source->takes.count; i++) {
        check_text(&work, &source->takes.at[i].animation.head, source->takes.at[i].file_name);
        work.main = *source->takes.at[i].entry ? work.main : &source->takes.at[i];
    }
    for (size_t i = 0; i < source->mesh.meshes.count; i++) {
        check_weights(&work, i);
    }
    check_sizes(&work);
    if (source->is_lone || !work.is_for_quake) {
        return;
    }
    if (source->mesh.meshes.count == 0) {
        ob_add_finding(checker, OB_ERROR, "empty", OB_WHOLE_MODEL,
                       "it has no meshes, so the engines refuse it; give it one");
    }
    check_main(&work);
    bool has_own_skins =
        !md5_is_in_quake2(original) && !(work.engines.count == 1 && counts(&work, "Q2PRO"));
    int32_t skins = has_own_skins ? check_skins(&work) : OB_NONE;
    if (work.main || !original->model) {
        check_against_original(&work, skins);
    }
}
