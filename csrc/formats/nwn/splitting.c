#include "formats/nwn/splitting.h"

#include "convert/picks.h"
#include "mesh/picking.h"

/* Gives a mesh that was split off a node of its own if clips key the first part's properties, such
 * as alpha, since no child inherits those. */
static void share_keyed_properties(ObJob *job, ObModel *model, ObMesh *mesh) {
    int32_t added = (int32_t)model->nodes.count;
    bool is_keyed = false;
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        for (size_t i = clip->tracks.count; i-- > 0;) {
            ObTrack track = clip->tracks.at[i];
            if (track.channel == OB_PROPERTY && track.target == mesh->node) {
                track.target = added;
                OB_PUSH(job, clip->tracks, track);
                is_keyed = true;
            }
        }
    }
    if (is_keyed) {
        const ObNode *first = &model->nodes.at[mesh->node];
        ObNode node = ob_plain_node(ob_print(job, "%.24s_%d", first->name, added), mesh->node);
        node.attributes = first->attributes;
        OB_APPEND(job, model->nodes, node);
        mesh->node = added;
    }
}

ObModel nwn_split_meshes(ObJob *job, const ObModel *model) {
    ObInts picks = {0};
    OB_ARRAY(ObInts) parts = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        ObInts *faces = ob_scratch(job, model->materials.count + 1, sizeof *faces);
        for (size_t face = 0; face < ob_face_count(mesh); face++) {
            OB_PUSH(job, faces[ob_material_of(mesh, face)], (int32_t)face);
        }
        for (size_t material = 0; material <= model->materials.count; material++) {
            bool stays_empty = material == 0 && mesh->origin != OB_NONE && ob_face_count(mesh) == 0;
            if (faces[material].count > 0 || stays_empty) {
                OB_PUSH(job, picks, (int32_t)i);
                OB_PUSH(job, parts, faces[material]);
            }
        }
    }
    ObModel split = ob_pick_meshes(job, model, picks);
    for (size_t i = 0; i < parts.count; i++) {
        ObMesh *mesh = &split.meshes.at[i];
        if (parts.at[i].count < ob_face_count(mesh)) {
            *mesh = ob_pick_faces(job, mesh, parts.at[i]);
        }
        if (mesh->origin == OB_NONE) {
            *mesh = ob_triangulated_mesh(job, mesh);
        }
        if (i > 0 && picks.at[i] == picks.at[i - 1]) {
            share_keyed_properties(job, &split, mesh);
        }
    }
    return split;
}
