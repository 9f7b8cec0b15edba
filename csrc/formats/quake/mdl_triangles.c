/* A Quake MDL vertex has one texel, or two if it is on the seam. Any other UV needs a copy. */
#include "base/map.h"
#include "formats/quake/mdl.h"

enum { FURTHEST_TEXEL = 1 << 30 };

typedef struct {
    MdlWriter *writer;
    const ObTexel *texels;
    MdlTriangle *triangles;
    MdlVertex *vertices;
    bool *settled; /* the vertex's record serves some corner */
} Layout;

static bool serves(const Layout *layout, size_t corner) {
    const MdlTriangle *triangle = &layout->triangles[corner / 3];
    ObTexel shown = ob_mdl_texel(layout->vertices[triangle->vertices[corner % 3]],
                                 triangle->faces_front, layout->writer->header.skin_size);
    return shown.s == layout->texels[corner].s && shown.t == layout->texels[corner].t;
}

static void start_from_base(Layout *layout) {
    const ObDraft *draft = &layout->writer->draft;
    const MdlEncoding *base = layout->writer->base;
    ObInts seam = ob_layer_values(draft->mesh, "on_seam", OB_PER_VERTEX);
    ObInts front = ob_layer_values(draft->mesh, "faces_front", OB_PER_FACE);
    for (size_t i = 0; i < ob_vertex_count(draft->mesh); i++) {
        MdlVertex *vertex = &layout->vertices[i];
        if (draft->vertex_origins[i] != OB_NONE) {
            *vertex = base->vertices[draft->vertex_origins[i]];
        }
        if (seam.count > 0 && !seam.at[i] != !vertex->on_seam) {
            vertex->on_seam = seam.at[i] ? MDL_ON_SEAM : 0;
        }
    }
    for (size_t i = 0; i < draft->triangles.count; i++) {
        MdlTriangle *triangle = &layout->triangles[i];
        int32_t origin = draft->triangle_origins[i];
        triangle->faces_front = origin != OB_NONE ? base->triangles[origin].faces_front : 1;
        if (front.count > 0 && !front.at[draft->triangles.faces[i]] != !triangle->faces_front) {
            triangle->faces_front = !triangle->faces_front;
        }
        for (size_t corner = 0; corner < 3; corner++) {
            triangle->vertices[corner] =
                draft->triangles.vertices[3 * i + ob_other_winding(corner)];
        }
    }
}

/* A corner whose UV is the base's wants the base's texel, which a float may not tell exactly. */
static ObTexel *wanted_texels(const MdlWriter *writer) {
    const ObDraft *draft = &writer->draft;
    const MdlEncoding *base = writer->base;
    ObTexel size = writer->header.skin_size;
    ObTexel *texels = ob_scratch(draft->job, 3 * draft->triangles.count, sizeof *texels);
    bool same_size = base && ob_same_bytes(&size, &base->header.skin_size, sizeof size);
    for (size_t i = 0; i < draft->triangles.count; i++) {
        if (!same_size || !ob_quake_keeps_uvs(draft, i)) {
            ob_quake_texels(draft, i, size, FURTHEST_TEXEL, &texels[3 * i]);
            continue;
        }
        const MdlTriangle *before = &base->triangles[draft->triangle_origins[i]];
        for (size_t corner = 0; corner < 3; corner++) {
            texels[3 * i + corner] =
                ob_mdl_texel(base->vertices[before->vertices[corner]], before->faces_front, size);
        }
    }
    return texels;
}

void ob_mdl_write_triangles(MdlWriter *writer) {
    ObJob *job = writer->draft.job;
    size_t vertex_count = ob_vertex_count(writer->draft.mesh);
    size_t triangle_count = writer->draft.triangles.count;
    size_t corner_count = 3 * triangle_count;
    Layout layout = {writer, wanted_texels(writer),
                     ob_scratch(job, triangle_count, sizeof(MdlTriangle)),
                     ob_scratch(job, vertex_count + corner_count, sizeof(MdlVertex)),
                     ob_scratch(job, vertex_count, sizeof(bool))};
    start_from_base(&layout);
    for (size_t corner = 0; corner < corner_count; corner++) {
        layout.settled[layout.triangles[corner / 3].vertices[corner % 3]] |=
            serves(&layout, corner);
    }
    ObMap copies = ob_map_new(job, corner_count);
    for (size_t corner = 0; corner < corner_count; corner++) {
        MdlTriangle *triangle = &layout.triangles[corner / 3];
        int32_t *vertex = &triangle->vertices[corner % 3];
        ObTexel texel = layout.texels[corner];
        if (!layout.settled[*vertex]) {
            MdlVertex *record = &layout.vertices[*vertex];
            ObTexel backwards = {-writer->header.skin_size.s, 0};
            record->texel =
                ob_mdl_texel((MdlVertex){record->on_seam, texel}, triangle->faces_front, backwards);
            layout.settled[*vertex] = true;
        } else if (!serves(&layout, corner)) {
            int32_t *copy = ob_map_slot(&copies, (ObKey){{*vertex, texel.s, texel.t}});
            if (*copy == OB_NONE) {
                *copy = (int32_t)(vertex_count + writer->copies.count);
                layout.vertices[*copy] = (MdlVertex){0, texel};
                OB_PUSH(job, writer->copies, *vertex);
            }
            *vertex = *copy;
        }
    }
    writer->header.vertex_count = (int32_t)(vertex_count + writer->copies.count);
    writer->header.triangle_count = (int32_t)triangle_count;
    ob_put(&writer->out, layout.vertices, (size_t)writer->header.vertex_count * sizeof(MdlVertex));
    ob_put(&writer->out, layout.triangles, triangle_count * sizeof(MdlTriangle));
}
