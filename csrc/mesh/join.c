#include "mesh/join.h"

/* Returns the joined mesh's layer of that kind, which starts as zeros, or as white. */
static ObLayer *layer_like(ObJob *job, ObMesh *joined, const ObLayer *layer) {
    for (size_t i = 0; i < joined->layers.count; i++) {
        ObLayer *own = &joined->layers.at[i];
        if (own->domain == layer->domain && own->width == layer->width &&
            strcmp(own->name, layer->name) == 0) {
            return own;
        }
    }
    const size_t sizes[] = {ob_vertex_count(joined), ob_face_count(joined), joined->corners.count};
    ObLayer added = {.name = layer->name, .domain = layer->domain, .width = layer->width};
    OB_NEW(job, added.values, layer->width > 0 ? 0 : sizes[layer->domain]);
    OB_NEW(job, added.floats, (size_t)layer->width * sizes[layer->domain]);
    for (size_t i = 0; strcmp(layer->name, "colour") == 0 && i < added.floats.count; i++) {
        added.floats.at[i] = 1;
    }
    OB_PUSH(job, joined->layers, added);
    return &joined->layers.at[joined->layers.count - 1];
}

/* Copies a mesh into the joined one. `firsts` is where its vertices, faces and corners go. */
static void add_mesh(ObJob *job, ObMesh *joined, const ObMesh *mesh, const size_t *firsts,
                     bool leads) {
    ob_copy_bytes(&joined->positions.at[3 * firsts[OB_PER_VERTEX]], mesh->positions.at,
                  mesh->positions.count * sizeof(float));
    for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
        joined->vertex_origins.at[firsts[OB_PER_VERTEX] + i] =
            ob_origin_of(mesh->vertex_origins, i, leads ? INT32_MAX : 0);
    }
    for (size_t i = 0, face = firsts[OB_PER_FACE]; i < ob_face_count(mesh); i++, face++) {
        joined->face_starts.at[face + 1] =
            (int32_t)firsts[OB_PER_CORNER] + mesh->face_starts.at[i + 1];
        joined->face_origins.at[face] = ob_origin_of(mesh->face_origins, i, leads ? INT32_MAX : 0);
        if (joined->face_materials.count > 0) {
            joined->face_materials.at[face] = ob_material_of(mesh, i);
        }
    }
    for (size_t i = 0; i < mesh->corners.count; i++) {
        joined->corners.at[firsts[OB_PER_CORNER] + i] =
            (int32_t)firsts[OB_PER_VERTEX] + mesh->corners.at[i];
    }
    if (mesh->uv_sets.count > 0) {
        ob_copy_bytes(&joined->uv_sets.at[0].uvs.at[2 * firsts[OB_PER_CORNER]],
                      mesh->uv_sets.at[0].uvs.at, 2 * mesh->corners.count * sizeof(float));
    }
    for (size_t i = 0; i < mesh->layers.count; i++) {
        const ObLayer *layer = &mesh->layers.at[i];
        ObLayer *own = layer_like(job, joined, layer);
        size_t first = firsts[layer->domain];
        ob_copy_bytes(&own->values.at[layer->width > 0 ? 0 : first], layer->values.at,
                      layer->values.count * sizeof(int32_t));
        ob_copy_bytes(&own->floats.at[(size_t)layer->width * first], layer->floats.at,
                      layer->floats.count * sizeof(float));
    }
}

static void count_elements(const ObMesh *mesh, size_t *totals) {
    totals[OB_PER_VERTEX] += ob_vertex_count(mesh);
    totals[OB_PER_FACE] += ob_face_count(mesh);
    totals[OB_PER_CORNER] += mesh->corners.count;
}

ObMesh ob_join_meshes(ObJob *job, const ObMesh *meshes, size_t count) {
    ObMesh joined = {.name = count > 0 ? meshes->name : "", .origin = OB_NONE, .node = OB_NONE};
    joined.attributes = count > 0 ? meshes->attributes : joined.attributes;
    size_t totals[OB_DOMAIN_COUNT] = {0};
    size_t leader = count;
    bool has_materials = false;
    for (size_t i = 0; i < count; i++) {
        count_elements(&meshes[i], totals);
        has_materials = has_materials || meshes[i].face_materials.count > 0;
        if (leader == count && meshes[i].origin != OB_NONE) {
            leader = i;
            joined.name = meshes[i].name;
            joined.origin = meshes[i].origin;
            joined.attributes = meshes[i].attributes;
        }
    }
    OB_NEW(job, joined.positions, 3 * totals[OB_PER_VERTEX]);
    OB_NEW(job, joined.vertex_origins, totals[OB_PER_VERTEX]);
    OB_NEW(job, joined.face_starts, totals[OB_PER_FACE] + 1);
    OB_NEW(job, joined.face_origins, totals[OB_PER_FACE]);
    OB_NEW(job, joined.face_materials, has_materials ? totals[OB_PER_FACE] : 0);
    OB_NEW(job, joined.corners, totals[OB_PER_CORNER]);
    OB_NEW(job, joined.uv_sets, 1);
    joined.uv_sets.at[0].name = "UVMap";
    OB_NEW(job, joined.uv_sets.at[0].uvs, 2 * totals[OB_PER_CORNER]);
    size_t firsts[OB_DOMAIN_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        add_mesh(job, &joined, &meshes[i], firsts, i == leader);
        count_elements(&meshes[i], firsts);
    }
    return joined;
}
