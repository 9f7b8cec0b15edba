/* Defines the format MD3, and what becomes of it in other formats. */
#include "base/cursor.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/engines.h"
#include "formats/quake/md3_player.h"
#include "formats/quake/md3_skins.h"
#include "formats/quake/ordering.h"
#include "formats/quake/quake.h"
#include "formats/quake/remaster.h"

static bool is_md3(ObBytes bytes) {
    return ob_has_magic(bytes, "IDP3");
}

static ObTexts needs_to_write(ObJob *job, const ObDocument *document, const char *target) {
    ObTexts names = {0};
    bool is_legs = md3_part_named(job, target) == MD3_LOWER && document->models.count > 0;
    ObTexts endings = is_legs ? md3_listed_endings(job, document->models.at) : (ObTexts){0};
    for (size_t i = 0; i < endings.count; i++) {
        OB_PUSH(job, names, md3_icon_name(job, endings.at[i]));
    }
    quake_ask_for_original(job, target, &names);
    return names;
}

ObModel md3_at_games_rate(ObJob *job, const ObModel *model) {
    ObModel timed = *model;
    OB_UNSHARE(job, timed.clips);
    for (size_t i = 0; model->meshes.count > 1 && i < timed.clips.count; i++) {
        timed.clips.at[i].rate = 0;
    }
    return timed;
}

static ObModel to_kin(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ObModel marked = md3_with_variants(job, model);
    return md3_at_games_rate(job, &marked);
}

static ObModel to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    if (md3_looks_of(job, model).all.count < model->materials.count) {
        ob_warn(job, "skins-lost", "only the first skin is kept");
    }
    return *model;
}

/* The writer bakes any model by itself, since it must do so for the tags of an edited one too. */
static ObModel from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                           const ObModel *model) {
    (void)job;
    (void)request;
    (void)images;
    return *model;
}

static ObModel arrange(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    return md3_is_player(job, request, model) ? *model
                                              : quake_arrange_replacement(job, request, model);
}

static void remaster(ObRemaster *remaster) {
    ObModel marked = md3_with_variants(remaster->job, &remaster->model);
    for (size_t i = 0; i < marked.materials.count; i++) {
        ObLook *look = &remaster->looks.at[i];
        look->blending = look->blending == OB_OPAQUE ? OB_OPAQUE : OB_CUT_OUT;
        look->is_two_sided = false;
        look->is_variant = ob_get_int(marked.materials.at[i].attributes, OB_ATTR_VARIANT, 0);
    }
    quake_describe_clips(remaster);
    for (size_t i = 0; i < marked.clips.count; i++) {
        const ObClip *clip = &marked.clips.at[i];
        ob_extra_attribute(remaster->clip_extras.at[i],
                           OB_FIND_ATTRIBUTE(clip->attributes, QUAKE_ATTR_LOOP_FRAMES));
    }
}

/* A file's surfaces are one mesh, so the document's own counts don't tell them. */
static ObAttributes stats(ObJob *job, const ObDocument *document) {
    ObAttributes found = {0};
    for (size_t i = 0; i < OB_MIN(document->models.count, 1); i++) {
        const ObModel *model = document->models.at;
        ob_add_int(job, &found, QUAKE_STAT_SURFACES, (int32_t)md3_looks_of(job, model).all.count);
        ob_add_int(job, &found, QUAKE_STAT_TAGS, (int32_t)model->nodes.count);
    }
    return found;
}

const ObFormat ob_md3_format = {"md3",
                                "Quake III MD3",
                                ".md3",
                                .game = "quake",
                                .attributes = quake_attributes,
                                .metres_per_unit = 1.0 / 32,
                                .facing = OB_FACING_X,
                                .vertex_frames = OB_ALL_VERTEX_FRAMES,
                                .replaces = true,
                                .lists_materials = true,
                                .holds_empties = true,
                                .uses_paths = true,
                                .longest_stem = 32,
                                .sniff = is_md3,
                                .needs = md3_needs,
                                .read = md3_read,
                                .needs_to_write = needs_to_write,
                                .write = md3_write,
                                .texture_names = ob_textures_of,
                                .to_kin = to_kin,
                                .to_common = to_common,
                                .from_common = from_common,
                                .arrange = arrange,
                                .remaster = remaster,
                                .check = md3_check,
                                .stats = stats,
                                .engines = quake_engine_titles,
                                .player_clips = md3_player_clips};
