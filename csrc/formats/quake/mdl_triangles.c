/* A Quake MDL vertex has one texel, or two if it is on the seam. Any other UV needs a copy. */
#include "base/map.h"
#include "formats/quake/mdl.h"

enum { FURTHEST_TEXEL = 1 << 30 };

typedef struct {
    MdlWriter *writer;
    const QuakeTexel *texels;
    MdlTriangle *triangles;
    MdlVertex *vertices;
    bool *settled; /* The vertex's record serves some corner. */
} Layout;

static bool serves(const Layout *layout, size_t corner) {
    const MdlTriangle *triangle = &layout->triangles[corner / 3];
    QuakeTexel shown = mdl_texel(layout->vertices[triangle->vertices[corner % 3]],
                                 triangle->faces_front, layout->writer->header.skin_size);
    return shown.s == layout->texels[corner].s && shown.t == layout->texels[corner].t;
}

static void start_from_base(Layout *layout) {
    const QuakePrepared *prepared = &layout->writer->prepared;
    const MdlEncoding *base = layout->writer->base;
    ObInts seam = ob_layer_values(prepared->mesh, "on_seam", OB_PER_VERTEX);
    ObInts front = ob_layer_values(prepared->mesh, "faces_front", OB_PER_FACE);
    for (size_t i = 0; i < ob_vertex_count(prepared->mesh); i++) {
        MdlVertex *vertex = &layout->vertices[i];
        if (prepared->vertex_origins[i] != OB_NONE && !base->rapo) {
            *vertex = base->vertices[prepared->vertex_origins[i]];
        }
        if (seam.count > 0 && !seam.at[i] != !vertex->on_seam) {
            vertex->on_seam = seam.at[i] ? MDL_ON_SEAM : 0;
        }
    }
    for (size_t i = 0; i < prepared->triangles.count; i++) {
        MdlTriangle *triangle = &layout->triangles[i];
        int32_t origin = prepared->triangle_origins[i];
        triangle->faces_front = origin != OB_NONE ? base->triangles[origin].faces_front : 1;
        if (front.count > 0 && !front.at[prepared->triangles.faces[i]] != !triangle->faces_front) {
            triangle->faces_front = !triangle->faces_front;
        }
        for (size_t corner = 0; corner < 3; corner++) {
            triangle->vertices[corner] =
                prepared->triangles.vertices[3 * i + quake_other_winding(corner)];
        }
    }
}

/* A corner whose UV is the base's wants the base's texel, which a float may not tell exactly. */
static QuakeTexel *wanted_texels(const MdlWriter *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    const MdlEncoding *base = writer->base;
    QuakeTexel size = writer->header.skin_size;
    QuakeTexel *texels = ob_scratch(prepared->job, 3 * prepared->triangles.count, sizeof *texels);
    bool same_size = base && ob_same_bytes(&size, &base->header.skin_size, sizeof size);
    for (size_t i = 0; i < prepared->triangles.count; i++) {
        if (!same_size || !quake_keeps_uvs(prepared, i)) {
            quake_texels(prepared, i, size, FURTHEST_TEXEL, &texels[3 * i]);
            continue;
        }
        for (size_t corner = 0; corner < 3; corner++) {
            texels[3 * i + corner] =
                mdl_stored_texel(base, (size_t)prepared->triangle_origins[i], corner);
        }
    }
    return texels;
}

void mdl_write_triangles(MdlWriter *writer) {
    ObJob *job = writer->prepared.job;
    size_t vertex_count = ob_vertex_count(writer->prepared.mesh);
    size_t triangle_count = writer->prepared.triangles.count;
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
        QuakeTexel texel = layout.texels[corner];
        if (!layout.settled[*vertex]) {
            MdlVertex *record = &layout.vertices[*vertex];
            QuakeTexel backwards = {-writer->header.skin_size.s, 0};
            record->texel =
                mdl_texel((MdlVertex){record->on_seam, texel}, triangle->faces_front, backwards);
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

static bool keeps_rapo_texels(const MdlWriter *writer, const QuakeTexel *texels) {
    const QuakePrepared *prepared = &writer->prepared;
    const MdlEncoding *base = writer->base;
    bool same = base && base->rapo && prepared->same_triangles &&
                base->header.skin_size.s == writer->header.skin_size.s;
    for (size_t i = 0; same && i < 3 * prepared->triangles.count; i++) {
        QuakeTexel stored = mdl_stored_texel(base, i / 3, i % 3);
        same = stored.s == texels[i].s && stored.t == texels[i].t;
    }
    return same;
}

void rapo_write_triangles(MdlWriter *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    ObJob *job = prepared->job;
    size_t count = prepared->triangles.count;
    const QuakeTexel *texels = wanted_texels(writer);
    writer->header.vertex_count = (int32_t)ob_vertex_count(prepared->mesh);
    writer->header.triangle_count = (int32_t)count;
    if (keeps_rapo_texels(writer, texels)) {
        writer->texel_count = writer->base->texel_count;
        ob_put(&writer->out, writer->base->vertices,
               (size_t)writer->texel_count * sizeof(MdlVertex));
        ob_put(&writer->out, writer->base->rapo, count * sizeof(RapoTriangle));
        return;
    }
    RapoTriangle *triangles = ob_scratch(job, count, sizeof *triangles);
    ObMap numbers = ob_map_new(job, 3 * count);
    for (size_t i = 0; i < 3 * count; i++) {
        int32_t *number = ob_map_slot(&numbers, (ObKey){{texels[i].s, texels[i].t}});
        if (*number == OB_NONE) {
            *number = writer->texel_count++;
            ob_put(&writer->out, &(MdlVertex){0, texels[i]}, sizeof(MdlVertex));
        }
        triangles[i / 3].faces_front = 1;
        triangles[i / 3].vertices[i % 3] =
            (uint16_t)prepared->triangles.vertices[i - i % 3 + quake_other_winding(i % 3)];
        triangles[i / 3].texels[i % 3] = (uint16_t)*number;
    }
    int32_t most = OB_MAX(writer->texel_count, writer->header.vertex_count);
    if (most > UINT16_MAX + 1) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, prepared->mesh->name),
                   "%d vertices or different UVs, but RAPO holds 65,536; simplify the mesh", most);
    }
    ob_put(&writer->out, triangles, count * sizeof *triangles);
}
