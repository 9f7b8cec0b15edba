/* Nodes by name, their tree, and their part numbers. */
#pragma once

#include "base/map.h"
#include "formats/nwn/syntax.h"

/* Finds blocks by name in any case. */
typedef struct {
    ObMap first;
    int32_t *next; /* the next with the same name, or OB_NONE */
} NwnNames;

NwnNames nwn_index_names(ObJob *job, NwnBlocks nodes);
int32_t nwn_first_named(NwnNames *names, const char *name);

/* Sets each node's parent from its `parent` line. One that the file lacks makes a root. */
void nwn_link_parents(ObJob *job, NwnBlocks nodes, bool roots_expected);

/* Each node's children in order; the roots are those of `first_root`. */
typedef struct {
    int32_t first_root;
    int32_t *first_child, *next_sibling;
} NwnFamily;

NwnFamily nwn_family(ObJob *job, NwnBlocks nodes);

/* The nodes' indices, each before all that hang on it. */
int32_t *nwn_preorder(ObJob *job, NwnBlocks nodes);

/* For each node of a clip, the model's node that it moves, or OB_NONE. */
int32_t *nwn_bind(ObJob *job, NwnBlocks clip_nodes, NwnBlocks model_nodes, NwnNames *names,
                  bool inherited);

/* Numbers a file's nodes against its supermodel's, which may be NULL. */
void nwn_number_parts(ObJob *job, NwnFile *file, const NwnFile *supermodel);

/* Whether a node of a clip keys anything. */
bool nwn_has_keys(const NwnBlock *node);

/* Whether this statement of a clip's node gives keys to a node of that type. */
bool nwn_moves(const NwnBlock *node, const NwnStatement *statement, NwnType type);
