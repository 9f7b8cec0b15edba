#include <math.h>

#include "base/team.h"
#include "formats/quake/md5/converting.h"
#include "rigging/fit.h"
#include "rigging/transfer.h"
#include "support.h"

static ObModel knight(void) {
    ObFile file = read_sample("samples/quake2/knight.md2");
    return ob_read(job, file, (ObFiles){0})->models.at[0];
}

static void validate(ObModel model) {
    ob_validate_document(job, &(ObDocument){"", 1, .models = {&model, 1}});
}

TEST(a_fit_is_the_same_for_any_number_of_threads) {
    ObModel model = knight();
    ObFit one = ob_fit_skeleton(job, &model, (ObFitOptions){24, .may_scale = true, .threads = 1});
    ObFit four = ob_fit_skeleton(job, &model, (ObFitOptions){24, .may_scale = true, .threads = 4});
    validate(one.model);
    ck_assert_double_lt(one.error, 0.003 * one.size);
    ck_assert(OB_SAME(one.model.meshes.at->skin.weights, four.model.meshes.at->skin.weights));
    ck_assert(OB_SAME(one.model.meshes.at->positions, four.model.meshes.at->positions));
    for (size_t clip = 0; clip < model.clips.count; clip++) {
        ObTracks tracks = one.model.clips.at[clip].tracks;
        for (size_t i = 0; i < tracks.count; i++) {
            ck_assert(ob_same_keys(&tracks.at[i], &four.model.clips.at[clip].tracks.at[i]));
        }
    }
}

/* Returns a model of random faces and frames, whose vertices lie within `reach`. */
static ObModel jumble(size_t vertices, size_t faces, size_t frames, float reach) {
    ObMesh mesh = {.name = "jumble", .node = OB_NONE};
    for (size_t i = 0; i <= faces; i++) {
        OB_PUSH(job, mesh.face_starts, (int32_t)(3 * i));
    }
    for (size_t i = 0; i < 3 * faces; i++) {
        OB_PUSH(job, mesh.corners, (int32_t)((next_random() + 1) / 2.01F * (float)vertices));
    }
    for (size_t frame = 0; frame < frames; frame++) {
        ObFrame own = {.name = "pose"};
        for (size_t i = 0; i < 3 * vertices; i++) {
            OB_PUSH(job, own.positions, frame == 2 ? 0 : reach * next_random());
        }
        OB_PUSH(job, mesh.frames, own);
    }
    mesh.positions = mesh.frames.at->positions;
    return (ObModel){"jumble", .meshes = {ob_clone(job, &mesh, 1, sizeof mesh), 1}};
}

TEST(any_jumble_gets_a_valid_skeleton_and_a_new_mesh) {
    const float reaches[] = {0, 1e-20F, 1, 1e9F};
    for (size_t round = 0; round < 84; round++) {
        size_t vertices = 1 + round * round % 61;
        ObModel model = jumble(vertices, 1 + round % 7 * 6, 1 + round % 9, reaches[round % 4]);
        int32_t bones = 1 + (int32_t)(round * 5 % 23);
        ObFit fit = ob_fit_skeleton(job, &model, (ObFitOptions){bones, .may_scale = round % 3});
        validate(fit.model);
        ck_assert(isfinite(fit.error));
        ck_assert_int_le((int32_t)fit.model.nodes.count, bones);
        const ObMesh *other = jumble(9, 5, 1, reaches[round / 4 % 4]).meshes.at;
        validate(ob_replace_mesh(job, &model, other));
        validate(ob_replace_mesh(job, &fit.model, other));
        validate(ob_replace_mesh(job, &fit.model, model.meshes.at));
        md5_carry_scales(job, &fit.model);
        validate(fit.model);
        ck_assert(!md5_has_scale_keys(&fit.model));
    }
}

static void count_turn(const void *data, size_t index) {
    ((int32_t *)data)[index]++;
}

static void count_and_fail(ObJob *own, ObTeam *team, void *data) {
    for (size_t count = 0; count <= 100; count++) {
        ob_share(team, count_turn, data, count);
    }
    ob_fail(own, OB_DAMAGED, "on purpose");
}

static void run_team(ObJob *own, void *data) {
    ob_with_team(own, 3, count_and_fail, data);
}

TEST(a_team_does_each_turn_once_and_passes_a_failure_on) {
    int32_t counts[100] = {0};
    ck_assert(fails_with(run_team, counts, "on purpose"));
    for (int32_t i = 0; i < 100; i++) {
        ck_assert_int_eq(counts[i], 100 - i);
    }
}
