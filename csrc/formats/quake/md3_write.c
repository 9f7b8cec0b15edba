#include <math.h>

#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/kinds.h"
#include "formats/quake/md3_player.h"
#include "formats/quake/md3_surfaces.h"
#include "formats/quake/md3_tags.h"
#include "formats/quake/prepare.h"
#include "formats/quake/quake.h"
#include "image/tga.h"
#include "image/thumbnail.h"

static ObBytes write_part(ObJob *job, const ObWriteRequest *request, const Md3Part *part,
                          Md3Looks looks, size_t skin_count, ObCompanions *companions) {
    Md3Baked baked = md3_bake(job, part);
    Md3File file = {.frames = baked.frames, .tags = baked.tags};
    if (part->base) {
        file.header = part->base->header;
    } else {
        const char *folder = quake_folder_in_game(job, request->companions);
        const char *path =
            ob_cut_text(job, ob_print(job, "%s%s", folder, part->name), MD3_NAME_SIZE - 1);
        ob_copy_bytes(file.header.name, path, strlen(path));
    }
    file.header.frame_count = (int32_t)baked.mesh.frames.count;
    file.header.tag_count = (int32_t)part->tags.count;
    md3_write_surfaces(job, request, part, &baked, looks, &file, companions);
    if (ob_layer_floats(&baked.mesh, "colour", OB_PER_VERTEX, 4).count > 0) {
        ob_warn(job, "vertex-colours-lost", "Quake's formats hold no vertex colours");
    }
    for (size_t i = 0; i < file.surfaces.count; i++) {
        skin_count = OB_MAX(skin_count, file.surfaces.at[i].textures.count);
    }
    md3_write_skins(job, part, &file, skin_count, companions);
    return md3_encode(job, file, part->base);
}

static void give_base(const ObWriteRequest *request, const Md3Encoding *earlier, size_t index,
                      Md3Part *part) {
    if (earlier) {
        part->earlier = &earlier->parts[index];
        part->earlier_mesh = &request->earlier->models.at[0].meshes.at[index];
        part->base = request->base ? part->earlier : NULL;
    }
}

/* Returns a picture of the head in that skin. */
static ObBytes drawn_icon(ObJob *job, const ObWriteRequest *request, const Md3Part *head,
                          Md3Looks looks, size_t skin) {
    enum { ICON_SIZE = 64 };
    ObModel model = head->model;
    OB_UNSHARE(job, model.materials);
    for (size_t i = 0; i < model.materials.count; i++) {
        ObInts own = looks.all.at[looks.of_material[i]].materials;
        model.materials.at[i] = head->model.materials.at[own.at[skin < own.count ? skin : 0]];
    }
    ObImage icon = ob_thumbnail(job, request->document->images, &model,
                                (ObSitting){NULL, OB_FACING_X, ICON_SIZE});
    return ob_write_tga(job, &icon, NULL);
}

/* An icon that is there stays. A skin that was read without one gets none, unless it is saved
 * fresh. */
static void add_icon(ObJob *job, const ObWriteRequest *request, const Md3Part *head, Md3Looks looks,
                     size_t skin, ObCompanions *companions) {
    const char *name = md3_icon_name(job, head->endings.at[skin]);
    const ObFile *own = ob_find_file(request->companions, name);
    if (own || !head->base || skin >= OB_MAX(head->base->skins.count, 1)) {
        ObBytes bytes = own ? own->bytes : drawn_icon(job, request, head, looks, skin);
        OB_PUSH(
            job, *companions,
            (ObCompanion){.wanted = name, .name = name, .bytes = bytes, .occasion = OB_IF_ABSENT});
    }
}

static ObBytes write_player(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                            const Md3Encoding *earlier, ObCompanions *companions) {
    Md3Part parts[MD3_PARTS];
    for (size_t i = 0; i < MD3_PARTS; i++) {
        parts[i] = (Md3Part){i > 0 ? ob_print(job, "%s.md3", md3_part_names[i]) : request->name,
                             .joint = OB_NONE, .is_of_player = true};
        give_base(request, earlier, i, &parts[i]);
    }
    ObWriteRequest placing = *request;
    ob_set_text(job, &placing.options, QUAKE_OPT_KIND, "PLAYER");
    quake_place_replacement(job, &placing, model, parts[MD3_LOWER].offset);
    Md3Animations list = md3_divide_player(job, model, earlier, parts);
    Md3Looks looks = md3_looks_of(job, model);
    ObTexts endings = md3_skin_endings(job, model, looks, request->name, earlier);
    /* The game loads a skin only if all three parts have it. */
    size_t skin_count = endings.count;
    for (size_t i = 0; i < MD3_PARTS; i++) {
        parts[i].endings = endings;
    }
    for (size_t i = MD3_UPPER; i < MD3_PARTS; i++) {
        ObBytes bytes = write_part(job, request, &parts[i], looks, skin_count, companions);
        ob_add_fixed_companion(job, companions, parts[i].name, bytes);
    }
    for (size_t skin = 0; skin < skin_count; skin++) {
        add_icon(job, request, &parts[MD3_HEAD], looks, skin, companions);
    }
    const Md3Animations *before = earlier && request->base ? &earlier->animations : NULL;
    ob_add_fixed_companion(job, companions, MD3_ANIMATIONS_FILE,
                           md3_write_animations(job, &list, before));
    return write_part(job, request, parts, looks, skin_count, companions);
}

/* A clip's only name in the file is that of its frames. */
static void pass_on_names(ObJob *job, const ObWriteRequest *request, QuakeTimeline timeline) {
    ObClips before = request->earlier ? request->earlier->models.at[0].clips : (ObClips){0};
    for (size_t i = 0; i < timeline.spans.count; i++) {
        QuakeSpan span = timeline.spans.at[i];
        if (!span.clip) {
            continue;
        }
        if (ob_in_range(span.clip->origin, before.count) &&
            strcmp(before.at[span.clip->origin].name, span.name) != 0) {
            for (size_t k = 0; k < span.count; k++) {
                timeline.frames.at[span.first + k].name =
                    quake_frame_name(job, span.name, k, span.count);
            }
        }
        if (span.clip->rate > 0 && fabs(span.clip->rate - QUAKE_FPS) > 1e-6 &&
            fabs(span.clip->rate * span.clip->seconds - (double)span.count) < 0.5) {
            ob_warn_on(job, "rate-differs", OB_CULPRIT(CLIP, span.name),
                       "the game plays 10 frames a second, so the %zu frames of \"%s\" last %g s "
                       "there, not %g s",
                       span.count, span.name, (double)span.count / QUAKE_FPS, span.clip->seconds);
        }
    }
}

static ObModel with_a_material(ObJob *job, ObModel model) {
    size_t faces = 0;
    for (size_t i = 0; i < model.meshes.count; i++) {
        faces += ob_face_count(&model.meshes.at[i]);
    }
    if (faces > 0 && model.materials.count == 0) {
        OB_APPEND(job, model.materials, ((ObMaterial){model.name, OB_NONE, .texture = ""}));
    }
    bool has_tag = false;
    for (size_t i = 0; i < model.nodes.count; i++) {
        has_tag = has_tag || md3_tag_name(job, &model.nodes.at[i]);
    }
    if (faces == 0 && !has_tag && model.origin == OB_NONE) {
        ob_fail(job, OB_CANT_HOLD, "\"%s\" has no faces to write", model.name);
    }
    return model;
}

static void report_team_colours(ObJob *job, const ObWriteRequest *request) {
    if (!request->is_converted || !ob_same_name(request->name, "player.md3")) {
        return;
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    if (strcmp(request->whole->format, ob_quake_mdl_format.name) == 0 ||
        ob_same_name(original.folder, "progs/") || (original.model && !original.is_md2)) {
        ob_warn(job, "team-colours-lost",
                "an MD3's skin has no team colours, so all players look alike; an MDL keeps them");
    }
}

ObBytes md3_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    if (request->document->models.count != 1) {
        ob_fail(job, OB_CANT_HOLD, "an MD3 holds one model");
    }
    ObModel model = with_a_material(job, request->document->models.at[0]);
    bool was_md3 = request->earlier && strcmp(request->earlier->format, ob_md3_format.name) == 0;
    const Md3Encoding *earlier = was_md3 ? request->earlier->encoding : NULL;
    bool was_player = earlier && earlier->part_count == MD3_PARTS;
    if (md3_is_player(job, request, &model)) {
        return write_player(job, request, &model, was_player ? earlier : NULL, companions);
    }
    if (strcmp(ob_get_text(request->options, QUAKE_OPT_KIND, ""), "QUAKE3_PLAYER") == 0) {
        ob_warn(job, "player-merged",
                "it is written as one file, which Quake III takes for no player; give it a "
                "tag_torso and a tag_head, and name the file lower.md3");
    }
    Md3Part part = {request->name, .joint = OB_NONE};
    if (was_player) {
        ob_note(job, "player-merged", OB_NO_CULPRIT,
                "the player's three parts become one file; save as lower.md3 to keep them apart");
        model = md3_at_games_rate(job, &model);
    } else if (!request->is_converted) {
        give_base(request, earlier, 0, &part);
        model = quake_as_written(job, &model);
    }
    report_team_colours(job, request);
    part.model = model;
    part.timeline = quake_timeline(job, request, &part.model);
    pass_on_names(job, request, part.timeline);
    quake_place_replacement(job, request, &model, part.offset);
    for (size_t i = 0; i < model.nodes.count; i++) {
        if (md3_tag_name(job, &model.nodes.at[i])) {
            OB_PUSH(job, part.tags, (int32_t)i);
        }
    }
    Md3Looks looks = md3_looks_of(job, &model);
    part.endings = md3_skin_endings(job, &model, looks, request->name, part.earlier);
    return write_part(job, request, &part, looks, 0, companions);
}
