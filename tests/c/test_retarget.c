#include "anim/pose.h"
#include "formats/retargeting.h"
#include "retarget/bone_names.h"
#include "support.h"

static ObGameModel sample(const char *path) {
    const ObDocument *document = ob_read(job, read_sample(path), (ObFiles){0});
    return (ObGameModel){document->models.at, ob_format_named(job, document->format)};
}

TEST(names_tell_their_side_and_part) {
    const struct {
        const char *name;
        ObSide side;
        ObBodyPart part;
    } rows[] = {{"mixamorig:LeftUpLeg", OB_LEFT, OB_THIGH},
                {"DEF-upper_arm.R.001", OB_RIGHT, OB_UPPER_ARM},
                {"Lforearm_g", OB_LEFT, OB_FOREARM},
                {"Bip01 R Finger01", OB_RIGHT, OB_THUMB},
                {"LeftHandPinky2", OB_LEFT, OB_LITTLE_FINGER},
                {"ring_01_l", OB_LEFT, OB_RING_FINGER},
                {"rootdummy", OB_NO_SIDE, OB_NO_PART},
                {"leg", OB_NO_SIDE, OB_LEG},
                {"\xff:", OB_NO_SIDE, OB_NO_PART},
                {"", OB_NO_SIDE, OB_NO_PART}};
    for (size_t i = 0; i < OB_COUNT(rows); i++) {
        ObBoneName found = ob_read_bone_name(job, rows[i].name);
        ck_assert_msg(found.side == rows[i].side && found.part == rows[i].part, "%s", rows[i].name);
    }
    ck_assert_str_eq(ob_other_side(job, "LeftRight_l.R left"), "RightLeft_r.L right");
}

static float hips_height(const ObModel *model, const ObClip *clip, size_t node, double seconds) {
    return ob_pose(job, model, clip, seconds).matrices.at[16 * node + 14];
}

/* The two samples are one knight, in two games' axes and units. */
TEST(every_clip_goes_from_one_game_to_another) {
    const size_t hips_of_creature = 2;
    ObGameModel creature = sample("samples/nwn/knight.mdl");
    ObGameModel moveable = sample("samples/tomb/crypt.wad2");
    ObBoneMatch match = ob_match_models(job, moveable, creature);
    ck_assert(match.is_sensible && !match.is_same);
    for (size_t i = 0; i < creature.model->clips.count; i++) {
        const ObClip *given = &creature.model->clips.at[i];
        ObRetargeting request = {moveable, creature, given, match.sources, .fps = 30};
        ObClip made = ob_retarget(job, &request);
        made = ob_mirror(job, moveable, &made);
        ck_assert_double_eq_tol(made.seconds, given->seconds, 1e-6);
        ck_assert_float_eq_tol(
            hips_height(moveable.model, &made, 0, made.seconds / 2) / 512,
            hips_height(creature.model, given, hips_of_creature, made.seconds / 2), 0.03F);
    }
}

static void retarget_random_trees(ObJob *own, void *data) {
    const ObModel *models = data;
    ObGameModel target = {&models[0], NULL};
    ObGameModel source = {&models[1], NULL};
    ObInts sources = ob_match_models(own, target, source).sources;
    for (size_t i = 0; i < sources.count; i++) {
        sources.at[i] =
            next_random() > 0.5F ? (int32_t)(i * 7 % models[1].nodes.count) : sources.at[i];
    }
    sources.at[0] = 0;
    ObClip image = ob_mirror(own, source, models[1].clips.at);
    ObRetargeting request = {target, source, &image, sources, .fps = 30};
    ck_assert_uint_gt(ob_retarget(own, &request).tracks.count, 0);
}

/* Nodes of the knight are moved, hung elsewhere, shrunk to nothing and matched at random. */
TEST(any_skeleton_and_any_match_give_a_sound_clip) {
    const ObModel *knight = sample("samples/nwn/knight.mdl").model;
    for (int round = 0; round < 200; round++) {
        ObModel models[] = {*knight, *knight};
        for (ObModel *model = models; model < models + 2; model++) {
            OB_UNSHARE(job, model->nodes);
            for (size_t i = 1; i < model->nodes.count; i++) {
                ObNode *node = &model->nodes.at[i];
                float chance = next_random();
                node->name = round % 2 ? node->name : "";
                node->parent = chance > 0.9F ? (int32_t)(i / 2) - 1 : node->parent;
                for (size_t axis = 0; chance < -0.8F && axis < 3; axis++) {
                    node->translation[axis] = round % 3 ? next_random() : 0;
                    node->scale[axis] = round % 5 ? 1 : 0;
                }
            }
        }
        retarget_random_trees(job, models);
    }
}
