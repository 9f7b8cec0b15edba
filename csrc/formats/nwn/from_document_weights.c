#include "formats/nwn/from_document_weights.h"
#include "base/vectors.h"
#include "formats/nwn/body_parts.h"
#include "formats/nwn/weights.h"

/* A body part is weighted to its creature's nodes. The document lacks those, and so the weights,
 * which are carried over from the base. */
typedef struct {
    const NwnStatement *list;
    ObFloats positions;
    bool *is_outer; /* This marks the list's weights that name no node. It is NULL if none does. */
} OldWeights;

static OldWeights old_weights(const NwnExporter *exporter, const NwnBlock *block) {
    ObJob *job = exporter->job;
    if (!block->before || !nwn_creature_file(job, exporter->before.name)) {
        return (OldWeights){0};
    }
    const NwnStatement *vertices = nwn_get(block->before, NWN_VERTS);
    OldWeights old = {nwn_get(block->before, NWN_WEIGHTS),
                      nwn_columns(job, vertices, nwn_row_count(vertices), 0, 3), NULL};
    NwnNames names = nwn_index_names(job, exporter->old_nodes);
    size_t count = NWN_MOST_WEIGHTS * nwn_row_count(vertices);
    for (size_t i = 0; i < OB_MIN(count, old.list->words.count); i++) {
        const char *name = old.list->words.at[i];
        if (*name && nwn_first_named(&names, name) == OB_NONE) {
            old.is_outer = old.is_outer ? old.is_outer : ob_scratch(job, count, sizeof(bool));
            old.is_outer[i] = true;
        }
    }
    return old;
}

/* A new vertex takes after the nearest old one. */
static size_t old_vertex(const OldWeights *old, const ObMesh *mesh, size_t vertex) {
    size_t count = old->positions.count / 3;
    int32_t origin = ob_vertex_count(mesh) == count ? (int32_t)vertex : OB_NONE;
    origin = vertex < mesh->vertex_origins.count ? mesh->vertex_origins.at[vertex] : origin;
    if (ob_in_range(origin, count)) {
        return (size_t)origin;
    }
    size_t nearest = 0;
    float least = HUGE_VALF;
    for (size_t i = 0; i < count; i++) {
        float gap = glm_vec3_distance2(&old->positions.at[3 * i], &mesh->positions.at[3 * vertex]);
        nearest = gap < least ? i : nearest;
        least = fminf(gap, least);
    }
    return nearest;
}

/* The document's weights share what the outer ones leave. If the vertex had only outer ones and has
 * others now, it was weighted anew. */
static void add_outer_weights(const OldWeights *old, size_t vertex, NwnWeights *row) {
    size_t first = NWN_MOST_WEIGHTS * vertex;
    size_t end = OB_MIN(first + NWN_MOST_WEIGHTS, old->list->words.count);
    double left = 0;
    double sum = 0;
    for (size_t i = first; i < end; i++) {
        left += old->is_outer[i] ? 0 : old->list->numbers.at[i];
    }
    for (size_t i = 0; i < NWN_MOST_WEIGHTS; i++) {
        sum += row->weights[i];
    }
    if (sum > 0 && left == 0) {
        return;
    }
    for (size_t i = 0; sum > 0 && i < NWN_MOST_WEIGHTS; i++) {
        row->weights[i] *= left / sum;
    }
    for (size_t i = first; i < end; i++) {
        if (old->is_outer[i]) {
            nwn_add_weight(row, old->list->words.at[i], old->list->numbers.at[i]);
        }
    }
}

void nwn_weights_from_document(const NwnExporter *exporter, NwnBlock *block, const ObMesh *mesh) {
    ObJob *job = exporter->job;
    const ObSkin *skin = &mesh->skin;
    if (block->has_nameless_weights && skin->nodes.count == 0) {
        nwn_refuse_nameless_weights(job, block);
    }
    OldWeights old = old_weights(exporter, block);
    NwnStatement list = nwn_rows(job, &nwn_keywords[NWN_WEIGHTS], ob_vertex_count(mesh));
    OB_NEW(job, list.words, list.numbers.count);
    size_t cut = 0;
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        NwnWeights row = {0};
        for (int32_t i = skin->nodes.count > 0 ? skin->starts.at[vertex] : 0;
             skin->nodes.count > 0 && i < skin->starts.at[vertex + 1]; i++) {
            nwn_add_weight(&row, exporter->model.nodes.at[skin->nodes.at[skin->slots.at[i]]].name,
                           skin->weights.at[i]);
        }
        if (old.is_outer) {
            add_outer_weights(&old, old_vertex(&old, mesh, vertex), &row);
        }
        /* The game takes a blank row for a missing one, so a loose vertex stays with its skin. */
        if (row.count == 0) {
            nwn_add_weight(&row, block->name, 1);
        }
        cut += row.count > NWN_MOST_WEIGHTS;
        nwn_store_weights(&row, &list.words.at[NWN_MOST_WEIGHTS * vertex],
                          &list.numbers.at[NWN_MOST_WEIGHTS * vertex]);
    }
    nwn_set(job, block, list);
    if (cut > 0) {
        ob_warn_on(
            job, "weights-dropped", OB_CULPRIT(MESH, mesh->name),
            "%zu vertices of \"%s\" have more than four weights, so they keep the largest four",
            cut, mesh->name);
    }
}
