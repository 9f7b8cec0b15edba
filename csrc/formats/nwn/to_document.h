/* Makes a document from statements. */
#pragma once

#include "formats/nwn/faces.h"
#include "formats/nwn/tree.h"

typedef struct {
    ObJob *job;
    ObModel *model;
    NwnBlocks nodes; /* These are in the file's order, and each knows its node in the model. */
    NwnNames names;
    int32_t *mesh_of; /* This has the mesh of each of the model's nodes. */
    NwnFaces *faces;  /* Each mesh has one. */
} NwnBuilder;

/* Fills in a model from a file, with all but the clips of its supermodels. */
NwnBuilder nwn_model_to_document(ObJob *job, const NwnFile *file, ObModel *model);

/* These are two of its steps. */
NwnBuilder nwn_nodes_to_document(ObJob *job, const NwnFile *file, ObModel *model);
void nwn_meshes_to_document(NwnBuilder *builder);

/* Adds a clip to the model. `owner` is the supermodel that has it, or NULL for the model's own.
 * Its positions are multiplied by `scale`. */
void nwn_clip_to_document(NwnBuilder *builder, const NwnBlock *block, const NwnFile *owner,
                          float scale);

/* Returns the block's settings as attributes, or those of its material. */
ObAttributes nwn_attributes_of(ObJob *job, const NwnBlock *block, bool of_material);

void nwn_unit_rotation(const double *numbers, float *rotation);
