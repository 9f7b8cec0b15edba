#include "mesh/picking.h"

#include "base/map.h"

ObFloats ob_pick_rows(ObJob *job, ObFloats rows, size_t width, ObInts picks) {
    ObFloats picked = {0};
    OB_NEW(job, picked, rows.count > 0 ? width * picks.count : 0);
    for (size_t i = 0; rows.count > 0 && i < picks.count; i++) {
        memcpy(&picked.at[width * i], &rows.at[width * (size_t)picks.at[i]], width * sizeof(float));
    }
    return picked;
}

static ObSkin pick_weights(ObJob *job, const ObSkin *skin, ObInts picks) {
    ObSkin picked = {.nodes = skin->nodes, .inverse_binds = skin->inverse_binds};
    OB_NEW(job, picked.starts, picks.count + 1);
    for (size_t i = 0; i < picks.count; i++) {
        for (int32_t entry = skin->starts.at[picks.at[i]]; entry < skin->starts.at[picks.at[i] + 1];
             entry++) {
            OB_PUSH(job, picked.slots, skin->slots.at[entry]);
            OB_PUSH(job, picked.weights, skin->weights.at[entry]);
        }
        picked.starts.at[i + 1] = (int32_t)picked.slots.count;
    }
    return picked;
}

void ob_pick_vertices(ObJob *job, ObMesh *mesh, ObInts picks) {
    mesh->positions = ob_pick_rows(job, mesh->positions, 3, picks);
    OB_UNSHARE(job, mesh->frames);
    for (size_t i = 0; i < mesh->frames.count; i++) {
        mesh->frames.at[i].positions = ob_pick_rows(job, mesh->frames.at[i].positions, 3, picks);
        mesh->frames.at[i].normals = ob_pick_rows(job, mesh->frames.at[i].normals, 3, picks);
    }
    OB_UNSHARE(job, mesh->layers);
    for (size_t i = 0; i < mesh->layers.count; i++) {
        ObLayer *layer = &mesh->layers.at[i];
        ObInts old = layer->values;
        if (layer->domain == OB_PER_VERTEX && layer->width > 0) {
            layer->floats = ob_pick_rows(job, layer->floats, (size_t)layer->width, picks);
        } else if (layer->domain == OB_PER_VERTEX) {
            OB_NEW(job, layer->values, picks.count);
            for (size_t vertex = 0; vertex < picks.count; vertex++) {
                layer->values.at[vertex] = old.at[picks.at[vertex]];
            }
        }
    }
    if (mesh->skin.nodes.count > 0) {
        mesh->skin = pick_weights(job, &mesh->skin, picks);
    }
}

ObVariants ob_find_variants(ObJob *job, ObInts corners, size_t vertex_count, const int32_t *kinds) {
    ObVariants variants = {0};
    OB_NEW(job, variants.corners, corners.count);
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        OB_PUSH(job, variants.vertices, (int32_t)vertex);
        OB_PUSH(job, variants.first_corners, OB_NONE);
    }
    ObMap known = ob_map_new(job, corners.count);
    for (size_t corner = 0; vertex_count > 0 && corner < corners.count; corner++) {
        int32_t vertex = corners.at[corner];
        int32_t *variant = ob_map_slot(&known, (ObKey){{vertex, kinds[corner]}});
        if (*variant == OB_NONE && variants.first_corners.at[vertex] == OB_NONE) {
            *variant = vertex;
            variants.first_corners.at[vertex] = (int32_t)corner;
        } else if (*variant == OB_NONE) {
            *variant = (int32_t)variants.vertices.count;
            OB_PUSH(job, variants.vertices, vertex);
            OB_PUSH(job, variants.first_corners, (int32_t)corner);
        }
        variants.corners.at[corner] = *variant;
    }
    return variants;
}

size_t ob_refine_kinds(ObJob *job, int32_t *kinds, ObFloats rows, size_t width) {
    ObArena mark = job->scratch;
    size_t count = rows.count / width;
    size_t found = 0;
    ObMap known = ob_map_new(job, count);
    for (size_t i = 0; i < count; i++) {
        ObKey key = {{kinds[i]}};
        memcpy(&key.parts[1], &rows.at[width * i], width * sizeof(float));
        int32_t *kind = ob_map_slot(&known, key);
        *kind = *kind == OB_NONE ? (int32_t)found++ : *kind;
        kinds[i] = *kind;
    }
    ob_arena_rewind(&job->scratch, mark);
    return found;
}
