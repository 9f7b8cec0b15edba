#include "formats/tomb/dividing.h"

#include <stdlib.h>

#include "base/text.h"
#include "mesh/creases.h"
#include "mesh/picking.h"

typedef OB_ARRAY(ObMesh) Meshes;

typedef struct {
    float along;
    int32_t face;
} Place;

static int compare_places(const void *first, const void *second) {
    const Place *a = first;
    const Place *b = second;
    return a->along != b->along ? (a->along > b->along) - (a->along < b->along) : a->face - b->face;
}

/* Cuts the mesh into slices across its longest side, which leaves few vertices in two of them. */
static Meshes slices_of(ObJob *job, ObMesh mesh, bool keeps_sharp_edges) {
    size_t count = ob_face_count(&mesh);
    bool *all = ob_scratch(job, ob_vertex_count(&mesh), sizeof *all);
    memset(all, true, ob_vertex_count(&mesh) * sizeof *all);
    ob_give_corners_normals(job, &mesh);
    mesh = keeps_sharp_edges
               ? ob_creased_mesh(job, &mesh, (ObCreasing){1, ob_find_places(job, &mesh, all), all})
               : mesh;
    TombBox box = tomb_box_around(mesh.positions);
    size_t axis = 0;
    for (size_t i = 1; i < 3; i++) {
        axis = box.high[i] - box.low[i] > box.high[axis] - box.low[axis] ? i : axis;
    }
    Place *places = ob_scratch(job, count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        places[i] =
            (Place){mesh.positions.at[3 * (size_t)mesh.corners.at[mesh.face_starts.at[i]] + axis],
                    (int32_t)i};
    }
    qsort(places, count, sizeof *places, compare_places);
    int32_t *last_slice = ob_scratch_indices(job, ob_vertex_count(&mesh));
    Meshes slices = {0};
    ObInts faces = {0};
    for (size_t i = 0, vertices = 0; i < count && slices.count < TOMB_MOST_MESHES; i++) {
        const int32_t *start = &mesh.face_starts.at[places[i].face];
        for (int32_t corner = start[0]; corner < start[1]; corner++) {
            vertices += last_slice[mesh.corners.at[corner]] != (int32_t)slices.count;
            last_slice[mesh.corners.at[corner]] = (int32_t)slices.count;
        }
        OB_PUSH(job, faces, places[i].face);
        if (i + 1 == count || vertices + 4 > TOMB_MOST_VERTICES) {
            ObMesh slice = ob_pick_faces(job, &mesh, faces);
            OB_PUSH(job, slices, slice);
            faces.count = vertices = 0;
        }
    }
    return slices;
}

static void add_slices(ObJob *job, TombRig *rig, TombLimb whole, Meshes slices) {
    if (!whole.has_sphere) {
        whole.radius = tomb_sphere_around(whole.mesh.positions, whole.centre);
        whole.has_sphere = true;
    }
    int32_t first = (int32_t)rig->limbs.count;
    for (size_t i = 0; i < slices.count; i++) {
        TombLimb limb =
            i == 0 ? whole : (TombLimb){.node = OB_NONE, .parent = first, .has_sphere = true};
        limb.mesh = slices.at[i];
        limb.mesh.name = i == 0 ? whole.mesh.name : ob_print(job, "%s %zu", whole.mesh.name, i + 1);
        OB_PUSH(job, rig->limbs, limb);
    }
    ob_warn_on(
        job, "mesh-split", OB_CULPRIT(MESH, whole.mesh.name),
        "the engine draws 255 vertices a mesh, so mesh %d, of \"%s\", goes on in the next %zu",
        first, whole.mesh.name, slices.count - 1);
}

void tomb_divide_large_limbs(ObJob *job, TombRig *rig) {
    TombRig old = *rig;
    Meshes *slices = ob_scratch(job, old.limbs.count, sizeof *slices);
    size_t total = SIZE_MAX;
    for (int tries = 0; tries < 2 && total > TOMB_MOST_MESHES; tries++) {
        total = 0;
        for (size_t i = 0; i < old.limbs.count && total <= TOMB_MOST_MESHES; i++) {
            const ObMesh *mesh = &old.limbs.at[i].mesh;
            if (ob_vertex_count(mesh) > TOMB_MOST_VERTICES) {
                slices[i] = slices_of(job, *mesh, tries == 0);
            }
            total += OB_MAX(slices[i].count, 1);
        }
    }
    if (total > TOMB_MOST_MESHES) {
        return;
    }
    int32_t *numbers = (int32_t *)ob_scratch_indices(job, old.limbs.count + 1) + 1;
    rig->limbs.count = 0;
    for (size_t i = 0; i < old.limbs.count; i++) {
        TombLimb limb = old.limbs.at[i];
        numbers[i] = (int32_t)rig->limbs.count;
        limb.parent = numbers[limb.parent];
        if (slices[i].count > 1) {
            add_slices(job, rig, limb, slices[i]);
        } else {
            OB_PUSH(job, rig->limbs, limb);
        }
    }
}
