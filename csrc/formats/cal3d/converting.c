#include "anim/frames.h"
#include "anim/sample.h"
#include "base/name_map.h"
#include "base/numbers.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/character.h"
#include "formats/remaster.h"

ObModel cal_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ObInts drawn = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (OB_FIND_ATTRIBUTE(mesh->attributes, CAL_ATTR_SPRINGS)) {
            ob_warn_on(job, "springs-lost", OB_CULPRIT(MESH, mesh->name),
                       "the springs of \"%s\" are left out, so it only follows its bones",
                       mesh->name);
        }
        if (OB_FIND_ATTRIBUTE(mesh->attributes, CAL_ATTR_LOD_STEPS)) {
            ob_note(job, "detail-levels-lost", OB_CULPRIT(MESH, mesh->name),
                    "the levels of detail of \"%s\" are left out", mesh->name);
        }
        if (ob_face_count(mesh) > 0) {
            OB_PUSH(job, drawn, (int32_t)i);
        }
    }
    ObModel left = ob_pick_meshes(job, model, drawn);
    OB_UNSHARE(job, left.materials);
    for (size_t i = 0; i < left.materials.count; i++) {
        ObMaterial *material = &left.materials.at[i];
        if (OB_FIND_ATTRIBUTE(material->attributes, OB_NUMBERED(job, CAL_ATTR_MAP, 1))) {
            ob_warn_on(job, "maps-lost", OB_CULPRIT(MATERIAL, material->name),
                       "the material \"%s\" keeps only its first map", material->name);
        }
        /* A material that was made in Blender has its shader's colour. */
        ObDoubles diffuse = ob_get_floats(material->attributes, OB_ATTR_COLOUR);
        if (diffuse.count == 0) {
            diffuse = ob_get_floats(material->attributes, CAL_ATTR_DIFFUSE_COLOUR);
        }
        material->attributes = (ObAttributes){0};
        ob_add_floats(job, &material->attributes, OB_ATTR_COLOUR, diffuse.at, diffuse.count);
    }
    return left;
}

void cal_remaster(ObRemaster *remaster) {
    remaster->model = cal_to_common(remaster->job, &remaster->images, &remaster->model);
    ob_give_plain_looks(remaster);
    for (size_t i = 0; i < remaster->looks.count; i++) {
        remaster->looks.at[i].blending = OB_OPAQUE;
    }
    for (size_t i = 0; i < remaster->model.nodes.count; i++) {
        /* Such a bone has its kind of light, and then its colour. */
        ObDoubles light =
            ob_get_floats(remaster->model.nodes.at[i].attributes, CAL_ATTR_BONE_LIGHT);
        if (light.count == 4 && light.at[0] != 0) {
            OB_PUSH(remaster->job, remaster->lights,
                    (ObLight){(int32_t)i,
                              {ob_to_float(light.at[1]), ob_to_float(light.at[2]),
                               ob_to_float(light.at[3])},
                              .intensity = 1});
        }
    }
}

static const ObTrack *weight_track(const ObClip *clip, size_t mesh, size_t frame) {
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (track->channel == OB_WEIGHT && track->target == (int32_t)mesh &&
            track->frame == (int32_t)frame) {
            return track;
        }
    }
    return NULL;
}

/* Returns whether an earlier frame has this one's name, and can't be the same morph. Those of
 * several meshes can if all clips key them alike. */
static bool has_rival(const ObModel *model, size_t mesh, size_t frame) {
    const char *name = model->meshes.at[mesh].frames.at[frame].name;
    for (size_t other = 0; other <= mesh; other++) {
        ObFrames frames = model->meshes.at[other].frames;
        for (size_t k = 0; k < (other == mesh ? frame : frames.count); k++) {
            bool is_namesake = ob_same_name(frames.at[k].name, name);
            bool differs = is_namesake && other == mesh;
            for (size_t i = 0; is_namesake && !differs && i < model->clips.count; i++) {
                const ObTrack *a = weight_track(&model->clips.at[i], mesh, frame);
                const ObTrack *b = weight_track(&model->clips.at[i], other, k);
                differs = a && b ? !ob_same_keys(a, b) : a != b;
            }
            if (differs) {
                return true;
            }
        }
    }
    return false;
}

/* Morph animations find their morphs by name. */
static void tell_frames_apart(ObJob *job, ObModel *model) {
    ObNameMap earlier = {0};
    for (size_t mesh = 0; mesh < model->meshes.count; mesh++) {
        ObFrames *frames = &model->meshes.at[mesh].frames;
        OB_UNSHARE(job, *frames);
        for (size_t i = 0; i < frames->count; i++) {
            ObFrame *frame = &frames->at[i];
            const char *name = frame->name;
            for (size_t number = OB_MAX(i, 2);
                 frame->origin == OB_NONE && ob_value_named(&earlier, frame->name) != OB_NONE &&
                 has_rival(model, mesh, i);
                 number++) {
                frame->name = ob_print(job, "%s_%zu", name, number);
            }
            ob_add_name(job, &earlier, frame->name, 0);
        }
    }
}

/* Every vertex needs a bone, so new meshes that have none get one that stays still. */
static void give_root(ObJob *job, ObModel *model) {
    int32_t root = (int32_t)model->nodes.count;
    bool is_needed = root == 0 && model->origin == OB_NONE;
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (mesh->origin == OB_NONE && mesh->node == OB_NONE && mesh->skin.nodes.count == 0) {
            mesh->node = root;
            is_needed = true;
        }
    }
    if (is_needed) {
        OB_APPEND(job, model->nodes, ob_plain_node(root == 0 ? "root" : "still_parts", OB_NONE));
    }
}

ObModel cal_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    (void)request;
    (void)images;
    ObModel converted = *model;
    OB_UNSHARE(job, converted.meshes);
    give_root(job, &converted);
    OB_UNSHARE(job, converted.clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        ObTracks tracks = {0};
        for (size_t k = 0; k < clip->tracks.count; k++) {
            ObTrack track = ob_played_track(job, model, clip, &clip->tracks.at[k]);
            if (track.channel == OB_FRAME) {
                ob_frames_to_weights(job, &model->meshes.at[track.target], &track, &tracks);
            } else {
                OB_PUSH(job, tracks, track);
            }
        }
        converted.clips.at[i].tracks = tracks;
    }
    tell_frames_apart(job, &converted);
    converted.wraps = false;
    return converted;
}
