#include "anim/frames.h"
#include "anim/sample.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/character.h"

ObModel cal_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ObInts drawn = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (OB_FIND_ATTRIBUTE(mesh->attributes, CAL_ATTR_SPRINGS)) {
            ob_warn(job, "the springs of \"%s\" are left out, so it only follows its bones",
                    mesh->name);
        }
        if (OB_FIND_ATTRIBUTE(mesh->attributes, CAL_ATTR_LOD_STEPS)) {
            ob_warn(job, "the levels of detail of \"%s\" are left out", mesh->name);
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
            ob_warn(job, "the material \"%s\" keeps only its first map", material->name);
        }
        ObDoubles diffuse = ob_get_floats(material->attributes, CAL_ATTR_DIFFUSE_COLOUR);
        material->attributes = (ObAttributes){0};
        ob_add_floats(job, &material->attributes, OB_ATTR_COLOUR, diffuse.at, diffuse.count);
    }
    return left;
}

/* Morph animations find their morphs by name. */
static void tell_frames_apart(ObJob *job, ObMesh *mesh) {
    OB_UNSHARE(job, mesh->frames);
    for (size_t i = 0; i < mesh->frames.count; i++) {
        ObFrame *frame = &mesh->frames.at[i];
        for (size_t k = 0; frame->origin == OB_NONE && k < i; k++) {
            if (ob_same_name(mesh->frames.at[k].name, frame->name)) {
                frame->name = ob_print(job, "%s_%zu", frame->name, i);
            }
        }
    }
}

ObModel cal_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    (void)request;
    (void)images;
    ObModel converted = *model;
    OB_UNSHARE(job, converted.meshes);
    if (converted.nodes.count == 0 && model->origin == OB_NONE) {
        OB_NEW(job, converted.nodes, 1);
        converted.nodes.at[0] = ob_plain_node("root", OB_NONE);
    }
    for (size_t i = 0; i < converted.meshes.count; i++) {
        ObMesh *mesh = &converted.meshes.at[i];
        mesh->node = converted.nodes.count > model->nodes.count ? 0 : mesh->node;
        tell_frames_apart(job, mesh);
    }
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
    converted.wraps = false;
    return converted;
}
