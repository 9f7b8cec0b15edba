#include "formats/nwn/tree.h"

#include "base/limits.h"
#include "base/text.h"

/* The key is two unrelated 64-bit hashes, so that different names never meet in practice. */
ObKey nwn_key_of_name(const char *name) {
    uint64_t hashes[] = {0xCBF29CE484222325U, 5381};
    for (; *name; name++) {
        hashes[0] = (hashes[0] ^ (uint8_t)ob_lower(*name)) * 0x100000001B3U;
        hashes[1] = hashes[1] * 0x9E3779B97F4A7C15U + (uint8_t)ob_lower(*name);
    }
    ObKey key;
    memcpy(&key, hashes, sizeof key);
    return key;
}

NwnNames nwn_index_names(ObJob *job, NwnBlocks nodes) {
    NwnNames names = {ob_map_new(job, nodes.count), ob_scratch_indices(job, nodes.count)};
    for (size_t i = nodes.count; i-- > 0;) {
        int32_t *first = ob_map_slot(&names.first, nwn_key_of_name(nodes.at[i]->name));
        names.next[i] = *first;
        *first = (int32_t)i;
    }
    return names;
}

int32_t nwn_first_named(NwnNames *names, const char *name) {
    return *ob_map_slot(&names->first, nwn_key_of_name(name));
}

static size_t depth_of(NwnBlocks nodes, int32_t node) {
    size_t depth = 0;
    for (; node != OB_NONE; node = nodes.at[node]->parent) {
        depth++;
    }
    return depth;
}

/* Returns whether the game's search meets the newest node before an older one. It goes depth first,
 * from the last root. */
static bool is_met_sooner(NwnBlocks nodes, int32_t newest, int32_t older) {
    size_t depths[] = {depth_of(nodes, newest), depth_of(nodes, older)};
    for (; depths[0] > depths[1]; depths[0]--) {
        newest = nodes.at[newest]->parent;
    }
    for (; depths[1] > depths[0]; depths[1]--) {
        older = nodes.at[older]->parent;
    }
    while (nodes.at[newest]->parent != nodes.at[older]->parent) {
        newest = nodes.at[newest]->parent;
        older = nodes.at[older]->parent;
    }
    return nodes.at[newest]->parent == OB_NONE ? newest > older : newest < older;
}

void nwn_link_parents(ObJob *job, NwnBlocks nodes, bool roots_expected) {
    if (nodes.count > OB_MAX_NODES) {
        ob_fail(job, OB_OVER_LIMIT, "%zu nodes pass the limit of 65,535 nodes a model",
                nodes.count);
    }
    ObArena mark = job->scratch;
    NwnNames names = nwn_index_names(job, nodes);
    /* For the first node of each name, this has the namesake that the game would find so far. */
    int32_t *found = ob_scratch_indices(job, nodes.count);
    for (int32_t i = 0; i < (int32_t)nodes.count; i++) {
        NwnBlock *node = nodes.at[i];
        const char *name = nwn_word(node, NWN_PARENT);
        int32_t parent = *name ? nwn_first_named(&names, name) : OB_NONE;
        if (parent != OB_NONE && parent <= i) {
            parent = parent < i ? found[parent] : names.next[parent];
        }
        int32_t above = parent;
        for (int depth = 1; above != OB_NONE && above != i;
             depth++, above = nodes.at[above]->parent) {
            if (depth == OB_MAX_DEPTH) {
                ob_fail_on(job, OB_OVER_LIMIT, OB_CULPRIT(NODE, node->name),
                           "node \"%s\" passes the limit of 1,024 levels of nesting", node->name);
            }
        }
        node->parent = above == i ? OB_NONE : parent;
        int32_t *namesake = &found[nwn_first_named(&names, node->name)];
        *namesake = *namesake == OB_NONE || is_met_sooner(nodes, i, *namesake) ? i : *namesake;
        if (*name && node->parent == OB_NONE && !roots_expected) {
            ob_warn_on(job, "bad-parent", nwn_culprit(node),
                       "the parent \"%s\" of node \"%s\" is missing or is its descendant, so it is "
                       "shown as "
                       "a root",
                       name, node->name);
        }
    }
    ob_arena_rewind(&job->scratch, mark);
}

NwnFamily nwn_family(ObJob *job, NwnBlocks nodes) {
    NwnFamily family = {OB_NONE, ob_scratch_indices(job, nodes.count),
                        ob_scratch_indices(job, nodes.count)};
    for (size_t i = nodes.count; i-- > 0;) {
        int32_t parent = nodes.at[i]->parent;
        int32_t *first = parent == OB_NONE ? &family.first_root : &family.first_child[parent];
        family.next_sibling[i] = *first;
        *first = (int32_t)i;
    }
    return family;
}

int32_t *nwn_walk(ObJob *job, NwnFamily family, size_t count) {
    int32_t *order = ob_scratch(job, count, sizeof *order);
    int32_t *waiting = ob_scratch(job, count, sizeof *waiting);
    size_t depth = 0;
    for (int32_t node = family.first_root, *next = order; node != OB_NONE;) {
        *next++ = node;
        waiting[depth++] = family.next_sibling[node];
        node = family.first_child[node];
        while (node == OB_NONE && depth > 0) {
            node = waiting[--depth];
        }
    }
    return order;
}

int32_t *nwn_preorder(ObJob *job, NwnBlocks nodes) {
    return nwn_walk(job, nwn_family(job, nodes), nodes.count);
}

int32_t *nwn_bind(ObJob *job, NwnBlocks clip_nodes, NwnBlocks model_nodes, NwnNames *names,
                  bool inherited) {
    int32_t *bound = ob_scratch_indices(job, clip_nodes.count);
    bool *taken = ob_scratch(job, model_nodes.count, sizeof *taken);
    for (size_t i = 0; i < clip_nodes.count; i++) {
        const NwnBlock *node = clip_nodes.at[i];
        int32_t parent = node->parent == OB_NONE ? OB_NONE : bound[node->parent];
        /* Of several with its name, the first free one under the same parent is the likeliest. */
        for (int32_t other = nwn_first_named(names, node->name); other != OB_NONE;
             other = names->next[other]) {
            bool alike = model_nodes.at[other]->parent == parent;
            bound[i] = !taken[other] && (alike || bound[i] == OB_NONE) ? other : bound[i];
            if (bound[i] == other && alike) {
                break;
            }
        }
        bool roots = i == 0 && node->parent == OB_NONE && model_nodes.count > 0 &&
                     model_nodes.at[0]->parent == OB_NONE;
        bound[i] = roots && (inherited || bound[i] == OB_NONE) ? 0 : bound[i];
        if (bound[i] != OB_NONE) {
            taken[bound[i]] = true;
        }
    }
    return bound;
}

int32_t *nwn_bind_by_path(ObJob *job, NwnBlocks clip_nodes, NwnBlocks model_nodes, NwnNames *names,
                          const int32_t *by_name) {
    int32_t *bound = ob_scratch_indices(job, clip_nodes.count);
    const int32_t *order = nwn_preorder(job, clip_nodes);
    for (size_t i = 0; i < clip_nodes.count; i++) {
        const NwnBlock *node = clip_nodes.at[order[i]];
        int32_t match = by_name[order[i]];
        if (node->parent == OB_NONE) {
            /* A node whose parent the clip leaves out has no path, and goes by its name. */
            bool is_root = i == 0 && !*nwn_word(node, NWN_PARENT) && model_nodes.count > 0 &&
                           model_nodes.at[0]->parent == OB_NONE;
            bool names_root = match != OB_NONE && model_nodes.at[match]->parent == OB_NONE;
            bound[order[i]] = is_root && !names_root ? 0 : match;
        } else if (bound[node->parent] != OB_NONE) {
            /* Of twins under one parent, each of the clip's keeps its own. */
            if (match == OB_NONE || model_nodes.at[match]->parent != bound[node->parent]) {
                match = nwn_first_named(names, node->name);
            }
            while (match != OB_NONE && model_nodes.at[match]->parent != bound[node->parent]) {
                match = names->next[match];
            }
            bound[order[i]] = match;
        }
    }
    return bound;
}

void nwn_number_parts(ObJob *job, NwnFile *file, const NwnFile *supermodel) {
    NwnBlocks nodes = nwn_blocks(job, file->model, NWN_NODE);
    int32_t first = supermodel ? supermodel->part_count + 1 : 0;
    for (size_t i = 0; i < nodes.count; i++) {
        nodes.at[i]->part = first + (int32_t)i;
    }
    file->part_count = first + (int32_t)nodes.count;
    if (!supermodel) {
        return;
    }
    NwnBlocks theirs = nwn_blocks(job, supermodel->model, NWN_NODE);
    NwnFamily family = nwn_family(job, theirs);
    int32_t *matches = ob_scratch_indices(job, nodes.count);
    const int32_t *order = nwn_preorder(job, nodes);
    for (size_t i = 0; i < nodes.count; i++) {
        NwnBlock *node = nodes.at[order[i]];
        if (node->parent == OB_NONE ? i > 0 : matches[node->parent] == OB_NONE) {
            continue;
        }
        int32_t match =
            node->parent == OB_NONE ? family.first_root : family.first_child[matches[node->parent]];
        while (node->parent != OB_NONE && match != OB_NONE &&
               !ob_same_name(theirs.at[match]->name, node->name)) {
            match = family.next_sibling[match];
        }
        matches[order[i]] = match;
        node->part = match == OB_NONE ? OB_NONE : theirs.at[match]->part;
    }
}

bool nwn_has_keys(const NwnBlock *node) {
    for (size_t i = 0; i < node->statements.count; i++) {
        const NwnStatement *statement = &node->statements.at[i];
        if (statement->keyword && statement->keyword->controller && statement->numbers.count > 0) {
            return true;
        }
    }
    return false;
}

bool nwn_moves(const NwnBlock *node, const NwnStatement *statement, NwnType type) {
    const NwnKeyword *keyword = statement->keyword;
    return keyword && keyword->controller && nwn_applies(keyword, type) &&
           statement->numbers.count > 0 && statement == nwn_find(node, keyword);
}
