/* Tests what must hold for every format. */
#include "anim/edit.h"
#include "formats/checking.h"
#include "support.h"

static const char *const samples[] = {
    "samples/quake2/blunderbuss.md2", "samples/quake/blunderbuss.mdl", "samples/nwn/squire.mdl",
    "tests/data/shrine.mdl",          "samples/tomb/crypt.wad",        "samples/tomb/crypt.wad2",
    "samples/picotron/robot.gfx",     "samples/picotron/robot.anim",   "tests/data/blink.anm",
    "samples/cal3d/banner.csf",       "samples/cal3d/cloth.cmf",       "samples/cal3d/wave.caf",
    "samples/cal3d/banner.crf",       "samples/md5/knight.md5mesh",    "samples/md5/knight.md5anim",
    "samples/quake3/knight.md3"};
enum { QUAKE_SAMPLES = 2 };

static const ObDocument *read_alone(ObJob *own, ObFile file) {
    return ob_read(own, file, (ObFiles){0});
}

static ObFile written(ObJob *own, const char *name, const char *format, const ObDocument *document,
                      const ObDocument *base) {
    ObFiles files =
        ob_write(own, format, &(ObWriteRequest){.document = document, .base = base, .name = name},
                 &(ObCompanions){0});
    return files.at[files.count - 1];
}

TEST(samples_keep_their_bytes) {
    for (size_t i = 0; i < OB_COUNT(samples); i++) {
        ObFile file = read_sample(samples[i]);
        const ObDocument *document = read_alone(job, file);
        ObBytes again = written(job, file.name, document->format, document, document).bytes;
        ck_assert(OB_SAME(again, file.bytes));
    }
}

TEST(edited_samples_can_be_written_in_either_quake_format) {
    for (size_t i = 0; i < (size_t)2 * QUAKE_SAMPLES; i++) {
        const ObDocument *base = read_alone(job, read_sample(samples[i / 2]));
        ObDocument document = *base;
        ObModel model = ob_editable_model(job, base->models.at);
        document.models.at = &model;
        ob_retime(ob_begin_edit(job, &model, 0), 1.3);
        ob_reverse(ob_begin_edit(job, &model, 1));
        ob_trim(ob_begin_edit(job, &model, 2), 0.25, 1.25);
        ob_resample_to_frames(ob_begin_edit(job, &model, 3), 2, false);
        const ObDocument *read =
            read_alone(job, written(job, "out", ob_formats[i % 2]->name, &document, base));
        ck_assert_uint_eq(read->models.at[0].meshes.at[0].frames.count, 13 + 7 + 10 + 2);
    }
}

static ObAttributes first_of_each(void) {
    ObAttributes options = {0};
    ob_add_int(job, &options, OB_OPT_MODELS, 0);
    ob_add_int(job, &options, OB_OPT_CLIPS, 0);
    return options;
}

TEST(every_sample_converts_to_every_format) {
    for (size_t i = 0; i < OB_COUNT(samples); i++) {
        const ObDocument *source = read_alone(job, read_sample(samples[i]));
        /* A part of a Cal3D character is no whole model, and nor is an .md5anim. */
        bool is_part = strcmp(source->format, "cal3d") == 0 || strstr(samples[i], ".md5anim");
        for (size_t k = 0; !is_part && ob_formats[k]; k++) {
            /* Sprites are no meshes; tests/python/picotron has those refusals. */
            if (strstr(source->format, "picotron") || strstr(ob_formats[k]->name, "picotron") ||
                !ob_formats[k]->write) {
                continue;
            }
            /* Tomb Raider has no vertex frames, and a standalone animation needs a clip. */
            const ObModel *model = source->models.at;
            bool has_clips = model->clips.count > 0;
            bool has_frames =
                ob_format_named(job, source->format)->vertex_frames == OB_ALL_VERTEX_FRAMES;
            if (((has_frames || model->nodes.count == 0) &&
                 strcmp(ob_formats[k]->game, "tomb") == 0) ||
                (ob_formats[k]->is_only_clip && !has_clips)) {
                continue;
            }
            ObWriteRequest request = {
                .document = source, .base = source, .name = "out", .options = first_of_each()};
            request.options.count -= !has_clips;
            ObFiles files = ob_write(job, ob_formats[k]->name, &request, &(ObCompanions){0});
            /* Only the Python library reads glTF, and tests/python/gltf has outside judges. */
            if (ob_formats[k]->remasters) {
                ck_assert(files.at[files.count - 1].bytes.count > 0);
                continue;
            }
            const ObDocument *read = ob_read(job, files.at[files.count - 1], files);
            /* Formats that only choose an encoding are read back as their game's. */
            bool shares_reader = strcmp(read->format, ob_formats[k]->game) == 0;
            ck_assert(shares_reader || strcmp(read->format, ob_formats[k]->name) == 0);
            ck_assert(!has_clips || read->models.at[0].clips.count == 1);
            ObFindings findings = ob_findings_of(job, read, (ObAttributes){0});
            for (size_t n = 0; n < findings.count; n++) {
                /* Seams add vertices, which may be too many for a smaller engine. */
                const ObFinding *finding = &findings.at[n];
                ck_assert_msg(!finding->is_error || strcmp(finding->code, "engine-limit") == 0,
                              "%s", finding->message);
            }
        }
    }
}
