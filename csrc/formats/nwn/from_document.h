/* Document -> statements. Only what differs from the base gets a new statement. */
#pragma once

#include "formats/nwn/tree.h"

typedef struct {
    ObJob *job;
    ObModel model;    /* each mesh has a node of its own, and each node knows its type */
    int32_t *mesh_of; /* by node */
    NwnType *types;

    /* Empty without a base. */
    ObModel before;
    const NwnFile *file;
    NwnBlocks old_nodes;  /* in the file's order */
    int32_t *old_index;   /* the base's node -> its place there */
    int32_t *old_mesh_of; /* the base's node -> its mesh */
    int32_t *successor;   /* the base's node -> the model's, or OB_NONE */
    bool same_tree;       /* all nodes have their old names and parents */

    NwnBlock **blocks; /* by node */
    ObMesh *written;   /* by node: its mesh with the file's vertices */
    bool *remeshed;    /* by node: the vertices, faces or UVs have new statements */
} NwnExporter;

/* `before` and `file` are the base's, or NULL. */
NwnExporter nwn_prepare(ObJob *job, const ObModel *model, const ObModel *before,
                        const NwnFile *file);

/* `walkmesh` is its extension, or NULL for a model. */
NwnBlock *nwn_from_document(NwnExporter *exporter, const char *walkmesh, bool as_text);
void nwn_mesh_from_document(NwnExporter *exporter, int32_t node, bool as_text);
void nwn_frames_from_document(const NwnExporter *exporter, NwnBlock *block, const ObClip *clip,
                              const ObClip *before);
void nwn_clips_from_document(NwnExporter *exporter, NwnBlock *model);

/* Gives the block a statement for each setting that differs. */
void nwn_settings_from_document(ObJob *job, NwnBlock *block, ObAttributes now, ObAttributes before,
                                bool of_material);

/* The statement that holds a block: its old one, if it was in `owner`. */
NwnStatement nwn_holder(NwnName kind, NwnBlock *block, const NwnBlock *owner);

/* Sets a node's `parent` line, unless it has that name already. */
void nwn_name_parent(ObJob *job, NwnBlock *node, const char *name);
