#include "base/text.h"
#include "convert/axes.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/character.h"
#include "formats/cal3d/config.h"
#include "formats/cal3d/space.h"
#include "formats/cal3d/standalone.h"
#include "formats/cal3d/to_document.h"
#include "formats/companions.h"

static bool is_part(ObBytes bytes) {
    return cal_is_binary(bytes) || cal_is_xml(bytes);
}

static const char *path_of(ObJob *job, const CalEntry *entry) {
    return ob_print(job, "%s%s", entry->folder, entry->file);
}

ObTexts cal_needs(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    if (!is_companion && is_part(file.bytes)) {
        names = cal_standalone_needs(job, file.name);
    } else if (!is_companion) {
        CalEntries entries = cal_entries(job, file.bytes);
        for (size_t i = 0; i < entries.count; i++) {
            OB_PUSH(job, names, path_of(job, &entries.at[i]));
        }
    }
    return names;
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
    if (!ob_attempt(job, cal_read_in_place, &part)) {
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

void cal_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    CalParts *parts = ob_alloc(job, 1, sizeof *parts);
    ObTexts folders = {(const char *[]){"", ""}, 2};
    OB_NEW(job, document->models, 1);
    ObModel *model = document->models.at;
    model->name = ob_file_stem(job, file.name);
    ObBytes config = file.bytes;
    if (is_part(file.bytes)) {
        CalPart part = cal_read_part(job, file.name, file.bytes);
        if (part.kind == CAL_MESH || part.kind == CAL_ANIMATION) {
            cal_add_skeleton_for(job, &part, companions, parts);
            ob_add_int(job, &model->attributes, OB_ATTR_JOINS_RIG, 1);
        }
        OB_PUSH(job, *parts, part);
        config = cal_config_listing(job, *parts, companions);
    } else {
        folders = (ObTexts){0};
        *parts = read_all_listed(job, file, companions, &folders);
        ob_add_bytes(job, &model->attributes, CAL_ATTR_CONFIG, file.bytes);
    }
    for (size_t i = 0; i < parts->count; i++) {
        parts->at[i].origin = (int32_t)i;
    }
    cal_to_document(job, *parts, folders, model);
    document->encoding = parts;
    /* A .cfg's faults are reported only when it is the file that is read. */
    bool was_quiet = job->quiet;
    job->quiet = was_quiet || is_part(file.bytes);
    CalSpace space = cal_space_of(job, *parts, config);
    job->quiet = was_quiet;
    document->metres_per_unit = space.metres_per_unit;
    *model = ob_with_file_axes(job, model, space.axes);
}
