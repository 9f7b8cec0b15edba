/* Makes statements from a document. Only what differs from the base gets a new statement. */
#pragma once

#include "base/name_map.h"
#include "formats/nwn/tree.h"

typedef struct {
    ObJob *job;
    ObModel model;    /* Each mesh has a node of its own, and each node knows its type. */
    int32_t *mesh_of; /* This has each node's mesh. */
    NwnType *types;
    ObNameMap names; /* While nodes are added, this has the names of so many. */
    size_t named;

    /* The next fields are empty without a base. */
    ObModel before;
    const NwnFile *file;
    NwnBlocks old_nodes;  /* These are in the file's order. */
    int32_t *old_index;   /* This maps a base's node to its index in `old_nodes`. */
    int32_t *old_mesh_of; /* This maps a base's node to its mesh. */
    int32_t *successor;   /* This maps a base's node to the model's, or to OB_NONE. */
    bool same_tree;       /* All nodes have their old names and parents. */

    NwnBlock **blocks; /* Each node has one. */
    ObMesh *written;   /* This has each node's mesh with the file's vertices. */
    bool *remeshed;    /* This marks the nodes whose vertices, faces or UVs have new statements. */
} NwnExporter;

/* Fits a model to what the game can hold, and matches its nodes with the base's. `before` and
 * `file` are the base's, or NULL. */
NwnExporter nwn_prepare(ObJob *job, const ObModel *model, const ObModel *before,
                        const NwnFile *file);

/* Returns the statements of the whole model. `walkmesh` is a walkmesh's extension, or NULL for a
 * model. */
NwnBlock *nwn_from_document(NwnExporter *exporter, const char *walkmesh, bool as_text);
void nwn_mesh_from_document(NwnExporter *exporter, int32_t node, bool as_text);
void nwn_frames_from_document(const NwnExporter *exporter, NwnBlock *block, const ObClip *clip,
                              const ObClip *before);
void nwn_clips_from_document(NwnExporter *exporter, NwnBlock *model);

/* Gives the block a statement for each setting that differs. */
void nwn_settings_from_document(ObJob *job, NwnBlock *block, ObAttributes now, ObAttributes before,
                                bool of_material);

/* Returns the statement that holds a block. That is its old one, if it was in `owner`. */
NwnStatement nwn_holder(NwnName kind, NwnBlock *block, const NwnBlock *owner);

/* Sets a node's `parent` line, unless it has that name already. */
void nwn_name_parent(ObJob *job, NwnBlock *node, const char *name);
