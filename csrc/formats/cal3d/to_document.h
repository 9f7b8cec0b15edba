/* Makes the document's model from a character's parts. All that a writer needs besides, such as
 * springs and each part's file, goes into attributes, so that it survives without a base. */
#pragma once

#include "formats/cal3d/attributes.h"
#include "formats/cal3d/transforms.h"

typedef struct {
    ObJob *job;
    ObModel *model;
    CalParts parts;
    ObInts nodes;     /* This has the node of each bone id. */
    CalStored *bones; /* Each node has one. */
    float reach;      /* This is the size of the skeleton. */
    /* These have the index of each mesh's file among the mesh files, and the mesh's index in that
     * file. */
    ObInts mesh_files, submeshes;
} CalBuilder;

/* Fills in a model from a character's parts. `folders` has each part's folder, which its textures
 * are relative to. */
void cal_to_document(ObJob *job, CalParts parts, ObTexts folders, ObModel *model);
void cal_meshes_to_document(CalBuilder *builder);
void cal_clips_to_document(CalBuilder *builder);

/* Notes a part's file and layout in two attributes, so that a writer finds them again. */
void cal_describe(ObJob *job, ObAttributes *attributes, CalFileNote note, const CalPart *part);

/* Returns one more than the highest bone id that a mesh or animation has. */
size_t cal_bones_needed(const CalPart *part);
