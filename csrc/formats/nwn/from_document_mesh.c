#include <math.h>

#include "formats/nwn/binary.h"
#include "formats/nwn/faces.h"
#include "formats/nwn/from_document.h"
#include "formats/nwn/from_document_weights.h"
#include "formats/nwn/joining.h"
#include "mesh/boxes.h"
#include "mesh/picking.h"
#include "mesh/variants.h"

typedef struct {
    ObJob *job;
    NwnBlock *block;
    ObMesh mesh; /* It has triangles, and one normal a vertex. */
    /* It is NULL unless the vertices and faces still have the same numbers. */
    const ObMesh *before;
} Update;

static ObFloats normals_of(const ObMesh *mesh) {
    return ob_layer_floats(mesh, "normal", OB_PER_CORNER, 3);
}

/* A list has one normal a vertex, so a vertex with several is repeated. */
static void split_by_normal(ObJob *job, ObMesh *mesh) {
    if (normals_of(mesh).count == 0) {
        return;
    }
    int32_t *kinds = ob_scratch(job, mesh->corners.count, sizeof *kinds);
    ob_refine_kinds(job, kinds, normals_of(mesh), 3);
    ObVariants variants = ob_find_variants(job, mesh->corners, ob_vertex_count(mesh), kinds);
    if (variants.vertices.count > ob_vertex_count(mesh)) {
        ObInts old = mesh->vertex_origins;
        ob_pick_vertices(job, mesh, variants.vertices);
        mesh->vertex_origins = variants.vertices;
        for (size_t i = 0; old.count > 0 && i < variants.vertices.count; i++) {
            mesh->vertex_origins.at[i] = old.at[variants.vertices.at[i]];
        }
        mesh->corners = variants.corners;
    }
}

/* Updates a list's statement, and returns whether that is new. */
static bool update_list(const Update *update, NwnName name, ObFloats now, ObFloats before,
                        size_t width) {
    if (update->before && OB_SAME(now, before)) {
        return false;
    }
    if (now.count > 0) {
        nwn_set(update->job, update->block,
                nwn_rows_of(update->job, &nwn_keywords[name], now, width));
    } else {
        nwn_remove(update->block, &nwn_keywords[name]);
    }
    return true;
}

static bool update_layer(const Update *update, NwnName name, const char *layer, int32_t width) {
    ObFloats before = update->before ? ob_layer_floats(update->before, layer, OB_PER_VERTEX, width)
                                     : (ObFloats){0};
    return update_list(update, name, ob_layer_floats(&update->mesh, layer, OB_PER_VERTEX, width),
                       before, (size_t)width);
}

/* Gathers values by corner into the rows that `indices` point at. */
static ObFloats gather_rows(ObJob *job, ObFloats by_corner, size_t width, const int32_t *indices,
                            size_t row_count) {
    ObFloats rows;
    OB_NEW(job, rows, by_corner.count > 0 ? width * row_count : 0);
    for (size_t i = 0; i < by_corner.count; i++) {
        rows.at[width * (size_t)indices[i / width] + i % width] = by_corner.at[i];
    }
    return rows;
}

static void update_normals(const Update *update) {
    const ObMesh *mesh = &update->mesh;
    if (!update->before || !OB_SAME(normals_of(mesh), normals_of(update->before))) {
        Update fresh = {update->job, update->block, *mesh, NULL};
        update_list(
            &fresh, NWN_NORMALS,
            gather_rows(update->job, normals_of(mesh), 3, mesh->corners.at, ob_vertex_count(mesh)),
            (ObFloats){0}, 3);
    }
}

static bool same_uvs(const ObMesh *mesh, const ObMesh *before) {
    bool same = before && mesh->uv_sets.count == before->uv_sets.count;
    for (size_t i = 0; same && i < mesh->uv_sets.count; i++) {
        same = OB_SAME(mesh->uv_sets.at[i].uvs, before->uv_sets.at[i].uvs);
    }
    return same;
}

/* Chooses each corner's row of the UV lists. That is the base's, as long as all that share a row
 * still agree. */
static ObInts choose_texels(const Update *update, size_t *count) {
    ObJob *job = update->job;
    const ObMesh *mesh = &update->mesh;
    ObInts old = update->before ? nwn_read_faces(job, update->block, true).texels : (ObInts){0};
    ObInts kinds;
    OB_NEW(job, kinds, mesh->corners.count);
    size_t old_count = nwn_row_count(nwn_get(update->block, NWN_TVERTS));
    bool usable = old.count > 0;
    for (size_t i = 0; usable && i < old.count; i++) {
        usable = ob_in_range(old.at[i], old_count);
    }
    ob_copy_bytes(kinds.at, old.at, usable ? old.count * sizeof *old.at : 0);
    size_t shared = ob_refine_kinds(
        job, kinds.at, (ObFloats){ob_scratch(job, kinds.count, sizeof(float)), kinds.count}, 1);
    *count = shared;
    for (size_t set = 0; set < mesh->uv_sets.count; set++) {
        *count = ob_refine_kinds(job, kinds.at, mesh->uv_sets.at[set].uvs, 2);
    }
    for (size_t i = 0; i < mesh->frames.count; i++) {
        *count = OB_MAX(*count, ob_refine_kinds(job, kinds.at, mesh->frames.at[i].uvs, 2));
    }
    bool agree = usable && *count == shared;
    *count = agree ? old_count : *count;
    return agree ? old : kinds;
}

static bool same_face_layer(const Update *update, const char *name) {
    return update->before && OB_SAME(ob_layer_values(&update->mesh, name, OB_PER_FACE),
                                     ob_layer_values(update->before, name, OB_PER_FACE));
}

static void write_faces(const Update *update, ObInts texels) {
    const ObMesh *mesh = &update->mesh;
    ObInts smoothing = ob_layer_values(mesh, "smoothing", OB_PER_FACE);
    ObInts surfaces = ob_layer_values(mesh, "surface", OB_PER_FACE);
    ObInts mirrors = ob_layer_values(mesh, "mirror", OB_PER_FACE);
    NwnStatement faces = nwn_rows(update->job, &nwn_keywords[NWN_FACES], ob_face_count(mesh));
    NwnStatement mirrored = nwn_rows(update->job, &nwn_keywords[NWN_MIRRORLIST], mirrors.count);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        double *row = &faces.numbers.at[NWN_FACE_WIDTH * face];
        for (size_t corner = 0; corner < 3; corner++) {
            row[corner] = mesh->corners.at[3 * face + corner];
            row[NWN_FACE_TEXELS + corner] = texels.at[3 * face + corner];
        }
        row[NWN_FACE_SMOOTHING] = smoothing.count > 0 ? smoothing.at[face] : 1;
        row[NWN_FACE_SURFACE] = surfaces.count > 0 ? surfaces.at[face] : 1;
        if (mirrors.count > 0) {
            mirrored.numbers.at[face] = mirrors.at[face];
        }
    }
    nwn_set(update->job, update->block, faces);
    if (mirrors.count > 0) {
        nwn_set(update->job, update->block, mirrored);
    } else {
        nwn_remove(update->block, mirrored.keyword);
    }
}

/* Returns whether any statement is new. */
static bool update_faces(const Update *update, bool frames_changed) {
    ObJob *job = update->job;
    const ObMesh *mesh = &update->mesh;
    bool same_mapping = same_uvs(mesh, update->before);
    bool same_faces = same_face_layer(update, "smoothing") && same_face_layer(update, "surface") &&
                      same_face_layer(update, "mirror");
    if (same_mapping && same_faces && !frames_changed) {
        return false;
    }
    size_t count = 0;
    ObInts old = update->before ? nwn_read_faces(job, update->block, true).texels : (ObInts){0};
    ObInts texels = same_mapping && mesh->uv_sets.count == 0 ? old : choose_texels(update, &count);
    bool same_texels = update->before && OB_SAME(texels, old);
    if (!same_texels || !same_faces) {
        write_faces(update, texels);
    }
    bool own_indices = false;
    for (int name = NWN_TEXINDICES1; name <= NWN_TEXINDICES3; name++) {
        own_indices = own_indices || nwn_get(update->block, (NwnName)name)->keyword;
        nwn_remove(update->block, &nwn_keywords[name]);
    }
    Update fresh = {job, update->block, *mesh, NULL};
    for (size_t set = 0; !(same_mapping && same_texels && !own_indices) && set < NWN_UV_SETS;
         set++) {
        ObFloats uvs = set < mesh->uv_sets.count ? mesh->uv_sets.at[set].uvs : (ObFloats){0};
        update_list(&fresh, (NwnName)(NWN_TVERTS + set), gather_rows(job, uvs, 2, texels.at, count),
                    (ObFloats){0}, 2);
    }
    if (mesh->uv_sets.count > NWN_UV_SETS) {
        ob_warn_on(job, "uv-maps-lost", OB_CULPRIT(MESH, mesh->name),
                   "the game has four UV maps, so the others of \"%s\" are left out", mesh->name);
    }
    return !(same_mapping && same_texels && same_faces);
}

static bool same_skin(const NwnExporter *exporter, const ObSkin *skin, const ObSkin *before) {
    bool same = OB_SAME(skin->starts, before->starts) && OB_SAME(skin->weights, before->weights);
    for (size_t i = 0; same && i < skin->slots.count; i++) {
        same = strcmp(exporter->model.nodes.at[skin->nodes.at[skin->slots.at[i]]].name,
                      exporter->before.nodes.at[before->nodes.at[before->slots.at[i]]].name) == 0;
    }
    return same || (skin->nodes.count == 0 && before->nodes.count == 0);
}

static void update_constraints(const Update *update) {
    if (update_layer(update, NWN_CONSTRAINTS, "constraints", 1) &&
        !nwn_get(update->block, NWN_CONSTRAINTS)->keyword) {
        nwn_set(
            update->job, update->block,
            nwn_rows(update->job, &nwn_keywords[NWN_CONSTRAINTS], ob_vertex_count(&update->mesh)));
    }
    const NwnStatement *list = nwn_get(update->block, NWN_CONSTRAINTS);
    for (size_t i = 0; !list->stored && i < list->numbers.count; i++) {
        list->numbers.at[i] = round(list->numbers.at[i] * NWN_LOOSEST * 1e3) / 1e3;
    }
}

/* The game deletes such faces, but does not renumber the tree of boxes. */
static void drop_collapsed_faces(ObJob *job, ObMesh *mesh) {
    ObInts proper =
        nwn_proper_faces(job, nwn_corners_by_position(job, mesh->positions, mesh->corners));
    if (proper.count < ob_face_count(mesh)) {
        *mesh = ob_keep_faces(job, mesh, proper);
    }
}

static void write_tree(const Update *update) {
    ObBoxTree tree = ob_box_tree(update->job, update->mesh.positions, update->mesh.corners);
    NwnStatement list = nwn_rows(update->job, &nwn_keywords[NWN_TREE], tree.count);
    for (size_t i = 0; i < tree.count; i++) {
        double *row = &list.numbers.at[list.width * i];
        for (size_t axis = 0; axis < 3; axis++) {
            row[axis] = tree.at[i].low[axis];
            row[3 + axis] = tree.at[i].high[axis];
        }
        row[6] = tree.at[i].triangle;
    }
    if (tree.count > 0) {
        nwn_set(update->job, update->block, list);
    } else {
        nwn_remove(update->block, list.keyword);
    }
}

static const ObMaterial *material_of(const ObModel *model, const ObMesh *mesh) {
    static const ObMaterial none = {.texture = ""};
    bool has_one = mesh && ob_face_count(mesh) > 0 && model->materials.count > 0;
    return has_one ? &model->materials.at[ob_material_of(mesh, 0)] : &none;
}

static void update_material(const NwnExporter *exporter, const Update *update,
                            const ObMesh *old_mesh) {
    const ObMesh *mesh = &update->mesh;
    const ObMaterial *now = material_of(&exporter->model, mesh);
    const ObMaterial *before = material_of(&exporter->before, old_mesh);
    if (!old_mesh || strcmp(now->texture, before->texture) != 0) {
        nwn_set(update->job, update->block,
                nwn_words(update->job, &nwn_keywords[NWN_BITMAP], now->texture, NULL));
    }
    nwn_settings_from_document(update->job, update->block, now->attributes, before->attributes,
                               true);
    for (size_t face = 1; update->block->type != NWN_AABB && face < mesh->face_materials.count;
         face++) {
        if (mesh->face_materials.at[face] != mesh->face_materials.at[0]) {
            ob_warn_on(
                update->job, "materials-merged", OB_CULPRIT(MESH, mesh->name),
                "a mesh has one material in the game, so all of \"%s\" takes \"%s\"; separate "
                "it by material",
                mesh->name, now->name);
            break;
        }
    }
}

static bool same_frame_uvs(const ObMesh *mesh, const ObMesh *before) {
    bool same = true;
    for (size_t i = 0; same && i < mesh->frames.count; i++) {
        const ObFrame *frame = &mesh->frames.at[i];
        same =
            frame->uvs.count == 0 || (before && ob_in_range(frame->origin, before->frames.count) &&
                                      OB_SAME(frame->uvs, before->frames.at[frame->origin].uvs));
    }
    return same;
}

static bool begins_with(ObFloats whole, ObFloats start) {
    whole.count = OB_MIN(whole.count, start.count);
    return OB_SAME(whole, start);
}

/* A .blend file of version 0.2 has a compiled mesh's faces, and not the triangles that the game
 * draws. That is no edit, and must not cost the file those triangles. */
static bool is_unedited_list_of_faces(const NwnExporter *exporter, const Update *update,
                                      const ObMesh *old) {
    const ObMesh *mesh = &update->mesh;
    const NwnBlock *before = update->block->before;
    if (!exporter->file->compiled || OB_SAME(mesh->corners, old->corners) ||
        !OB_SAME(mesh->positions, old->positions)) {
        return false;
    }
    NwnSections file = nwn_sections(update->job, exporter->file->original);
    NwnStreams streams = nwn_streams(&file, file.model.at + before->at, before->type);
    bool same = OB_SAME(mesh->corners, nwn_corners_of(update->job, streams.of[NWN_S_FACES])) &&
                mesh->uv_sets.count == old->uv_sets.count &&
                begins_with(normals_of(old), normals_of(mesh));
    for (size_t i = 0; same && i < mesh->uv_sets.count; i++) {
        same = begins_with(old->uv_sets.at[i].uvs, mesh->uv_sets.at[i].uvs);
    }
    return same &&
           OB_SAME(ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4),
                   ob_layer_floats(old, "colour", OB_PER_VERTEX, 4)) &&
           mesh->frames.count == 0;
}

void nwn_mesh_from_document(NwnExporter *exporter, int32_t node, bool as_text) {
    ObJob *job = exporter->job;
    int32_t origin = exporter->model.nodes.at[node].origin;
    const ObMesh *old = origin != OB_NONE && exporter->old_mesh_of[origin] != OB_NONE
                            ? &exporter->before.meshes.at[exporter->old_mesh_of[origin]]
                            : NULL;
    Update update = {job, exporter->blocks[node],
                     exporter->model.meshes.at[exporter->mesh_of[node]], NULL};
    ObMesh *mesh = &update.mesh;
    NwnType type = update.block->type;
    if (mesh->corners.count != 3 * ob_face_count(mesh)) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, mesh->name),
                   "the mesh \"%s\" has faces that are no triangles", mesh->name);
    }
    update_material(exporter, &update, old);
    if (old && is_unedited_list_of_faces(exporter, &update, old)) {
        ObSkin skin = mesh->skin;
        *mesh = *old;
        mesh->skin = skin;
    }
    bool same_type = update.block->before && update.block->before->type == type;
    bool needs_tree =
        type == NWN_AABB && as_text &&
        !(old && same_type && !exporter->file->compiled &&
          OB_SAME(old->positions, mesh->positions) && OB_SAME(old->corners, mesh->corners));
    if (needs_tree) {
        drop_collapsed_faces(job, mesh);
    }
    split_by_normal(job, mesh);
    update.before =
        old && ob_vertex_count(old) == ob_vertex_count(mesh) && OB_SAME(old->corners, mesh->corners)
            ? old
            : NULL;
    bool moved =
        update_list(&update, NWN_VERTS, mesh->positions, old ? old->positions : (ObFloats){0}, 3);
    bool refaced = update_faces(&update, !same_frame_uvs(mesh, update.before));
    update_normals(&update);
    update_layer(&update, NWN_TANGENTS, "tangent", 4);
    update_layer(&update, NWN_COLORS, "colour", 4);
    update.before = same_type ? update.before : NULL;
    if (type == NWN_DANGLY) {
        update_constraints(&update);
    } else if (type == NWN_SKIN &&
               !(update.before && same_skin(exporter, &mesh->skin, &update.before->skin))) {
        nwn_weights_from_document(exporter, update.block, mesh);
    } else if (needs_tree) {
        write_tree(&update);
    }
    exporter->written[node] = *mesh;
    exporter->remeshed[node] = moved || refaced;
}
