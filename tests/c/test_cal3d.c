/* A whole character, in each layout, with every part damaged in turn. */
#include "anim/pose.h"
#include "base/text.h"
#include "support.h"

static const char *const names[] = {"banner.crf", "banner.csf", "cloth.cmf", "cloth_billow.cmf",
                                    "dip.caf",    "wave.caf",   "wave.cpf",  "banner.cfg"};

/* The .cfg comes last, as a writer returns it. */
static ObFiles banner(void) {
    ObFiles files = {0};
    for (size_t i = 0; i < OB_COUNT(names); i++) {
        ObFile file = {names[i], read_sample(ob_print(job, "samples/cal3d/%s", names[i])).bytes};
        OB_PUSH(job, files, file);
    }
    return files;
}

static const ObDocument *read_all(ObJob *own, ObFiles files) {
    return ob_read(own, files.at[files.count - 1], files);
}

static void use_fully(ObJob *own, void *files) {
    const ObDocument *document = read_all(own, *(ObFiles *)files);
    const ObModel *model = document->models.at;
    ob_pose(own, model, model->clips.count > 0 ? model->clips.at : NULL, 0.15);
    ob_write(own, "cal3d", &(ObWriteRequest){document, document, .name = "out.cfg"});
    ob_write(own, "cal3d-xml", &(ObWriteRequest){document, document, .name = "out.cfg"});
}

static size_t refusals_of_damage(ObFiles files, ObBytes *part) {
    size_t refused = 0;
    ObBytes whole = *part;
    for (size_t at = 0; at < whole.count; at += at < 24 ? 1 : 1 + whole.count / 24) {
        const uint8_t damages[] = {0, 0xFF, (uint8_t)(whole.at[at] + 1)};
        *part = (ObBytes){ob_clone(job, whole.at, whole.count, 1), whole.count};
        for (size_t k = 0; k < OB_COUNT(damages); k++) {
            part->at[at] = damages[k];
            refused += fails_with(use_fully, &files, "");
        }
        *part = (ObBytes){ob_clone(job, whole.at, at, 1), at};
        refused += fails_with(use_fully, &files, "");
    }
    *part = whole;
    return refused;
}

/* The sanitizers are the judge here. */
TEST(a_damaged_character_never_crashes) {
    static const int32_t versions[] = {700, 917, 1300, 919};
    for (size_t i = 0; i < OB_COUNT(versions); i++) {
        ObWriteRequest request = {read_all(job, banner()), .name = "banner.cfg"};
        ob_add_int(job, &request.options, "version", versions[i]);
        ObFiles files = ob_write(job, versions[i] == 919 ? "cal3d-xml" : "cal3d", &request);
        ck_assert(!fails_with(use_fully, &files, ""));
        for (size_t k = 0; k < files.count; k++) {
            ck_assert_uint_gt(refusals_of_damage(files, &files.at[k].bytes), 10);
        }
    }
}
