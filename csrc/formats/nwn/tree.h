/* Finds nodes by name, links their tree, and gives them part numbers. */
#pragma once

#include "base/map.h"
#include "formats/nwn/syntax.h"

/* This index finds blocks by name, in any letter case. */
typedef struct {
    ObMap first;
    int32_t *next; /* This has the next block with the same name, or OB_NONE. */
} NwnNames;

ObKey nwn_key_of_name(const char *name);
NwnNames nwn_index_names(ObJob *job, NwnBlocks nodes);
int32_t nwn_first_named(NwnNames *names, const char *name);

/* Sets each node's parent from its `parent` line. One that the file lacks makes a root. */
void nwn_link_parents(ObJob *job, NwnBlocks nodes, bool roots_expected);

/* This lists each node's children in order. The roots are `first_root` and its siblings. */
typedef struct {
    int32_t first_root;
    int32_t *first_child, *next_sibling;
} NwnFamily;

NwnFamily nwn_family(ObJob *job, NwnBlocks nodes);

/* Returns the nodes' indices, each before all of its descendants. */
int32_t *nwn_preorder(ObJob *job, NwnBlocks nodes);
int32_t *nwn_walk(ObJob *job, NwnFamily family, size_t count);

/* Returns, for each node of a clip, the model's node that it moves, or OB_NONE. */
int32_t *nwn_bind(ObJob *job, NwnBlocks clip_nodes, NwnBlocks model_nodes, NwnNames *names,
                  bool inherited);

/* Returns the same as the game finds it, by the names of all the nodes down to each. `by_name` is
 * what nwn_bind returned. */
int32_t *nwn_bind_by_path(ObJob *job, NwnBlocks clip_nodes, NwnBlocks model_nodes, NwnNames *names,
                          const int32_t *by_name);

/* Numbers a file's nodes against its supermodel's, which may be NULL. */
void nwn_number_parts(ObJob *job, NwnFile *file, const NwnFile *supermodel);

/* Returns whether a node of a clip keys anything. */
bool nwn_has_keys(const NwnBlock *node);

/* Returns whether this statement of a clip's node gives keys to a node of that type. */
bool nwn_moves(const NwnBlock *node, const NwnStatement *statement, NwnType type);
