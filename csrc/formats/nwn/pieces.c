#include "formats/nwn/pieces.h"

#include "base/text.h"
#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/names.h"
#include "mesh/picking.h"
#include "mesh/shading.h"

NwnType nwn_type_of_mesh(const ObModel *model, size_t index) {
    int32_t own = model->meshes.at[index].node;
    if (own == OB_NONE) {
        return NWN_DUMMY;
    }
    const ObNode *node = &model->nodes.at[own];
    NwnType type = nwn_type_named(ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""));
    /* A node is the first of its meshes that fits it. */
    for (size_t i = 0; i <= index; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (mesh->node == own && (nwn_is_mesh(type) || ob_same_name(node->name, mesh->name))) {
            return i < index ? NWN_DUMMY : nwn_is_mesh(type) ? type : NWN_TRIMESH;
        }
    }
    return NWN_DUMMY;
}

/* Returns the normals that the game works out for a mesh that lists none. */
static ObFloats smoothed_normals(ObJob *job, const ObMesh *mesh) {
    ObInts groups = ob_layer_values(mesh, "smoothing", OB_PER_FACE);
    int32_t *masks = ob_scratch(job, ob_face_count(mesh), sizeof *masks);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        masks[face] = groups.count > 0 ? groups.at[face] : 1;
    }
    return ob_smooth_normals(job, mesh->positions, mesh->corners, masks);
}

/* A piece lists the whole mesh's normals if its own would show the cut. */
static void keep_shading(ObJob *job, ObMesh *piece, ObFloats of_whole, ObInts faces) {
    const float rounding = 1e-5F;
    ObFloats wanted = ob_pick_rows(job, of_whole, 9, faces);
    ObFloats own = smoothed_normals(job, piece);
    for (size_t i = 0; i < own.count; i++) {
        if (fabsf(own.at[i] - wanted.at[i]) > rounding) {
            OB_APPEND(job, piece->layers, (ObLayer){"normal", OB_PER_CORNER, {0}, 3, wanted});
            return;
        }
    }
}

/* Gives a piece a child of the mesh's node. That moves along, but inherits neither settings nor
 * their keys, such as those of alpha. The model has room for it. */
static void give_node(ObJob *job, ObModel *model, ObMesh *piece, NwnType type) {
    int32_t added = (int32_t)model->nodes.count;
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        for (size_t i = 0, count = clip->tracks.count; i < count; i++) {
            ObTrack track = clip->tracks.at[i];
            if (track.channel == OB_PROPERTY && track.target == piece->node) {
                track.target = added;
                OB_PUSH(job, clip->tracks, track);
            }
        }
    }
    ObNode node = ob_plain_node(piece->name, piece->node);
    node.attributes = model->nodes.at[piece->node].attributes;
    ob_set_text(job, &node.attributes, NWN_ATTR_NODE_TYPE, nwn_type_names[type]);
    model->nodes.at[model->nodes.count++] = node;
    piece->node = added;
}

/* Cuts down the copies of one mesh, which start at `first`. */
static void cut_pieces(ObJob *job, ObModel *model, ObMesh *first, ObPieces pieces, NwnType type,
                       ObNameMap *taken) {
    const ObMesh whole = *first;
    bool has_normals = ob_layer_floats(&whole, "normal", OB_PER_CORNER, 3).count > 0;
    ObFloats normals = has_normals ? (ObFloats){0} : smoothed_normals(job, &whole);
    size_t number = 1;
    for (size_t i = 0; i < pieces.count; i++) {
        ObArena mark = job->scratch;
        first[i] = ob_pick_faces(job, &whole, pieces.at[i]);
        if (!has_normals) {
            keep_shading(job, &first[i], normals, pieces.at[i]);
        }
        ob_arena_rewind(&job->scratch, mark);
        if (i > 0) {
            first[i].name =
                nwn_claim_numbered_name(job, taken, whole.name, NWN_LONGEST_NAME, &number);
        }
        if (i > 0 && type != NWN_DUMMY) {
            give_node(job, model, &first[i], type);
        }
    }
}

ObModel nwn_in_pieces(ObJob *job, const ObModel *model, const ObPieces *pieces) {
    ObInts picks = {0};
    ObNameMap taken = {0};
    bool is_cut = false;
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (size_t piece = 0; piece < OB_MAX(pieces[i].count, 1); piece++) {
            OB_PUSH(job, picks, (int32_t)i);
        }
        ob_add_name(job, &taken, model->meshes.at[i].name, 0);
        is_cut = is_cut || pieces[i].count > 0;
    }
    if (!is_cut) {
        return *model;
    }
    ObModel split = ob_pick_meshes(job, model, picks);
    split.nodes.at = ob_alloc(job, model->nodes.count + picks.count, sizeof(ObNode));
    for (size_t i = 0; i < model->nodes.count; i++) {
        split.nodes.at[i] = model->nodes.at[i];
        ob_add_name(job, &taken, model->nodes.at[i].name, 0);
    }
    for (size_t i = 0, first = 0; i < model->meshes.count;
         first += OB_MAX(pieces[i].count, 1), i++) {
        if (pieces[i].count > 0) {
            cut_pieces(job, &split, &split.meshes.at[first], pieces[i], nwn_type_of_mesh(model, i),
                       &taken);
        }
    }
    return split;
}
