#include "formats/formats.h"

#include "archives/index.h"
#include "archives/kinds.h"
#include "base/cursor.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/cal3d/cal3d.h"
#include "formats/checking.h"
#include "formats/convert.h"
#include "formats/gltf/gltf.h"
#include "formats/nwn/nwn.h"
#include "formats/picotron/picotron.h"
#include "formats/quake/md5/md5.h"
#include "formats/quake/quake.h"
#include "formats/tomb/level.h"
#include "formats/tomb/tomb.h"

const ObFormat *const ob_formats[] = {
    &ob_md2_format,
    &ob_quake_mdl_format,
    &ob_md3_format,
    &ob_md5_format,
    &ob_wad_format,
    &ob_wad2_format,
    &ob_tr_anim_format,
    &ob_trw_format,
    &ob_tr_level_format,
    /* These come before Picotron's, whose texts start with a brace too. */
    &ob_glb_format,
    &ob_gltf_format,
    &ob_picotron_gfx_format,
    &ob_picotron_anim_format,
    &ob_picotron_scrub_format,
    &ob_picotron_pod_format,
    &ob_nwn_binary_format,
    &ob_cal3d_format,
    &ob_cal3d_binary_format,
    &ob_cal3d_xml_format,
    /* This comes last, since it goes by words that any other's names may hold. */
    &ob_nwn_ascii_format,
    NULL,
};

/* These are other kinds of file that turn up under our extensions. */
static const struct {
    const char *magic, *kind;
} other_kinds[] = {
    {"version https://git-lfs", "a pointer of Git LFS, whose file is yet to be fetched"},
    {"INTERQUAKEMODEL", "an Inter-Quake Model (IQM), which oldbones does not read"},
    {"IDST", "a Half-Life or Source model"},
    {"IDSQ", "a Half-Life animation file"},
    {"MDL3", "a 3D GameStudio model"},
    {"MDL4", "a 3D GameStudio model"},
    {"MDL5", "a 3D GameStudio model"},
    {"MDL7", "a 3D GameStudio model"},
    {"MD16", "a QuakeForge 16-bit model"},
    {"IWAD", "a Doom WAD"},
    {"PWAD", "a Doom WAD"},
    {"WAD2", "a Quake texture WAD"},
    {"Wad2", "a .wad2 of the earliest WadTool, which later ones don't read either"},
    {"WAD3", "a Half-Life texture WAD"},
};

static _Noreturn void refuse(ObJob *job, ObBytes bytes) {
    const char *archive = ob_archive_kind(bytes);
    if (archive && ob_has_magic(bytes, "BIFF")) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: this is %s, which holds no names; open the KEY file that lists it",
                archive);
    }
    if (archive && ob_has_index(bytes)) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: this is %s; name a model in it, as in ARCHIVE/MODEL, or open it as a game",
                archive);
    }
    if (archive) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: this is %s; unpack it, and open a model from it",
                archive);
    }
    const char *known = "";
    for (size_t i = 0; ob_formats[i]; i++) {
        known = ob_print(job, "%s%s%s", known, i > 0 ? ", " : "", ob_formats[i]->title);
    }
    const char *kind = bytes.count == 0 ? "an empty file" : "no model that oldbones knows";
    for (size_t i = 0; i < OB_COUNT(other_kinds); i++) {
        kind = ob_has_magic(bytes, other_kinds[i].magic) ? other_kinds[i].kind : kind;
    }
    ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: this is %s; expected one of: %s", kind, known);
}

const ObFormat *ob_format_of(ObBytes bytes) {
    if (ob_archive_kind(bytes)) {
        return NULL;
    }
    const ObFormat *const *format = ob_formats;
    while (*format && !(*format)->sniff(bytes)) {
        format++;
    }
    return *format;
}

ObDocument *ob_read(ObJob *job, ObFile file, ObFiles companions) {
    if (file.bytes.count > OB_MAX_FILE_BYTES) {
        ob_fail(job, OB_OVER_LIMIT, "it passes the limit of 1 GiB a file");
    }
    const ObFormat *format = ob_format_of(file.bytes);
    if (!format) {
        level_refuse_other_kinds(job, file);
        refuse(job, file.bytes);
    }
    size_t file_bytes = file.bytes.count;
    for (size_t i = 0; i < companions.count; i++) {
        file_bytes += companions.at[i].bytes.count;
    }
    ob_allow_for_files(job, file_bytes);
    ObDocument *document = ob_alloc(job, 1, sizeof *document);
    document->format = format->name;
    document->metres_per_unit = format->metres_per_unit;
    format->read(job, file, companions, document);
    job->file_allowance = 0;
    ob_validate_document(job, document);
    return document;
}

ObTexts ob_needs(ObJob *job, ObFile file, bool is_companion) {
    const ObFormat *format = ob_format_of(file.bytes);
    ob_allow_for_files(job, file.bytes.count);
    ObTexts names = format && format->needs ? format->needs(job, file, is_companion) : (ObTexts){0};
    job->file_allowance = 0;
    return names;
}

ObTexts ob_adopted(ObJob *job, ObFile file, ObFiles nearby) {
    const ObFormat *format = ob_format_of(file.bytes);
    return format && format->adopted ? format->adopted(job, file, nearby) : (ObTexts){0};
}

ObFiles ob_one_file(ObJob *job, const char *name, ObBytes bytes) {
    return (ObFiles){ob_clone(job, &(ObFile){name, bytes}, 1, sizeof(ObFile)), 1};
}

const ObFile *ob_find_file(ObFiles files, const char *name) {
    for (size_t i = 0; i < files.count; i++) {
        if (ob_same_name(files.at[i].name, name)) {
            return &files.at[i];
        }
    }
    return NULL;
}

const ObFormat *ob_format_named(ObJob *job, const char *name) {
    for (size_t i = 0; ob_formats[i]; i++) {
        if (strcmp(ob_formats[i]->name, name) == 0) {
            return ob_formats[i];
        }
    }
    ob_fail(job, OB_BAD_ARGUMENT, "there is no format named \"%s\"", name);
}

ObFiles ob_write(ObJob *job, const char *format, const ObWriteRequest *request,
                 ObCompanions *companions) {
    const ObFormat *target = ob_format_named(job, format);
    if (!target->write) {
        const ObFormat *other = ob_format_named(job, target->saved_as);
        ob_fail(job, OB_BAD_ARGUMENT, "a %s is read only; save its models as %.*s", target->title,
                (int)strcspn(other->extensions, " "), other->extensions);
    }
    ObWriteRequest asked = *request;
    asked.base = ob_get_int(request->options, OB_OPT_FRESH, 0) ? NULL : request->base;
    ObWriteRequest converted = ob_convert(job, &asked, target);
    converted.earlier = converted.is_converted ? NULL : request->base;
    converted.longest_stem = (size_t)target->longest_stem;
    ObBytes bytes = target->write(job, &converted, companions);
    ObFiles files = {0};
    for (size_t i = 0; i < companions->count; i++) {
        OB_PUSH(job, files, (ObFile){companions->at[i].name, companions->at[i].bytes});
    }
    OB_PUSH(job, files, (ObFile){request->name, bytes});
    if (target->check && ob_get_int(request->options, OB_OPT_CHECKS, 1)) {
        ob_check_written(job, &converted, files);
    }
    return files;
}
