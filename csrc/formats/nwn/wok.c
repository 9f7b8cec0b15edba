#include "formats/nwn/wok.h"

#include "anim/pose.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/walkmesh_shapes.h"
#include "mesh/moving.h"

/* Real files round their walkmeshes to a centimetre. */
static const float rounding = 0.01F;

/* Returns whether the model's floor is not its base's. Without a base, that can't be told. */
static bool is_edited(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                      const ObMesh *floor) {
    const ObModel *before = nwn_base_model(request, model);
    ObMesh old = before ? nwn_floor_of(job, before) : (ObMesh){0};
    return !before || !nwn_same_shape(floor, &old, 0);
}

/* Returns whether an earlier save has left a .wok beside the target that no longer fits. */
static bool has_stale_wok(ObJob *job, const ObWriteRequest *request, const ObMesh *floor) {
    const char *name = ob_print(job, "./%s.wok", ob_file_stem(job, request->name));
    const ObFile *found = ob_find_file(request->companions, name);
    ObModel wok = found ? nwn_companion_model(job, found) : (ObModel){0};
    ObMesh theirs = nwn_floor_of(job, &wok);
    return found && !nwn_same_shape(floor, &theirs, rounding);
}

static void take_floor(ObJob *job, ObModel *model, const ObMesh *floor) {
    OB_UNSHARE(job, model->meshes);
    ObMesh *mesh = model->meshes.at;
    while (!nwn_is_aabb(model, mesh)) {
        mesh++;
    }
    mat4 inward;
    glm_mat4_inv((vec4 *)&ob_rest_matrices(job, model).at[16 * (size_t)mesh->node], inward);
    ObMesh taken = ob_moved_mesh(job, floor, (float *)inward);
    taken.name = mesh->name;
    taken.origin = mesh->origin;
    taken.node = mesh->node;
    OB_NEW(job, taken.face_materials, mesh->face_materials.count > 0 ? ob_face_count(floor) : 0);
    for (size_t i = 0; i < taken.face_materials.count; i++) {
        taken.face_materials.at[i] = mesh->face_materials.at[0];
    }
    *mesh = taken;
}

void nwn_agree_with_wok(ObJob *job, const ObWriteRequest *request, ObModel *model, ObModel *wok,
                        bool is_renamed) {
    ObMesh floor = nwn_floor_of(job, model);
    bool has_wok = wok->nodes.count > 0;
    if (floor.corners.count == 0 || !(has_wok || strcmp(nwn_kind_of(model), "TILE") == 0)) {
        return;
    }
    ObMesh theirs = nwn_floor_of(job, wok);
    bool has_base = nwn_base_model(request, model);
    bool floor_edited = is_edited(job, request, model, &floor);
    bool wok_edited = has_base && theirs.corners.count > 0 && is_edited(job, request, wok, &theirs);
    if (wok_edited && !floor_edited) {
        take_floor(job, model, &theirs);
        return;
    }
    bool is_kept = has_wok ? !floor_edited || nwn_same_shape(&floor, &theirs,
                                                             has_base && !wok_edited ? 0 : rounding)
                           : !floor_edited && !is_renamed && !has_stale_wok(job, request, &floor);
    if (is_kept) {
        return;
    }
    if (wok_edited) {
        ob_warn_on(
            job, "wok-replaced", OB_CULPRIT(MESH, floor.name),
            "both the aabb mesh \"%s\" and the .wok were edited, so the .wok is made from that "
            "mesh; edit only one of them",
            floor.name);
    }
    *wok = (ObModel){ob_print(job, "%s.wok", model->name), OB_NONE, .is_companion = true};
    nwn_add_shape(job, wok, model->name, floor, "aabb");
}
