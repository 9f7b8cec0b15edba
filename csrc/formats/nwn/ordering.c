#include "formats/nwn/ordering.h"

#include <stdlib.h>

#include "base/numbers.h"

typedef struct {
    int64_t rank;
    size_t place; /* Of two with one rank, the one with the lower place comes first. */
    int32_t node;
} Ranked;

static int compare_ranked(const void *a, const void *b) {
    const Ranked *first = a;
    const Ranked *second = b;
    return first->rank != second->rank
               ? (first->rank > second->rank) - (first->rank < second->rank)
               : (first->place > second->place) - (first->place < second->place);
}

static void sort_stably(Ranked *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        items[i].place = i;
    }
    qsort(items, count, sizeof *items, compare_ranked);
}

static void swap(Ranked *a, Ranked *b) {
    Ranked held = *a;
    *a = *b;
    *b = held;
}

static Ranked *median_of(Ranked *a, Ranked *b, Ranked *c) {
    Ranked *low = a->rank < b->rank ? a : b;
    Ranked *high = low == a ? b : a;
    if (high->rank < c->rank) {
        return high;
    }
    return low->rank < c->rank ? c : low;
}

/* The game's sort first divides long runs around a median, which stirs those of equal rank. That
 * decides which of two transparent meshes is drawn first. */
static void divide_runs(Ranked *items, size_t count, int depth) {
    enum { SHORT_RUN = 16 };
    if (count <= SHORT_RUN || depth == 0) {
        return;
    }
    swap(items, median_of(&items[1], &items[count / 2], &items[count - 1]));
    size_t low = 1;
    for (size_t high = count - 1;; swap(&items[low++], &items[high--])) {
        while (items[low].rank < items->rank) {
            low++;
        }
        while (items[high].rank > items->rank) {
            high--;
        }
        if (low >= high) {
            break;
        }
    }
    divide_runs(items, low, depth - 1);
    divide_runs(items + low, count - low, depth - 1);
}

NwnFamily nwn_rooted_family(ObJob *job, NwnBlocks nodes) {
    NwnFamily family = nwn_family(job, nodes);
    if (family.first_root != OB_NONE) {
        int32_t *end = &family.first_child[family.first_root];
        while (*end != OB_NONE) {
            end = &family.next_sibling[*end];
        }
        *end = family.next_sibling[family.first_root];
        family.next_sibling[family.first_root] = OB_NONE;
    }
    return family;
}

void nwn_sort_children(ObJob *job, NwnBlocks nodes, NwnFamily *family, bool were_compiled) {
    const NwnKeyword *hint = nwn_keyword_named("transparencyhint", NWN_TRIMESH);
    Ranked *children = ob_scratch(job, nodes.count, sizeof *children);
    for (size_t parent = 0; parent < nodes.count; parent++) {
        size_t count = 0;
        bool hinted = false;
        bool changed = !were_compiled;
        for (int32_t child = family->first_child[parent]; child != OB_NONE;
             child = family->next_sibling[child]) {
            const NwnBlock *node = nodes.at[child];
            int64_t rank =
                nwn_is_mesh(node->type) ? ob_to_int(nwn_value_of(node, hint)) : INT64_MIN;
            children[count++] = (Ranked){.rank = rank, .node = child};
            hinted |= rank > 0;
            changed |= !nwn_keeps(node, hint) || !nwn_keeps(node, &nwn_keywords[NWN_PARENT]);
        }
        if (!hinted || !changed) {
            continue;
        }
        divide_runs(children, count, 2 * (31 - __builtin_clz((unsigned)count)));
        sort_stably(children, count);
        family->first_child[parent] = children->node;
        for (size_t i = 0; i < count; i++) {
            family->next_sibling[children[i].node] = i + 1 < count ? children[i + 1].node : OB_NONE;
        }
    }
}

bool *nwn_beyond_animroot(ObJob *job, const NwnBlock *clip, NwnBlocks nodes) {
    const char *name = nwn_word(clip, NWN_ANIMROOT);
    const int32_t *order = nwn_preorder(job, nodes);
    bool *beyond = ob_scratch(job, nodes.count, sizeof *beyond);
    size_t found = 0;
    /* This is the one name whose letter case counts. */
    while (found < nodes.count && strcmp(nodes.at[order[found]]->name, name) != 0) {
        found++;
    }
    if (found == 0 || found == nodes.count) {
        return beyond;
    }
    for (size_t i = 1; i < nodes.count; i++) {
        int32_t parent = nodes.at[order[i]]->parent;
        beyond[order[i]] = i != found && (parent == OB_NONE || parent == *order || beyond[parent]);
    }
    for (int32_t above = order[found]; above != OB_NONE; above = nodes.at[above]->parent) {
        beyond[above] = false;
    }
    return beyond;
}

typedef struct {
    NwnBlocks nodes;
    int32_t *places; /* This has each node's new index, once it is declared. */
    int32_t count;
} Declarer;

static void declare(Declarer *declarer, int32_t node) {
    if (node != OB_NONE && declarer->places[node] == OB_NONE) {
        declare(declarer, declarer->nodes.at[node]->parent);
        declarer->places[node] = declarer->count++;
    }
}

/* Returns where each node was declared, or OB_NONE if its number does not tell: it is new, or has
 * its number from the supermodel. */
static int32_t *old_places(ObJob *job, NwnBlocks nodes, const NwnFile *base) {
    int32_t old_count = (int32_t)nwn_blocks(job, base->model, NWN_NODE).count;
    int32_t first =
        *nwn_word(base->model, NWN_SUPERMODEL) ? OB_MAX(base->part_count - old_count, 0) : 0;
    int32_t *places = ob_scratch_indices(job, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        const NwnBlock *before = nodes.at[i]->before;
        if (before && !base->compiled) {
            places[i] = (int32_t)before->ordinal;
        } else if (before && before->part >= first) {
            places[i] = before->part - first;
        }
    }
    return places;
}

/* Nodes whose places are known take them. The other old nodes fill the gaps, first those that a
 * placed node needs soonest as its parents, or as their earlier siblings. */
static int32_t *new_places(ObJob *job, NwnBlocks nodes, const int32_t *old) {
    NwnFamily family = nwn_family(job, nodes);
    const int32_t *order = nwn_preorder(job, nodes);
    int64_t *due = ob_scratch(job, nodes.count, sizeof *due);
    for (size_t i = nodes.count; i-- > 0;) {
        int32_t node = order[i];
        int32_t followers[] = {family.first_child[node], family.next_sibling[node]};
        due[node] = old[node] == OB_NONE ? INT64_MAX : old[node];
        for (size_t k = 0; k < OB_COUNT(followers); k++) {
            due[node] = followers[k] == OB_NONE ? due[node] : OB_MIN(due[node], due[followers[k]]);
        }
    }
    Ranked *placed = ob_scratch(job, nodes.count, sizeof *placed);
    Ranked *loose = ob_scratch(job, nodes.count, sizeof *loose);
    size_t placed_count = 0;
    size_t loose_count = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        int32_t node = order[i];
        if (old[node] != OB_NONE) {
            placed[placed_count++] = (Ranked){.rank = old[node], .node = node};
        } else if (nodes.at[node]->before) {
            loose[loose_count++] = (Ranked){.rank = due[node], .node = node};
        }
    }
    sort_stably(placed, placed_count);
    sort_stably(loose, loose_count);
    Declarer declarer = {nodes, ob_scratch_indices(job, nodes.count), 0};
    declare(&declarer, family.first_root);
    for (size_t i = 0, k = 0; i < placed_count || k < loose_count;) {
        bool is_due = k == loose_count || (i < placed_count && placed[i].rank <= declarer.count);
        declare(&declarer, is_due ? placed[i++].node : loose[k++].node);
    }
    for (int32_t node = 0; node < (int32_t)nodes.count; node++) {
        declare(&declarer, node);
    }
    return declarer.places;
}

void nwn_declare_in_order(ObJob *job, NwnBlock *model, const NwnFile *base) {
    NwnBlocks nodes = nwn_blocks(job, model, NWN_NODE);
    const int32_t *places = new_places(job, nodes, old_places(job, nodes, base));
    NwnStatement *holders = ob_scratch(job, nodes.count, sizeof *holders);
    NwnStatements all = model->statements;
    for (size_t i = 0, next = 0; i < all.count; i++) {
        if (all.at[i].keyword == &nwn_keywords[NWN_NODE]) {
            int32_t *parent = &all.at[i].block->parent;
            *parent = *parent == OB_NONE ? OB_NONE : places[*parent];
            holders[places[next++]] = all.at[i];
        }
    }
    for (size_t i = 0, next = 0; i < all.count; i++) {
        if (all.at[i].keyword == &nwn_keywords[NWN_NODE]) {
            all.at[i] = holders[next++];
        }
    }
}
