#include "mesh/colours.h"

#include "mesh/creases.h"
#include "mesh/picking.h"
#include "mesh/variants.h"

static ObVariants variants_by_colour(ObJob *job, const ObMesh *mesh, ObFloats colours) {
    int32_t *kinds = ob_scratch(job, mesh->corners.count, sizeof *kinds);
    ObFloats halves = {ob_scratch(job, colours.count / 2, sizeof(float)), colours.count / 2};
    for (size_t first = 0; first < 4; first += 2) {
        for (size_t i = 0; i < halves.count; i++) {
            halves.at[i] = colours.at[i / 2 * 4 + first + i % 2];
        }
        ob_refine_kinds(job, kinds, halves, 2);
    }
    return ob_find_variants(job, mesh->corners, ob_vertex_count(mesh), kinds);
}

static void give_vertices_colours(ObJob *job, ObMesh *mesh, ObFloats colours) {
    ObVariants variants = variants_by_colour(job, mesh, colours);
    ObMesh old = *mesh;
    size_t count = variants.vertices.count;
    ObLayer by_vertex = {.name = "colour", .domain = OB_PER_VERTEX, .width = 4};
    OB_NEW(job, by_vertex.floats, 4 * count);
    OB_NEW(job, mesh->vertex_origins, count);
    for (size_t i = 0; i < count; i++) {
        int32_t corner = variants.first_corners.at[i];
        for (size_t k = 0; k < 4; k++) {
            by_vertex.floats.at[4 * i + k] =
                corner == OB_NONE ? 1 : colours.at[4 * (size_t)corner + k];
        }
        mesh->vertex_origins.at[i] =
            i < ob_vertex_count(&old) ? ob_origin_of(old.vertex_origins, i, INT32_MAX) : OB_NONE;
    }
    /* Without this the shading would have a seam wherever the colours have. */
    if (count > ob_vertex_count(&old)) {
        ob_give_corners_normals(job, mesh);
    }
    ob_pick_vertices(job, mesh, variants.vertices);
    mesh->corners = variants.corners;
    for (ObLayer *layer = mesh->layers.at; layer < mesh->layers.at + mesh->layers.count; layer++) {
        *layer = layer->floats.at == colours.at ? by_vertex : *layer;
    }
}

void ob_give_vertices_colours(ObJob *job, ObModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObFloats colours = ob_layer_floats(&model->meshes.at[i], "colour", OB_PER_CORNER, 4);
        if (colours.count > 0) {
            OB_UNSHARE(job, model->meshes);
            give_vertices_colours(job, &model->meshes.at[i], colours);
        }
    }
}
