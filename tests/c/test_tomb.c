#include "base/text.h"
#include "formats/checking.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/records.h"
#include "formats/tomb/tomb.h"
#include "support.h"

enum { STAND, RUN, ATTACK, WAVE };

static const ObDocument *crypt(void) {
    return ob_read(job, read_sample("samples/tomb/crypt.wad"), (ObFiles){0});
}

TEST(a_run_waits_for_its_window) {
    const ObModel *model = crypt()->models.at;
    ObTick tick = {.clip = STAND};
    ob_wad_format.step(job, model, RUN, &tick);
    for (int32_t frame = 6; frame < 12; frame++) {
        ck_assert(tick.clip == RUN && tick.frame == frame);
        ob_wad_format.step(job, model, STAND, &tick);
    }
    ck_assert(tick.clip == STAND && tick.frame == 0);
    ck_assert_float_eq(tick.position[1], -6 * 24);
}

TEST(the_stepper_starts_from_any_frame) {
    const ObModel *model = crypt()->models.at;
    const int32_t frames[] = {INT32_MIN, INT32_MAX};
    for (size_t i = 0; i < OB_COUNT(frames); i++) {
        ObTick tick = {.clip = WAVE, .frame = frames[i]};
        ob_wad_format.step(job, model, RUN, &tick);
        ck_assert_int_eq(tick.clip, frames[i] < 0 ? WAVE : STAND);
    }
}

TEST(a_link_to_no_clip_is_an_error) {
    ObDocument document = *crypt();
    ck_assert_uint_eq(ob_findings_of(job, &document, (ObAttributes){0}).count, 0);
    OB_UNSHARE(job, document.models);
    document.models.at[0].clips.count = WAVE;
    ObFindings findings = ob_findings_of(job, &document, (ObAttributes){0});
    ck_assert_uint_eq(findings.count, 1);
    ck_assert_str_eq(findings.at[0].code, "link");
    ck_assert_int_eq(findings.at[0].index, STAND);
}

static void add_sound(ObJob *own, void *data) {
    ObFiles *files = data;
    ObAttributes options = {0};
    ob_add_text(own, &options, TOMB_OPT_SAMPLE, "step.wav");
    ObFile wad = read_sample("samples/tomb/crypt.wad");
    ObFiles added = ob_wad_format.make(own, ob_read(own, wad, *files), "sound", options);
    ObSounds sounds = ob_wad_format.sound_names(own, ob_read(own, wad, added));
    bool found = false;
    for (size_t i = 0; i < sounds.count; i++) {
        found |= strcmp(sounds.at[i].name, "step") == 0;
    }
    ck_assert(found);
    *files = own == job ? added : *files;
}

TEST(a_sound_is_added_to_damaged_companions_or_refused) {
    ObFiles files = {0};
    add_sound(job, &files);
    ObBytes table = ob_find_file(files, "crypt.sfx")->bytes;
    size_t refused = 0;
    for (size_t at = table.count - 24; at < table.count; at++) {
        table.at[at] ^= 0x7F;
        refused += fails_with(add_sound, &files, "");
        table.at[at] ^= 0x7F;
    }
    ck_assert_uint_ge(refused, 8);
}
