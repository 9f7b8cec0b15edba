#include "formats/gltf/pages.h"

#include "base/text.h"
#include "convert/atlas.h"

/* An image of more pixels than a classic page is one model's own if that shows half of it. */
enum { PAGE_PIXELS = 256 * 256, LARGEST_SIDE = 8192 };

static bool is_own_image(const ObRemaster *remaster, int32_t index) {
    const ObImage *image = &remaster->images.at[index];
    if (ob_pixel_count(image) <= PAGE_PIXELS) {
        return false;
    }
    ObJobMark mark = ob_mark(remaster->job);
    ObBytes covered = ob_shown_pixels(remaster, index);
    size_t count = 0;
    for (size_t i = 0; i < covered.count; i++) {
        count += covered.at[i];
    }
    ob_rewind(remaster->job, mark);
    return 2 * count > ob_pixel_count(image);
}

/* Returns one mesh of the faces whose looks have a source, which has only UVs and materials. */
static ObMesh faces_on_pages(ObJob *job, const ObModel *model, const int32_t *source_of) {
    ObMesh faces = {.name = model->name};
    OB_NEW(job, faces.uv_sets, 1);
    OB_PUSH(job, faces.face_starts, 0);
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        for (size_t face = 0; mesh->uv_sets.count > 0 && face < ob_face_count(mesh); face++) {
            if (source_of[ob_material_of(mesh, face)] == OB_NONE) {
                continue;
            }
            const int32_t *start = &mesh->face_starts.at[face];
            for (int32_t i = 2 * start[0]; i < 2 * start[1]; i++) {
                OB_PUSH(job, faces.uv_sets.at[0].uvs, mesh->uv_sets.at[0].uvs.at[i]);
            }
            faces.corners.count = faces.uv_sets.at[0].uvs.count / 2;
            OB_PUSH(job, faces.face_starts, (int32_t)faces.corners.count);
            OB_PUSH(job, faces.face_materials, ob_material_of(mesh, face));
        }
    }
    return faces;
}

static void take_uvs(ObJob *job, ObModel *model, const int32_t *source_of, const float *uvs) {
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (mesh->uv_sets.count == 0) {
            continue;
        }
        OB_UNSHARE(job, mesh->uv_sets);
        OB_UNSHARE(job, mesh->uv_sets.at[0].uvs);
        for (size_t face = 0; face < ob_face_count(mesh); face++) {
            const int32_t *start = &mesh->face_starts.at[face];
            size_t count = 2 * (size_t)(start[1] - start[0]);
            if (source_of[ob_material_of(mesh, face)] != OB_NONE) {
                memcpy(&mesh->uv_sets.at[0].uvs.at[2 * (size_t)*start], uvs, count * sizeof *uvs);
                uvs += count;
            }
        }
    }
}

static void cut(ObRemaster *remaster, ObBlending blending) {
    static const char *const endings[] = {[OB_OPAQUE] = " opaque",
                                          [OB_CUT_OUT] = "",
                                          [OB_BLENDED] = " blended",
                                          [OB_ADDITIVE] = " additive"};
    ObJob *job = remaster->job;
    ObImages sources = {0};
    int32_t *source_of = ob_scratch_indices(job, remaster->looks.count);
    int32_t *of_image = ob_scratch_indices(job, remaster->images.count);
    for (size_t i = 0; i < remaster->looks.count; i++) {
        const ObLook *look = &remaster->looks.at[i];
        int32_t image = look->maps[OB_COLOUR_MAP];
        bool is_alone = image != OB_NONE;
        for (size_t slot = OB_NORMAL_MAP; slot < OB_MAP_COUNT; slot++) {
            is_alone = is_alone && look->maps[slot] == OB_NONE;
        }
        /* A further map needs the UVs to stay as they are. */
        if (look->is_on_page && look->blending == blending && is_alone) {
            if (of_image[image] == OB_NONE && !is_own_image(remaster, image)) {
                of_image[image] = (int32_t)sources.count;
                OB_PUSH(job, sources, remaster->images.at[image]);
            }
            source_of[i] = of_image[image];
        }
    }
    ObMesh faces = faces_on_pages(job, &remaster->model, source_of);
    if (ob_face_count(&faces) == 0) {
        return;
    }
    ObAtlasLimits limits = {LARGEST_SIDE, LARGEST_SIDE, LARGEST_SIDE * LARGEST_SIDE, true};
    ObImage atlas =
        ob_paint_atlas(ob_lay_out_atlas(job, sources, source_of, &faces, limits), sources, 1);
    atlas.name = ob_print(job, "%s%s", remaster->model.name, endings[blending]);
    take_uvs(job, &remaster->model, source_of, faces.uv_sets.at[0].uvs.at);
    for (size_t i = 0; i < remaster->looks.count; i++) {
        ObLook *look = &remaster->looks.at[i];
        if (source_of[i] != OB_NONE) {
            look->maps[OB_COLOUR_MAP] = (int32_t)remaster->images.count;
            look->name = ob_print(job, "%s%s%s", atlas.name, look->is_two_sided ? " two-sided" : "",
                                  look->has_vertex_colours ? " shaded" : "");
        }
    }
    OB_APPEND(job, remaster->images, atlas);
}

static bool are_alike(const ObLook *a, const ObLook *b) {
    return strcmp(a->name, b->name) == 0 && a->extras == b->extras &&
           ob_same_bytes(a->maps, b->maps, sizeof a->maps) &&
           ob_same_bytes(a->tint, b->tint, sizeof a->tint);
}

void gltf_cut_pages(ObRemaster *remaster) {
    ObJob *job = remaster->job;
    int32_t first_atlas = (int32_t)remaster->images.count;
    for (int blending = 0; blending < OB_BLENDING_COUNT; blending++) {
        cut(remaster, (ObBlending)blending);
    }
    ObInts kept = {0};
    int32_t *numbers = ob_scratch(job, remaster->looks.count, sizeof *numbers);
    for (size_t i = 0; i < remaster->looks.count; i++) {
        const ObLook *look = &remaster->looks.at[i];
        size_t k = 0;
        while (k < kept.count && !are_alike(look, &remaster->looks.at[kept.at[k]])) {
            k++;
        }
        numbers[i] = k < kept.count ? kept.at[k] : (int32_t)i;
        if (k == kept.count && look->maps[OB_COLOUR_MAP] >= first_atlas) {
            OB_PUSH(job, kept, (int32_t)i);
        }
    }
    for (size_t i = 0; kept.count > 0 && i < remaster->model.meshes.count; i++) {
        ObInts *materials = &remaster->model.meshes.at[i].face_materials;
        OB_UNSHARE(job, *materials);
        for (size_t face = 0; face < materials->count; face++) {
            materials->at[face] = numbers[materials->at[face]];
        }
    }
}
