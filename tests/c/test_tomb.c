#include "anim/edit.h"
#include "base/text.h"
#include "formats/checking.h"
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
    ck_assert_uint_eq(ob_findings_of(job, &document).count, 0);
    OB_UNSHARE(job, document.models);
    document.models.at[0].clips.count = WAVE;
    ObFindings findings = ob_findings_of(job, &document);
    ck_assert_uint_eq(findings.count, 1);
    ck_assert_str_eq(findings.at[0].code, "link");
    ck_assert_int_eq(findings.at[0].index, STAND);
}

static ObFiles written(ObJob *own, const ObFormat *format, const ObDocument *document,
                       const ObDocument *base, bool picks) {
    ObWriteRequest request = {.document = document, .base = base, .name = "crypt.wad"};
    if (picks) {
        ob_add_int(own, &request.options, "models", 0);
        ob_add_int(own, &request.options, "clips", RUN);
    }
    return ob_write(own, format->name, &request);
}

static void play(ObJob *own, const ObModel *model) {
    for (int32_t clip = 0; clip < (int32_t)model->clips.count; clip++) {
        ObTick tick = {.clip = clip};
        for (int32_t i = 0; i < 100; i++) {
            ob_wad_format.step(own, model, i / 20, &tick);
        }
    }
}

typedef struct {
    ObFile file;
    size_t way; /* of writing it; all of them for each damage would be slow */
} Trial;

enum { WAYS = 13 };

static void use(ObJob *own, void *data) {
    const Trial *trial = data;
    const ObDocument *base = ob_read(own, trial->file, (ObFiles){0});
    ob_findings_of(own, base);
    ob_wad_format.make(own, base, "graph", (ObAttributes){0});
    ObDocument document = *base;
    OB_UNSHARE(own, document.models);
    for (ObModel *model = document.models.at; model < document.models.at + document.models.count;
         model++) {
        play(own, model);
        *model = ob_editable_model(own, model);
        if (model->clips.count > 0) {
            ob_retime(ob_begin_edit(own, model, model->clips.count > RUN), 0.5);
        }
    }
    const ObFormat *formats[] = {&ob_wad_format, &ob_wad2_format, &ob_tr_anim_format,
                                 &ob_trw_format};
    size_t way = trial->way % WAYS;
    const ObFormat *format = ob_format_named(own, base->format);
    if (!format->picks_its_clip) {
        format = way < 2 * OB_COUNT(formats) ? formats[way / 2]
                 : way == 8                  ? ob_format_named(own, "md2")
                 : way == 9                  ? ob_format_named(own, "nwn-binary")
                                             : format;
    }
    bool picks = !format->holds_many && strcmp(format->name, base->format) != 0;
    ObFiles files = written(own, format, &document, way % 2 ? NULL : base, picks);
    ob_read(own, files.at[files.count - 1], files);
}

/* One byte at a time, at random between two places. */
static void sweep(ObFile file, size_t from, size_t to, size_t trials) {
    const uint8_t damages[] = {0, 1, '9', 0x7F, 0x80, 0xFF};
    size_t refused = 0;
    for (size_t i = 0; i < trials; i++) {
        size_t at = from + (size_t)((next_random() + 1.0) / 2 * (double)(to - from));
        uint8_t original = file.bytes.at[at];
        file.bytes.at[at] = damages[i % OB_COUNT(damages)];
        refused += fails_with(use, &(Trial){file, i}, "");
        file.bytes.at[at] = original;
    }
    ck_assert_uint_lt(refused, trials);
}

/* The sanitizers are the judge in these. */
TEST(damage_to_any_table_of_a_wad_never_crashes) {
    ObFile file = read_sample("samples/tomb/crypt.wad");
    for (size_t way = 0; way < WAYS; way++) {
        ck_assert(!fails_with(use, &(Trial){file, way}, ""));
    }
    const TombWad *wad = ob_read(job, file, (ObFiles){0})->encoding;
    for (size_t i = 0; i < TOMB_SECTIONS; i++) {
        size_t start = (size_t)(wad->sections[i].at - file.bytes.at);
        sweep(file, start, start + wad->sections[i].count, 3 * (size_t)WAYS);
    }
}

TEST(damage_to_a_wad2_or_an_animation_never_crashes) {
    const ObFormat *formats[] = {&ob_wad2_format, &ob_tr_anim_format, &ob_trw_format};
    for (size_t i = 0; i < OB_COUNT(formats); i++) {
        ObFile file = written(job, formats[i], crypt(), NULL, i > 0).at[0];
        ck_assert(!fails_with(use, &(Trial){file, 0}, ""));
        /* The pictures come first. */
        const ObImages images = ob_read(job, file, (ObFiles){0})->images;
        sweep(file, images.count > 0 ? images.at[0].pixels.count : 0, file.bytes.count, 200);
    }
}

static void add_sound(ObJob *own, void *data) {
    ObFiles *files = data;
    ObAttributes options = {0};
    ob_add_text(own, &options, "sample", "step.wav");
    ObFile wad = read_sample("samples/tomb/crypt.wad");
    ObFiles added = ob_wad_format.make(own, ob_read(own, wad, *files), "sound", options);
    ObBytes names =
        ob_wad_format.make(own, ob_read(own, wad, added), "sounds", options).at[0].bytes;
    ck_assert(strstr(ob_text_from_field(own, names.at, names.count), " step\n"));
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
