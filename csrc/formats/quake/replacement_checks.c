#include "formats/quake/replacement_checks.h"

#include "anim/pose.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"

/* A new model may differ this much from the old in its size, and by these shares of the size in its
 * place and in each pose. */
static const float most_size_ratio = 2;
static const float most_shift = 0.5F;
static const float most_pose_gap = 0.25F;

static bool is_aimed(const ObChecker *checker, QuakeEngines engines) {
    return engines.count == 1 &&
           ob_same_name(engines.at[0]->name, ob_get_text(checker->options, QUAKE_OPT_ENGINE, ""));
}

QuakeEngines quake_engines_of_replacement(const ObChecker *checker, QuakeTrait loads) {
    const QuakeOriginal *original = checker->document->original;
    QuakeEngines all = quake_engines(checker->job, loads, checker->options);
    if (is_aimed(checker, all) || !original) {
        return all;
    }
    bool is_quakes = ob_starts_ignoring_case(original->folder, "progs/");
    if (!original->file_name && !is_quakes) {
        return all;
    }
    QuakeEngines own = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (all.at[i]->traits & (original->is_md2 ? QUAKE_REPLACES_MD2 : QUAKE_REPLACES_MDL)) {
            OB_PUSH(checker->job, own, all.at[i]);
        }
    }
    return own;
}

void quake_check_ceiling(ObChecker *checker, QuakeTrait loads, ObPartIndex culprit, size_t count,
                         const QuakeCeiling *ceiling) {
    QuakeEngines engines = quake_engines_of_replacement(checker, loads);
    const char *names = "";
    size_t passed = 0;
    for (size_t i = 0; i < engines.count; i++) {
        for (size_t k = 0; k < OB_COUNT(ceiling->of) && ceiling->of[k].engine; k++) {
            if (strcmp(ceiling->of[k].engine, engines.at[i]->name) == 0 &&
                count > (size_t)ceiling->of[k].most) {
                names = ob_print(checker->job, "%s%s%s (%d)", names, ++passed > 1 ? ", " : "",
                                 engines.at[i]->title, ceiling->of[k].most);
            }
        }
    }
    if (passed > 0) {
        bool is_error = passed == engines.count;
        ob_add_finding(checker, is_error ? OB_ERROR : OB_WARNING, "engine-limit", culprit,
                       "%lld %s are too many for %s, which may refuse it or crash; %s%s",
                       (long long)count, ceiling->what, names, ceiling->remedy,
                       is_error ? "" : ", or choose your engine, whose limits then count");
    }
}

static void check_presence(ObChecker *checker, QuakeTrait loads, const QuakeOriginal *original) {
    if (original->damage) {
        ob_add_finding(checker, OB_WARNING, "original-damaged", OB_WHOLE_MODEL,
                       "the engines read %s before its replacement, but can't: %s",
                       original->file_name, original->damage);
        return;
    }
    QuakeEngines engines = quake_engines_of_replacement(checker, loads);
    bool is_for_md2 = ob_ends_ignoring_case(original->folder, "/md5/");
    bool is_in_place = is_for_md2 || ob_starts_ignoring_case(original->folder, "progs/");
    const char *titles = "";
    for (size_t i = 0; i < engines.count; i++) {
        uint32_t traits = engines.at[i]->traits;
        bool needs_it = traits & QUAKE_REPLACES_MD2
                            ? loads == QUAKE_LOADS_MD5 && (is_for_md2 || engines.count == 1)
                            : traits & QUAKE_NEEDS_ORIGINAL && !is_for_md2;
        if (needs_it && (is_in_place || is_aimed(checker, engines))) {
            titles =
                ob_print(checker->job, "%s%s%s", titles, *titles ? ", " : "", engines.at[i]->title);
            is_for_md2 = traits & QUAKE_REPLACES_MD2;
        }
    }
    if (*titles) {
        ob_add_finding(
            checker, OB_WARNING, "original-missing", OB_WHOLE_MODEL,
            "in %s it shows only in the place of %s.%s, which was not found; put that %s, "
            "or save into a mod beside the game's own folder",
            titles, original->stem, is_for_md2 ? "md2" : "mdl",
            is_for_md2 ? "in the folder above" : "beside it");
    }
}

typedef struct {
    vec3 centre, sides;
} Box;

static Box box_at(ObJob *job, const ObModel *model, const ObClip *clip, size_t frame) {
    ObJobMark mark = ob_mark(job);
    ObPose pose =
        ob_pose(job, model, clip, (double)frame / (clip->rate > 0 ? clip->rate : QUAKE_FPS));
    Box box;
    glm_vec3_center(pose.low, pose.high, box.centre);
    glm_vec3_sub(pose.high, pose.low, box.sides);
    ob_rewind(job, mark);
    return box;
}

/* Returns how much more one box has moved and grown since the first frame than the other. */
static float gap_in_change(const Box *own, const Box *old) {
    float gap = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        float moved =
            own[1].centre[axis] - own[0].centre[axis] - (old[1].centre[axis] - old[0].centre[axis]);
        float grown =
            own[1].sides[axis] - own[0].sides[axis] - (old[1].sides[axis] - old[0].sides[axis]);
        gap = fmaxf(gap, fabsf(moved) + fabsf(grown) / 2);
    }
    return gap;
}

/* Keeps two digits. */
static double rounded(double factor) {
    double step = pow(10, floor(log10(fmax(factor, 1e-9))) - 1);
    return step * round(factor / step);
}

/* The meshes may be quite unlike, so only the boxes around them are compared. */
static void check_poses(ObChecker *checker, const QuakeOriginal *original) {
    ObJob *job = checker->job;
    const ObModel *model = checker->model;
    size_t clip_count = OB_MIN(model->clips.count, original->spans.count);
    if (clip_count == 0 || ob_face_count(original->model->meshes.at) < 2) {
        return;
    }
    Box own[2] = {box_at(job, model, model->clips.at, 0)};
    Box old[2] = {box_at(job, original->model, original->spans.at[0].clip, 0)};
    float size = glm_vec3_norm(old[0].sides);
    float own_size = glm_vec3_norm(own[0].sides);
    float shift = glm_vec3_distance(own[0].centre, old[0].centre);
    bool is_off_scale = own_size > most_size_ratio * size || size > most_size_ratio * own_size;
    if (is_off_scale || shift > most_shift * size) {
        ob_add_finding(
            checker, OB_WARNING, "original-size", OB_WHOLE_MODEL,
            "it is %.0f units across and %s is %.0f, and their middles are %.0f apart, "
            "but the game keeps the same box to hit; %s",
            (double)own_size, original->file_name, (double)size, (double)shift,
            is_off_scale && own_size > 0
                ? ob_print(job, "scale it by %g, as convert --scale does", rounded(size / own_size))
                : "move it to match");
        return;
    }
    size_t unlike = 0;
    size_t first_clip = 0;
    size_t first_frame = 0;
    for (size_t i = 0; i < clip_count; i++) {
        QuakeSpan span = original->spans.at[i];
        for (size_t k = 0; k < span.count && span.first + k < original->own_frame_count; k++) {
            own[1] = box_at(job, model, &model->clips.at[i], k);
            old[1] = box_at(job, original->model, span.clip, k);
            if (gap_in_change(own, old) >
                most_pose_gap * fmaxf(size, glm_vec3_norm(old[1].sides))) {
                if (unlike++ == 0) {
                    first_clip = i;
                    first_frame = span.first + k;
                }
                break;
            }
        }
    }
    if (unlike > 0) {
        ob_add_finding(
            checker, OB_WARNING, "original-pose", (ObPartIndex){OB_OF_CLIP, first_clip},
            "in %zu of %zu clips its poses are far from those of %s, first in frame %zu "
            "(\"%s\"); that is fine for a new motion, but else its frames are out of order",
            unlike, clip_count, original->file_name, first_frame,
            original->spans.at[first_clip].name);
    }
}

/* Q2PRO loads neither kind under the MD2's stem in the MD2's own folder. */
static void check_place(ObChecker *checker, QuakeTrait loads, const QuakeOriginal *original) {
    const char *folder = original->folder;
    bool is_for_md2 = original->file_name ? original->is_md2 : ob_same_name(original->stem, "tris");
    if (!is_for_md2 || !*folder || ob_starts_ignoring_case(folder, "progs/") ||
        original->has_own_name) {
        return;
    }
    if (loads == QUAKE_LOADS_MD3) {
        ob_add_finding(checker, OB_WARNING, "replacement-place", OB_WHOLE_MODEL,
                       "Q2PRO does not look for it under this name; save it as %s.md2, with the "
                       "format md3",
                       original->stem);
    } else if (!ob_ends_ignoring_case(folder, "/md5/")) {
        ob_add_finding(checker, OB_WARNING, "replacement-place", OB_WHOLE_MODEL,
                       "Q2PRO does not look for it in this folder; save it as %smd5/%s.md5mesh",
                       folder, original->stem);
    }
}

void quake_check_replacement(ObChecker *checker, QuakeTrait loads, int32_t skin_count) {
    static const QuakeCeiling frames = {"frames",
                                        "shorten or drop clips",
                                        {{"IRONWAIL", 1024}, {"VKQUAKE", 2048}, {"Q2PRO", 1024}}};
    static const QuakeCeiling skins = {
        "skins", "drop some", {{"IRONWAIL", 32}, {"VKQUAKE", 32}, {"Q2PRO", 32}}};
    const QuakeOriginal *original = checker->document->original;
    if (!original) {
        return;
    }
    size_t count = original->own_frame_count;
    quake_check_ceiling(checker, loads, OB_WHOLE_MODEL, count, &frames);
    quake_check_ceiling(checker, loads, OB_WHOLE_MODEL, (size_t)OB_MAX(skin_count, 0), &skins);
    check_place(checker, loads, original);
    if (!original->model) {
        check_presence(checker, loads, original);
        return;
    }
    if (count != original->frame_count) {
        bool has_fewer = count < original->frame_count;
        ob_add_finding(checker, has_fewer ? OB_WARNING : OB_HINT, "original-frames", OB_WHOLE_MODEL,
                       "it has %zu frames, but %s has %zu, so the game %s; give it the same clips",
                       count, original->file_name, original->frame_count,
                       has_fewer ? "shows wrong ones for the rest" : "never shows the rest");
    }
    if (skin_count != OB_NONE && (size_t)skin_count < original->model->materials.count) {
        ob_add_finding(checker, OB_WARNING, "original-skins", OB_WHOLE_MODEL,
                       "it has %d of the %zu skins of %s, so the game shows its first or the old "
                       "model for the rest; add skins",
                       skin_count, original->model->materials.count, original->file_name);
    }
    check_poses(checker, original);
}
