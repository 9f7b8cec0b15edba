/* Decides the surface of each face of a walkmesh. */
#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/surfaces.h"
#include "formats/nwn/walkmesh_shapes.h"
#include "formats/nwn/walkmeshes.h"

static void set_surfaces(ObJob *job, ObMesh *mesh, ObInts surfaces) {
    ObMesh old = *mesh;
    mesh->layers.count = 0;
    for (size_t i = 0; i < old.layers.count; i++) {
        if (old.origin != OB_NONE && strcmp(old.layers.at[i].name, "surface") != 0) {
            OB_PUSH(job, mesh->layers, old.layers.at[i]);
        }
    }
    OB_PUSH(job, mesh->layers,
            (ObLayer){.name = "surface", .domain = OB_PER_FACE, .values = surfaces});
}

/* `named` has the surface of each material. A face that has none from anywhere gets the `usual`. */
static void settle_mesh(ObJob *job, ObModel *model, ObMesh *mesh, ObInts named, int32_t usual) {
    ObInts old = ob_layer_values(mesh, "surface", OB_PER_FACE);
    ObInts surfaces;
    OB_NEW(job, surfaces, ob_face_count(mesh));
    int32_t kept = OB_NONE;
    bool is_changed = mesh->origin == OB_NONE;
    for (size_t face = 0; face < surfaces.count; face++) {
        int32_t surface = named.count > 0 ? named.at[ob_material_of(mesh, face)] : OB_NONE;
        kept = surface == OB_NONE && kept == OB_NONE ? ob_material_of(mesh, face) : kept;
        is_changed = is_changed || surface != OB_NONE;
        surfaces.at[face] = surface != OB_NONE ? surface : old.count > 0 ? old.at[face] : usual;
    }
    if (!is_changed) {
        return;
    }
    set_surfaces(job, mesh, surfaces);
    if (mesh->origin == OB_NONE || kept == OB_NONE) {
        kept = (int32_t)model->materials.count;
        OB_APPEND(job, model->materials, (ObMaterial){"walkmesh", OB_NONE, .texture = ""});
    }
    mesh->uv_sets.count = mesh->origin == OB_NONE ? 0 : mesh->uv_sets.count;
    OB_NEW(job, mesh->face_materials, surfaces.count);
    for (size_t face = 0; face < surfaces.count; face++) {
        mesh->face_materials.at[face] = kept;
    }
}

/* A new mesh that has only surfaces for its materials is meant as a tile's floor. */
static void take_as_floor(ObJob *job, ObModel *model, ObMesh *mesh, ObInts named) {
    bool is_floor =
        mesh->origin == OB_NONE && named.count > 0 && ob_face_count(mesh) > 0 &&
        ob_same_name(ob_get_text(model->attributes, NWN_ATTR_CLASSIFICATION, "tile"), "tile");
    for (size_t face = 0; is_floor && face < ob_face_count(mesh); face++) {
        is_floor = named.at[ob_material_of(mesh, face)] != OB_NONE;
    }
    if (is_floor && !nwn_is_aabb(model, mesh)) {
        bool is_own =
            mesh->node != OB_NONE && ob_same_name(model->nodes.at[mesh->node].name, mesh->name);
        ObNode node =
            ob_plain_node(is_own ? ob_print(job, "%s_g", mesh->name) : mesh->name, mesh->node);
        ob_add_text(job, &node.attributes, NWN_ATTR_NODE_TYPE, "aabb");
        mesh->node = (int32_t)model->nodes.count;
        OB_APPEND(job, model->nodes, node);
    }
}

void nwn_settle_surfaces(ObJob *job, ObModel *model, bool is_walkmesh_file) {
    ObInts named;
    OB_NEW(job, named, model->materials.count);
    for (size_t i = 0; i < named.count; i++) {
        named.at[i] = nwn_surface_of_material(job, model->materials.at[i].name);
    }
    int32_t pwk = nwn_walkmesh_holder(job, model, ".pwk");
    int32_t dwk = nwn_walkmesh_holder(job, model, ".dwk");
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        bool is_beside = is_walkmesh_file || ob_is_within(model, mesh->node, pwk) ||
                         ob_is_within(model, mesh->node, dwk);
        if (!is_beside) {
            take_as_floor(job, model, mesh, named);
        }
        bool is_floor = nwn_is_aabb(model, mesh);
        if (is_floor || is_beside) {
            settle_mesh(job, model, mesh, named, is_floor ? NWN_DIRT : NWN_NONWALK);
        }
    }
}
