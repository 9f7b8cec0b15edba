#include "formats/tomb/counterparts.h"
#include "formats/tomb/moves.h"
#include "formats/tomb/sound_carrying.h"
#include "formats/tomb/sound_catalogue.h"
#include "support.h"

static const int32_t games[] = {TOMB_TR1, TOMB_TR2, TOMB_TR3, TOMB_TR4, TOMB_TR5, TOMB_ENGINE};

TEST(a_counterpart_leads_back_to_the_same_thing) {
    TombRoles roles[OB_COUNT(games)];
    for (size_t i = 0; i < OB_COUNT(games); i++) {
        roles[i] = tomb_roles_of(job, games[i]);
    }
    const TombRoles *engine = &roles[OB_COUNT(games) - 1];
    for (const TombRoles *own = roles; own < engine; own++) {
        size_t exact = 0;
        for (int32_t slot = OB_NONE; slot <= (int32_t)own->roles.count; slot++) {
            TombCounterpart there = tomb_counterpart(own, engine, slot);
            if (there.slot != OB_NONE && !there.is_stand_in) {
                TombCounterpart back = tomb_counterpart(engine, own, there.slot);
                ck_assert_str_eq(tomb_role(own, back.slot), tomb_role(own, slot));
                exact++;
            }
        }
        ck_assert_uint_gt(exact, 90);
    }
}

TEST(a_sound_leads_back_to_one_like_it) {
    for (size_t i = 0; i < OB_COUNT(games); i++) {
        size_t known = 0;
        for (int32_t number = 0; number < 500; number++) {
            int32_t there = tomb_sound_counterpart(games[i], TOMB_ENGINE, number);
            if (there != OB_NONE) {
                int32_t back = tomb_sound_counterpart(TOMB_ENGINE, games[i], there);
                ck_assert_int_eq(tomb_sound_counterpart(games[i], TOMB_ENGINE, back), there);
                known++;
            }
        }
        ck_assert_uint_gt(known, 190);
    }
    ck_assert_int_eq(tomb_sound_counterpart(TOMB_ENGINE, TOMB_TR1, INT32_MIN), OB_NONE);
}

TEST(holsters_of_any_size_get_the_other_games_tree) {
    const ObDocument *crypt = ob_read(job, read_sample("samples/tomb/crypt.wad"), (ObFiles){0});
    ObDocument document = *crypt;
    ObModel model = crypt->models.at[0];
    document.models.at = &model;
    document.models.count = 1;
    TombMove move = {.from = TOMB_TR4, .to = TOMB_ENGINE};
    move.role = move.old_role = "LARA_HOLSTERS";
    const size_t sizes[] = {15, 17};
    for (size_t i = 0; i < OB_COUNT(sizes); i++) {
        ObModel moved = tomb_move_meshes(job, &move, &model);
        model = moved;
        ob_validate_document(job, &document);
        ck_assert_uint_eq(model.nodes.count, sizes[i]);
        move.from = TOMB_ENGINE;
        move.to = TOMB_TR4;
    }
    ck_assert(OB_SAME(model.meshes.at[8].positions, crypt->models.at[0].meshes.at[8].positions));
}

TEST(a_damaged_catalogue_gains_a_sound_or_stays) {
    const char *sample = "step.wav";
    TombSound sound = {.number = 3, .name = "step", .samples = {&sample, 1}};
    ObBytes whole = catalogue_with_sounds(job, (ObBytes){0}, (TombSounds){&sound, 1});
    sound.number = 9999;
    size_t gained = 0;
    for (size_t trial = 0; trial < 2 * whole.count; trial++) {
        ObFile file = {"a.xml", {ob_clone(job, whole.at, whole.count, 1), whole.count}};
        if (trial % 2) {
            file.bytes.count = trial / 2;
        } else {
            file.bytes.at[trial / 2] = '>';
        }
        TombSounds sounds = {0};
        if (catalogue_sniff(file.bytes) &&
            tomb_carry_into_catalogue(job, (TombSounds){&sound, 1}, &file)) {
            ck_assert(catalogue_read(job, file, &sounds));
            ck_assert_int_eq(sounds.at[sounds.count - 1].number, sound.number);
            gained++;
        }
    }
    ck_assert(gained > 0 && gained < whole.count);
}
