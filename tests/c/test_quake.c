#include "base/text.h"
#include "base/vectors.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/normal_search.h"
#include "formats/quake/roles.h"
#include "support.h"

TEST(the_nearest_normal_is_the_best_of_all_162) {
    enum { COUNT = 20000 };
    const QuakeNormalSearch *search = quake_begin_normal_search(job);
    uint8_t *indices = ob_scratch(job, COUNT, 1);
    ObFloats own = {(float *)quake_normals, 3 * (size_t)QUAKE_NORMALS};
    quake_nearest_normals(search, own, indices);
    for (size_t i = 0; i < QUAKE_NORMALS; i++) {
        ck_assert_uint_eq(indices[i], i);
    }
    ObFloats directions;
    OB_NEW(job, directions, 3 * (size_t)COUNT);
    /* Some lie in the planes between the octants, and some have no length. */
    for (size_t i = 0; i < directions.count; i++) {
        directions.at[i] = next_random() > 0.8F ? 0 : next_random();
    }
    quake_nearest_normals(search, directions, indices);
    size_t missed = 0;
    for (size_t i = 0; i < COUNT; i++) {
        float found = glm_vec3_dot(&directions.at[3 * i], (float *)quake_normals[indices[i]]);
        for (size_t k = 0; k < QUAKE_NORMALS; k++) {
            missed += glm_vec3_dot(&directions.at[3 * i], (float *)quake_normals[k]) > found;
        }
    }
    ck_assert_uint_eq(missed, 0);
}

/* "a1 a2 b1" gives "a:2 b:1 ". */
static const char *runs_of(const char *names) {
    ObFrames frames = {0};
    for (size_t length = 0; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        OB_PUSH(job, frames, (ObFrame){.name = ob_text_from_field(job, names, length)});
    }
    QuakeFrameRuns runs = md2_runs(job, frames, true);
    const char *text = "";
    for (size_t i = 0; i < runs.count; i++) {
        text = ob_print(job, "%s%s:%zu ", text, runs.at[i].name, runs.at[i].count);
    }
    return text;
}

TEST(clips_are_told_by_frame_names) {
    static const char *const cases[][2] = {
        {"pain101 pain102 pain201 pain301 pain302", "pain1:2 pain2:1 pain3:2 "},
        {"pain1000 pain1001 pain2000", "pain1:2 pain2:1 "},
        {"frame99 frame100 frame199 frame200 frame201", "frame:5 "},
        {"stand03 Stand04 sas024 stand26", "stand:2 sas:1 stand:1 "},
        {"stand20 stand200 stand201", "stand:3 "},
        {"gatling7 gatling1 gatling2 gatling1", "gatling:4 "},
        {"death_a1 death_b1 fr_0 fr_1 1 2", "death_a:1 death_b:1 fr:2 frames:2 "},
        {"WB00 WB01F WB7F000 UA00 UA01AL WB02", "WB:3 UA:2 WB:1 "},
        {"DA1 walk1 walk2F", "DA:1 walk:1 walk2F:1 "},
        {"crdie038 crdie146 NewName NewName", "crdie:2 NewName:2 "},
    };
    for (size_t i = 0; i < OB_COUNT(cases); i++) {
        ck_assert_str_eq(runs_of(cases[i][0]), cases[i][1]);
    }
}

static ObFiles in_order(const char *path, const char *order) {
    const ObDocument *source = ob_read(job, read_sample(path), (ObFiles){0});
    ObWriteRequest request = {.document = source, .base = source, .name = "tris.md2"};
    ob_add_text(job, &request.options, QUAKE_OPT_ORDER, order);
    ob_add_int(job, &request.options, QUAKE_OPT_HEADER, 1);
    return ob_write(job, "md2", &request, &(ObCompanions){0});
}

TEST(any_model_is_fitted_to_a_player) {
    const char *paths[] = {"samples/quake2/blunderbuss.md2", "tests/data/shrine.mdl"};
    for (size_t i = 0; i < OB_COUNT(paths); i++) {
        ObFiles files = in_order(paths[i], "PLAYER");
        const ObModel *player = ob_read(job, files.at[files.count - 1], files)->models.at;
        ck_assert_uint_eq(player->meshes.at[0].frames.count, 198);
        ck_assert(quake_seems_a_player(player, true));
    }
}

TEST(a_weapons_header_has_the_numbers_of_its_file) {
    ObFiles files = in_order("samples/quake2/blunderbuss.md2", "WEAPON");
    const ObDocument *read = ob_read(job, files.at[files.count - 1], files);
    const int32_t *lasts =
        ob_get_ints(ob_format_named(job, "md2")->stats(job, read), QUAKE_STAT_WEAPON).at;
    ObBytes header = ob_find_file(files, "tris.h")->bytes;
    ck_assert_ptr_nonnull(
        strstr(ob_text_from_field(job, header.at, header.count),
               ob_print(job, "(ent, %d, %d, %d, %d, ", lasts[0], lasts[1], lasts[2], lasts[3])));
}
