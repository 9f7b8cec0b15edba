#include "base/text.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/character.h"
#include "formats/cal3d/config.h"
#include "formats/cal3d/to_document.h"
#include "formats/companions.h"

enum { TALLEST_METRES = 20 };

static bool is_part(ObBytes bytes) {
    return cal_is_binary(bytes) || cal_is_xml(bytes);
}

static const char *path_of(ObJob *job, const CalEntry *entry) {
    return ob_print(job, "%s%s", entry->folder, entry->file);
}

ObTexts cal_needs(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    if (!is_companion && is_part(file.bytes)) {
        OB_PUSH(job, names, "skeletons/*.csf.xsf");
    } else if (!is_companion) {
        CalEntries entries = cal_entries(job, file.bytes);
        for (size_t i = 0; i < entries.count; i++) {
            OB_PUSH(job, names, path_of(job, &entries.at[i]));
        }
    }
    return names;
}

static void read_in_place(ObJob *job, void *data) {
    CalPart *part = data;
    *part = cal_read_part(job, part->file, part->bytes);
}

static CalPart read_listed(ObJob *job, const char *config, const CalEntry *entry,
                           ObFiles companions) {
    static const char *const kinds[] = {"skeleton", "mesh", "animation", "material",
                                        "morph animation"};
    const ObFile *file = ob_find_file(companions, path_of(job, entry));
    if (!file) {
        ob_fail(job, OB_DAMAGED,
                "line %zu: the %s \"%s\" was not found; put it beside the .cfg, or fix the line",
                entry->line, kinds[entry->kind], path_of(job, entry));
    }
    CalPart part = {.file = ob_file_name(entry->file), .bytes = file->bytes};
    if (!ob_attempt(job, read_in_place, &part)) {
        ob_fail_in_file(job, part.file);
    }
    if (part.kind != entry->kind) {
        ob_fail(job, OB_DAMAGED, "line %zu: %s holds no %s; list it under its own key", entry->line,
                part.file, kinds[entry->kind]);
    }
    part.file = ob_without_prefix(job, part.file, config);
    part.is_target = entry->is_target;
    return part;
}

/* Reads every part that a .cfg lists, with the skeleton first. */
static CalParts read_all_listed(ObJob *job, ObFile config, ObFiles companions, ObTexts *folders) {
    CalEntries entries = cal_entries(job, config.bytes);
    CalParts parts = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < entries.count; i++) {
            const CalEntry *entry = &entries.at[i];
            if ((entry->kind == CAL_SKELETON) == (pass == 0)) {
                int length = (int)(ob_file_name(entry->file) - entry->file);
                OB_PUSH(job, parts, read_listed(job, config.name, entry, companions));
                OB_PUSH(job, *folders, ob_print(job, "%s%.*s", entry->folder, length, entry->file));
            }
        }
        if (pass == 0 && parts.count != 1) {
            ob_fail(job, OB_DAMAGED,
                    "line 1: a Cal3D .cfg lists one skeleton, but this one lists %zu", parts.count);
        }
    }
    return parts;
}

/* Scores a skeleton for a part. A longer shared start of the names counts most, and then fewer
 * spare bones. */
static int64_t fit_of(const CalPart *skeleton, const CalPart *part, size_t needed) {
    size_t shared = 0;
    while (part->file[shared] && ob_lower(part->file[shared]) == ob_lower(skeleton->file[shared])) {
        shared++;
    }
    return ((int64_t)(shared < 3 ? 0 : shared) << 20) - (int64_t)(skeleton->pieces.count - needed);
}

static void add_skeleton_for(ObJob *job, const CalPart *part, ObFiles companions, CalParts *parts) {
    size_t needed = cal_bones_needed(part);
    size_t fitting = 0;
    CalPart best = {0};
    for (size_t i = 0; i < companions.count; i++) {
        CalPart other = {.file = companions.at[i].name, .bytes = companions.at[i].bytes};
        if (!ob_attempt(job, read_in_place, &other)) {
            ob_warn(job, "%s is passed over: %s", other.file, job->error.message);
        } else if (other.kind == CAL_SKELETON && other.pieces.count >= needed &&
                   (fitting++ == 0 || fit_of(&other, part, needed) > fit_of(&best, part, needed))) {
            best = other;
        }
    }
    if (fitting > 1) {
        ob_warn(job, "%zu skeletons fit, and %s is taken; list the right one in a .cfg", fitting,
                best.file);
    }
    if (fitting > 0) {
        OB_PUSH(job, *parts, best);
    } else if (needed > 0) {
        ob_warn(job, "no skeleton of %zu bones or more was found beside it", needed);
    }
}

/* Up is Z or Y, depending on the exporter. */
static double height_of(const ObModel *model, CalParts parts) {
    vec3 low = {0};
    vec3 high = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObFloats positions = model->meshes.at[i].positions;
        for (size_t row = 0; row < positions.count; row += 3) {
            glm_vec3_minv(low, &positions.at[row], low);
            glm_vec3_maxv(high, &positions.at[row], high);
        }
    }
    for (size_t i = 0; parts.at[0].kind == CAL_SKELETON && i < parts.at[0].pieces.count; i++) {
        CalTransform transform = cal_inverse(cal_usual(parts.at[0].pieces.at[i].bone.space));
        glm_vec3_minv(low, transform.translation, low);
        glm_vec3_maxv(high, transform.translation, high);
    }
    return fmaxf(high[1] - low[1], high[2] - low[2]);
}

void cal_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    CalParts *parts = ob_alloc(job, 1, sizeof *parts);
    ObTexts folders = {(const char *[]){"", ""}, 2};
    OB_NEW(job, document->models, 1);
    ObModel *model = document->models.at;
    model->name = ob_file_stem(job, file.name);
    double scale = 1;
    if (is_part(file.bytes)) {
        CalPart part = cal_read_part(job, file.name, file.bytes);
        if (part.kind == CAL_MESH || part.kind == CAL_ANIMATION) {
            add_skeleton_for(job, &part, companions, parts);
            ob_add_int(job, &model->attributes, OB_ATTR_JOINS_RIG, 1);
        }
        OB_PUSH(job, *parts, part);
    } else {
        folders = (ObTexts){0};
        *parts = read_all_listed(job, file, companions, &folders);
        scale = cal_scale(job, file.bytes);
        ob_add_bytes(job, &model->attributes, CAL_ATTR_CONFIG, file.bytes);
    }
    for (size_t i = 0; i < parts->count; i++) {
        parts->at[i].origin = (int32_t)i;
    }
    cal_to_document(job, *parts, folders, model);
    document->encoding = parts;
    document->metres_per_unit =
        scale * height_of(model, *parts) > TALLEST_METRES ? scale / 100 : scale;
}
