#include "formats/quake/converting.h"

#include "base/name_map.h"
#include "base/text.h"
#include "base/vectors.h"
#include "convert/bake.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/figure.h"
#include "formats/quake/kinds.h"
#include "formats/quake/mdl.h"
#include "mesh/moving.h"

/* A frame's name also needs room for its number. */
enum { LONGEST_NAME = 12, NAME_TAIL = 4 };

ObModel quake_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    if (model->materials.count > 1 ||
        (model->materials.count > 0 && model->materials.at[0].images.count > 1)) {
        ob_warn(job, "skins-lost", "only the first skin is kept");
    }
    if (ob_get_int(model->attributes, QUAKE_ATTR_FLAGS, 0) & ~MDL_HOLES) {
        ob_warn(job, "flags-lost", "the model's flags, such as trails, are left out");
    }
    return *model;
}

/* Clips are told apart by their frames' names, less the digits at the end. */
static void name_clips(ObJob *job, ObModel *model) {
    OB_UNSHARE(job, model->clips);
    ObNameMap taken = {0};
    for (size_t i = 0; i < model->clips.count; i++) {
        if (model->clips.at[i].origin != OB_NONE) {
            ob_add_name(job, &taken, model->clips.at[i].name, 0);
            continue;
        }
        const char *own = *model->clips.at[i].name ? model->clips.at[i].name : "clip";
        /* A last digit is followed by an underscore, which leaves a frame's number three digits. */
        double frames = model->clips.at[i].seconds * fmax(model->clips.at[i].rate, QUAKE_FPS);
        size_t longest = LONGEST_NAME - (frames > 998 && ob_is_digit(own[strlen(own) - 1]));
        const char *start = ob_cut_text(job, own, longest - NAME_TAIL);
        const char *stem = strlen(own) <= longest
                               ? own
                               : ob_print(job, "%s%s", start, ob_text_tail(own, NAME_TAIL));
        const char *name = ob_print(job, ob_is_digit(stem[strlen(stem) - 1]) ? "%s_" : "%s", stem);
        for (size_t tries = 2; !ob_add_name(job, &taken, name, 0); tries++) {
            stem = ob_print(job, "%s%zu", start, tries);
            name = ob_print(job, "%s_", stem);
        }
        if (stem != own) {
            ob_note(job, "clip-renamed", OB_CULPRIT(CLIP, own),
                    "frame names are short and tell the clips, so \"%s\" becomes \"%s\"", own,
                    stem);
        }
        model->clips.at[i].name = name;
    }
}

static void place(ObJob *job, QuakeKind kind, bool is_md2, ObModel *baked) {
    ObMesh *mesh = baked->meshes.at;
    mat4 matrix = GLM_MAT4_IDENTITY_INIT;
    quake_find_place(kind, is_md2, mesh, quake_faces_of_part(job, baked, ""), matrix[3]);
    /* The frames of clips have just been baked, and are too many to copy. */
    size_t own = baked->clips.count > 0 ? mesh->frames.count : 0;
    ObFrames frames = mesh->frames;
    mesh->frames.count -= own;
    *mesh = ob_moved_mesh(job, mesh, matrix[0]);
    for (size_t i = 0; i < own; i++) {
        ob_move_points(frames.at[i].positions, matrix[0]);
    }
    mesh->frames = own > 0 ? frames : mesh->frames;
}

static ObModel from_common(ObJob *job, const ObWriteRequest *request, bool is_md2, ObImages *images,
                           const ObModel *model) {
    ObModel named = quake_mark_parts(job, request, model);
    name_clips(job, &named);
    /* A player's clips have fixed lengths, but those of another game have lost their rate on the
     * way. Without one, a clip that is no cycle would get a further frame. */
    for (size_t i = 0; quake_stated_kind(request) == QUAKE_PLAYER && i < named.clips.count; i++) {
        named.clips.at[i].rate = named.clips.at[i].rate > 0 ? named.clips.at[i].rate : QUAKE_FPS;
    }
    for (size_t i = 0; request->is_from_kin && i < model->nodes.count; i++) {
        if (ob_starts_ignoring_case(model->nodes.at[i].name, "tag_")) {
            ob_warn_on(job, "tags-lost", OB_CULPRIT(NODE, model->nodes.at[i].name),
                       "MDL and MD2 hold no tags, so \"%s\" is left out", model->nodes.at[i].name);
        }
    }
    ObModel baked = ob_bake_frames(job, &named, QUAKE_FPS);
    for (size_t i = 0; i < baked.clips.count; i++) {
        baked.clips.at[i].name = model->clips.at[i].name;
    }
    ObMesh *mesh = baked.meshes.at;
    if (ob_face_count(mesh) == 0) {
        ob_fail(job, OB_CANT_HOLD, "\"%s\" has no faces to write", model->name);
    }
    /* With no clips, a single mesh's shapes are the frames. */
    if (model->clips.count == 0 && model->meshes.count == 1 && model->nodes.count == 0) {
        mesh->frames = model->meshes.at[0].frames;
    }
    if (ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4).count > 0) {
        ob_warn(job, "vertex-colours-lost", "Quake's formats hold no vertex colours");
    }
    if (model->origin == OB_NONE && !request->is_from_kin &&
        !ob_get_int(request->options, QUAKE_OPT_KEEPS_ORIGIN, 0)) {
        place(job, quake_kind(request), is_md2, &baked);
    }
    /* A model that has only gained a skeleton has its skins already. */
    if (!ob_get_int(model->attributes, OB_ATTR_REBUILT, 0) || mesh->face_materials.count > 0) {
        quake_give_parts_skins(job, request, is_md2, images, &baked);
    }
    return baked;
}

ObModel md2_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    return from_common(job, request, true, images, model);
}

ObModel mdl_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    return from_common(job, request, false, images, model);
}
