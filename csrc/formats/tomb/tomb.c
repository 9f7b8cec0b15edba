#include "formats/tomb/tomb.h"

#include "formats/tomb/attributes.h"
#include "formats/tomb/checks.h"
#include "formats/tomb/companions.h"
#include "formats/tomb/converting.h"
#include "formats/tomb/from_document.h"
#include "formats/tomb/lara.h"
#include "formats/tomb/level.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/making.h"
#include "formats/tomb/moves.h"
#include "formats/tomb/new_motion.h"
#include "formats/tomb/remaster.h"
#include "formats/tomb/slot_choice.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/sound_carrying.h"
#include "formats/tomb/standalone.h"
#include "formats/tomb/timing.h"
#include "formats/tomb/to_document.h"
#include "formats/tomb/wad.h"
#include "formats/tomb/wad2.h"

static bool wad_sniff(ObBytes bytes) {
    return bytes.count >= 4 &&
           (ob_load_i32(bytes.at) == WAD_VERSION || ob_load_i32(bytes.at) == WAD_TRNG_VERSION);
}

static TombWad *read_records(ObJob *job, const ObFormat *format, ObFile file, ObFiles companions) {
    TombWad *wad = ob_alloc(job, 1, sizeof *wad);
    *wad = (TombWad){.game = TOMB_TR4, .format = format, .file = file, .companions = companions};
    if (format == &ob_wad_format) {
        wad_read(job, wad);
        wad_note_companions(job, wad);
    } else if (format == &ob_tr_level_format) {
        level_read(job, wad);
    } else {
        (format == &ob_wad2_format  ? wad2_read
         : format == &ob_trw_format ? trw_read
                                    : anim_read)(job, wad);
    }
    wad->stored_images = wad->images;
    for (TombObject *object = wad->objects.at; object < wad->objects.at + wad->objects.count;
         object++) {
        object->before = object;
        object->same_tree = true;
        for (size_t i = 0; i < object->animations.count; i++) {
            object->animations.at[i].before = &object->animations.at[i];
        }
    }
    return wad;
}

static void read_any(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    tomb_to_document(
        job, read_records(job, ob_format_named(job, document->format), file, companions), document);
}

static const TombWad *base_of(const ObWriteRequest *request) {
    const ObFormat *const formats[] = {&ob_wad_format, &ob_wad2_format, &ob_tr_anim_format,
                                       &ob_trw_format, &ob_tr_level_format};
    const TombWad *base = NULL;
    for (size_t i = 0; !base && i < OB_COUNT(formats); i++) {
        base = ob_base_encoding(request, formats[i]);
    }
    return base;
}

/* The option `into` names a wad among the companions to put the models into, or none if it is
 * empty. Without it they go back where they came from, unless some were chosen or the option
 * `game` names another. */
static const TombWad *layout_for(ObJob *job, const ObWriteRequest *request,
                                 const ObFormat *format) {
    const TombWad *base = base_of(request);
    const char *into = ob_get_text(request->options, OB_OPT_INTO,
                                   OB_FIND_ATTRIBUTE(request->options, OB_OPT_MODELS) ? "" : NULL);
    if (!into || !*into) {
        bool goes_back = !into && base && base->format == format &&
                         ob_get_int(request->options, TOMB_ATTR_GAME, base->game) == base->game;
        return goes_back ? base : NULL;
    }
    const ObFile *file = ob_find_file(request->companions, into);
    if (!file || !format->sniff(file->bytes)) {
        ob_fail(job, OB_BAD_ARGUMENT,
                "%s is no %s; give the new file the extension of the wad that it adds to", into,
                format->title);
    }
    return read_records(job, format, *file, request->companions);
}

/* Returns the file that the models came from. A fresh encoding knows only its name and
 * companions. */
static TombWad source_of(const ObWriteRequest *request) {
    const TombWad *base = base_of(request);
    const ObDocument *document = request->document;
    if (base) {
        return *base;
    }
    const char *name = ob_get_text(request->options, OB_OPT_SOURCE, "");
    return (TombWad){
        .game = document->models.count > 0
                    ? ob_get_int(document->models.at[0].attributes, TOMB_ATTR_GAME, TOMB_TR4)
                    : TOMB_TR4,
        .file.name = ob_get_text(request->options, TOMB_OPT_FROM, name),
        .companions = request->companions};
}

/* `carried` gets the sounds that the models take along. */
static TombWad export_all(ObJob *job, const ObWriteRequest *request, const ObFormat *format,
                          const TombWad *layout, TombSounds *carried) {
    for (size_t i = 0; i < request->document->models.count; i++) {
        if (ob_get_int(request->document->models.at[i].attributes, OB_ATTR_NEEDS_RIG, 0)) {
            ob_fail(job, OB_CANT_HOLD,
                    "an animation has no meshes to make a wad of; import it onto a rig in Blender");
        }
    }
    const TombWad *base = base_of(request);
    bool stays = layout && layout == base;
    TombObjects others = layout && !stays ? layout->objects : (TombObjects){0};
    TombMoves moves = tomb_plan_moves(job, request, tomb_target_game(request, format, layout),
                                      others, stays || format == &ob_wad_format);
    ObWriteRequest moved = *request;
    moved.document = moves.document;
    TombWad wad = tomb_from_document(job, &moved, format, base, layout);
    ObInts played = tomb_finish_moves(job, &moves, &wad);
    if (!stays) {
        TombWad source = source_of(request);
        *carried =
            tomb_carried_sounds(job, &source, wad.game, played, tomb_moves_whole_wad(request));
    }
    return wad;
}

static ObBytes write_wad(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    int32_t game = ob_get_int(request->options, TOMB_ATTR_GAME, TOMB_TR4);
    if (tomb_native_game(game) != TOMB_TR4) {
        ob_fail(job, OB_BAD_ARGUMENT, "a .wad is for Tomb Raider 4 or TRNG; save a .wad2 for %s",
                tomb_game_title(job, game));
    }
    const TombWad *layout = layout_for(job, request, &ob_wad_format);
    TombSounds carried = {0};
    TombWad wad = export_all(job, request, &ob_wad_format, layout, &carried);
    /* Its companions go with a model that leaves its wad for a new one, or is encoded afresh. */
    TombWad source = source_of(request);
    source.objects = base_of(request) ? source.objects : wad.objects;
    wad_write_companions(job, request, &wad, layout ? layout : &source, !layout, carried,
                         companions);
    return wad_write(job, &wad);
}

static ObBytes write_wad2(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    const TombWad *layout = layout_for(job, request, &ob_wad2_format);
    TombSounds carried = {0};
    TombWad wad = export_all(job, request, &ob_wad2_format, layout, &carried);
    tomb_report_doubles(job, &wad);
    TombWad source = source_of(request);
    bool changes_game = tomb_native_game(source.game) != tomb_native_game(wad.game);
    ObBytes outdated = changes_game ? tomb_companion(job, &source, ".xml").bytes : (ObBytes){0};
    wad2_write_companions(job, request, layout, outdated, carried, companions);
    return wad2_write(job, &wad);
}

/* A file of one clip needs the meshes only for its boxes, so their looks are no concern of it. */
static ObWriteRequest without_materials(ObJob *job, const ObWriteRequest *request) {
    ObWriteRequest bare = *request;
    ObDocument *document = ob_clone(job, request->document, 1, sizeof *document);
    OB_UNSHARE(job, document->models);
    ObModel *model = document->models.at;
    model->materials.count = 0;
    OB_UNSHARE(job, model->meshes);
    for (size_t i = 0; i < model->meshes.count; i++) {
        model->meshes.at[i].face_materials.count = 0;
    }
    bare.document = document;
    return bare;
}

/* The option `clips` says which of several to write. */
static ObBytes write_standalone(ObJob *job, const ObWriteRequest *request, const ObFormat *format) {
    const ObDocument *document = request->document;
    size_t count = document->models.count == 1 && document->models.at[0].nodes.count > 0
                       ? document->models.at[0].clips.count
                       : 0;
    int32_t number = ob_get_int(request->options, OB_OPT_CLIPS, count == 1 ? 0 : OB_NONE);
    if (!ob_in_range(number, count) || ob_get_ints(request->options, OB_OPT_CLIPS).count > 1) {
        ob_fail(job, OB_CANT_HOLD,
                "%s holds one clip of one jointed model; choose the model and the clip",
                format->title);
    }
    const TombWad *base = base_of(request);
    ObWriteRequest bare = without_materials(job, request);
    TombWad wad =
        tomb_from_document(job, &bare, format, base, base && base->format == format ? base : NULL);
    if (base && base->format->is_only_clip && base->format != format) {
        ob_warn(job, "links-unknown",
                "the links of a .trw count from its own number, which neither file holds; "
                "import it onto its rig to keep them right");
    }
    const TombAnimation *animation = &wad.objects.at[0].animations.at[number];
    ObCulprit outer = ob_work_on(job, animation->culprit);
    ObBytes bytes = format == &ob_trw_format ? trw_write(job, &wad, animation, number)
                                             : anim_write(job, &wad, animation);
    ob_work_on(job, outer);
    return bytes;
}

static ObBytes write_anim(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    (void)companions;
    return write_standalone(job, request, &ob_tr_anim_format);
}

static ObBytes write_trw(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    (void)companions;
    return write_standalone(job, request, &ob_trw_format);
}

static ObAttributes stats(ObJob *job, const ObDocument *document) {
    int32_t counts[4] = {0};
    for (size_t i = 0; i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        counts[ob_get_int(model->attributes, TOMB_ATTR_STATIC, 0) != 0]++;
        counts[2] += (int32_t)model->clips.count;
        for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
             clip++) {
            for (size_t k = 0; k < clip->events.count; k++) {
                ObInts origin = ob_get_ints(clip->events.at[k].attributes, TOMB_ATTR_ORIGIN);
                counts[3] += origin.count == 2 && origin.at[1] == 0;
            }
        }
    }
    const ObIntsName names[] = {TOMB_STAT_MOVEABLES, TOMB_STAT_STATICS, TOMB_STAT_ANIMATIONS,
                                TOMB_STAT_STATE_CHANGES};
    ObAttributes list = {0};
    for (size_t i = 0; i < OB_COUNT(names); i++) {
        ob_add_int(job, &list, names[i], counts[i]);
    }
    const TombWad *wad = document->encoding;
    for (size_t i = 0; wad && i < wad->stats.count; i++) {
        OB_PUSH(job, list, wad->stats.at[i]);
    }
    return list;
}

#define TOMB_FORMAT                                                                                \
    .game = "tomb", .attributes = tomb_attributes, .holds_quads = true,                            \
    .key_boxes = tomb_key_boxes, .make = tomb_make, .facing = OB_FACING_MINUS_Y,                   \
    .to_common = tomb_to_common, .from_common = tomb_from_common, .metres_per_unit = 1.0 / 512,    \
    .read = read_any, .slot_names = tomb_slot_names, .stats = stats, .assemble = tomb_assemble,    \
    .change_timing = tomb_change_timing, .moves_only_root = true, .key_rate = TOMB_TICKS,          \
    .ground_speed = tomb_speed_of, .take_travel = tomb_take_travel, .mirror = tomb_mirror,         \
    .remaster = tomb_remaster

const ObFormat ob_wad_format = {"trle-wad",
                                "Tomb Raider WAD",
                                ".wad",
                                TOMB_FORMAT,
                                .holds_many = true,
                                .check = tomb_check,
                                .step = tomb_step,
                                .sound_extensions = ".sam .sfx",
                                .sound_names = tomb_sound_names,
                                .sniff = wad_sniff,
                                .write = write_wad,
                                .needs = wad_companion_names,
                                .needs_to_write = wad_present_companions};
const ObFormat ob_wad2_format = {"wad2",
                                 "Tomb Editor WAD2",
                                 ".wad2",
                                 TOMB_FORMAT,
                                 .holds_many = true,
                                 .check = tomb_check,
                                 .step = tomb_step,
                                 .shows_backs = true,
                                 .sound_extensions = ".xml",
                                 .sound_names = tomb_sound_names,
                                 .sniff = wad2_sniff,
                                 .write = write_wad2,
                                 .needs = wad2_companion_names,
                                 .needs_to_write = wad2_present_companions};
const ObFormat ob_tr_anim_format = {"tr-anim",          "WadTool animation",  ".anim",
                                    TOMB_FORMAT,        .is_only_clip = true, .sniff = anim_sniff,
                                    .write = write_anim};
const ObFormat ob_trw_format = {"trw",
                                "WADMerger animation",
                                ".trw",
                                TOMB_FORMAT,
                                .is_only_clip = true,
                                .sniff = trw_sniff,
                                .write = write_trw};
const ObFormat ob_tr_level_format = {
    "tr-level",          "Tomb Raider level", ".phd .tub .tr2 .tr4 .trc",
    TOMB_FORMAT,         .saved_as = "wad2",  .holds_many = true,
    .check = tomb_check, .step = tomb_step,   .sniff = level_sniff};
