/* Statements -> document. */
#pragma once

#include "formats/nwn/faces.h"
#include "formats/nwn/tree.h"

typedef struct {
    ObJob *job;
    ObModel *model;
    NwnBlocks nodes; /* in the file's order; each knows its node in the model */
    NwnNames names;
    int32_t *mesh_of; /* by the model's node */
    NwnFaces *faces;  /* by mesh */
} NwnBuilder;

/* All but the clips of its supermodels. */
NwnBuilder nwn_model_to_document(ObJob *job, const NwnFile *file, ObModel *model);
void nwn_meshes_to_document(NwnBuilder *builder);

/* `owner` is NULL for the model's own clips. */
void nwn_clip_to_document(NwnBuilder *builder, const NwnBlock *block, const NwnFile *owner);

/* The block's settings, or those of its material. */
ObAttributes nwn_attributes_of(ObJob *job, const NwnBlock *block, bool of_material);

void nwn_unit_rotation(const double *numbers, float *rotation);
