#include "formats/quake/remaster.h"

#include "anim/edit.h"
#include "anim/frames.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/colours.h"
#include "formats/quake/palettes.h"
#include "image/pixels.h"

/* A file's materials are all skins, but a scene's may also be those of further parts. */
static bool are_all_skins(const ObModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (model->meshes.at[i].face_materials.count > 0) {
            return false;
        }
    }
    return true;
}

/* Each picture of a skin group is a variant too. */
static void add_pictures(ObRemaster *remaster, size_t skin) {
    const ObMaterial *material = &remaster->model.materials.at[skin];
    for (size_t i = 0; material->images.count > 1 && i < material->images.count; i++) {
        ObLook look = remaster->looks.at[skin];
        look.name = ob_print(remaster->job, "%s_%zu", material->name, i);
        look.maps[OB_COLOUR_MAP] = material->images.at[i];
        look.extras = ob_json_new_object(remaster->job);
        ob_json_int(look.extras, "skin", (int64_t)skin);
        ob_json_float(look.extras, "until", material->image_ends.at[i]);
        if (i == 0) {
            remaster->looks.at[skin] = look;
        } else {
            OB_PUSH(remaster->job, remaster->looks, look);
        }
    }
}

/* A model with a fitted skeleton has its clips' frames one after the other, as a save bakes them.
 */
static void number_frames(ObRemaster *remaster) {
    ObClips clips = remaster->model.clips;
    bool is_fitted = false;
    for (size_t i = 0; i < clips.count; i++) {
        is_fitted = is_fitted || OB_FIND_ATTRIBUTE(clips.at[i].attributes, OB_ATTR_FRAME_NAMES);
    }
    int64_t next = 0;
    for (size_t i = 0; i < clips.count; i++) {
        const ObClip *clip = &clips.at[i];
        const ObTrack *track = clip->tracks.at;
        ObJson *extras = remaster->clip_extras.at[i];
        if (clip->tracks.count == 1 && track->channel == OB_FRAME) {
            ob_json_int(extras, "first_frame", (int64_t)track->values.at[0]);
            ob_json_int(extras, "last_frame", (int64_t)track->values.at[track->values.count - 1]);
        } else if (is_fitted) {
            size_t noted = ob_noted_frame_names(remaster->job, clip).count;
            double rate = clip->rate > 0 ? clip->rate : QUAKE_FPS;
            ob_json_int(extras, "first_frame", next);
            next += (int64_t)(clip->rate == 0 && noted > 0
                                  ? noted
                                  : ob_frame_moments(remaster->job, clip, rate).count);
            ob_json_int(extras, "last_frame", next - 1);
        }
    }
}

static void describe_clip(const ObClip *clip, ObJson *extras) {
    if (ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0)) {
        ob_json_bool(extras, "frame_group", true);
    }
    const char *role = ob_get_text(clip->attributes, QUAKE_ATTR_ROLE, "AUTO");
    if (strcmp(role, "AUTO") != 0) {
        ob_json_text(extras, "role", role);
    }
}

void quake_describe_clips(ObRemaster *remaster) {
    number_frames(remaster);
    for (size_t i = 0; i < remaster->model.clips.count; i++) {
        describe_clip(&remaster->model.clips.at[i], remaster->clip_extras.at[i]);
    }
}

void md2_remaster(ObRemaster *remaster) {
    const ObModel *model = &remaster->model;
    for (size_t i = 0; i < model->materials.count; i++) {
        ObLook *look = &remaster->looks.at[i];
        look->blending = OB_OPAQUE;
        look->is_pixelated = true;
        look->is_two_sided = false;
        look->is_variant = look->is_variant || are_all_skins(model);
        look->extras = ob_json_new_object(remaster->job);
        if (look->is_variant) {
            ob_json_int(look->extras, "skin", (int64_t)i);
        }
        add_pictures(remaster, i);
    }
    quake_describe_clips(remaster);
}

void quake_add_glow(ObRemaster *remaster, ObLook *look) {
    ObJob *job = remaster->job;
    QuakeColouring colouring = quake_colouring(job, remaster->request, &remaster->model);
    const ObImage *skin = &remaster->images.at[look->maps[OB_COLOUR_MAP]];
    ObImage glow = ob_is_indexed(skin) ? *skin
                                       : quake_coloured(job, colouring, remaster->images,
                                                        &(ObMaterial){0}, skin, NULL);
    OB_UNSHARE(job, glow.pixels);
    OB_UNSHARE(job, glow.palette);
    memset(glow.palette.at, 0, 4 * (size_t)QUAKE_FIRST_FULLBRIGHT);
    ObBytes shown = ob_shown_pixels(remaster, look->maps[OB_COLOUR_MAP]);
    bool glows = false;
    for (size_t i = 0; i < glow.pixels.count; i++) {
        bool is_fullbright = ob_pixel(&glow, i)[3] > 0;
        glow.pixels.at[i] = is_fullbright ? glow.pixels.at[i] : 0;
        glows = glows || (is_fullbright && shown.at[i]);
    }
    if (glows) {
        glow.name = ob_print(job, "%s_glow", skin->name);
        look->maps[OB_GLOW_MAP] = (int32_t)remaster->images.count;
        OB_APPEND(job, remaster->images, glow);
    }
}

void mdl_remaster(ObRemaster *remaster) {
    md2_remaster(remaster);
    ObAttributes attributes = remaster->model.attributes;
    QuakeColouring colouring = quake_colouring(remaster->job, remaster->request, &remaster->model);
    for (ObLook *look = remaster->looks.at; look < remaster->looks.at + remaster->looks.count;
         look++) {
        look->blending = colouring.has_holes ? OB_CUT_OUT : OB_OPAQUE;
        if (!colouring.is_hexen && look->maps[OB_COLOUR_MAP] != OB_NONE &&
            look->maps[OB_GLOW_MAP] == OB_NONE) {
            quake_add_glow(remaster, look);
        }
    }
    ObJson *extras = remaster->node_extras.at[0];
    ob_extra_attribute(extras, OB_FIND_ATTRIBUTE(attributes, QUAKE_ATTR_FLAGS));
    ob_extra_attribute(extras, OB_FIND_ATTRIBUTE(attributes, QUAKE_ATTR_SYNC));
    ObDoubles eye = ob_get_floats(attributes, QUAKE_ATTR_EYE);
    if (eye.count == 3) {
        ob_extra_vector(remaster, extras, "eye", eye.at);
    }
}
