/* Makes the document's model from a character's parts. All that a writer needs besides, such as
 * springs and each part's file, goes into attributes, so that it survives without a base. */
#pragma once

#include "formats/cal3d/attributes.h"
#include "formats/cal3d/transforms.h"

/* The attributes of a material's colours, in the file's order. */

typedef struct {
    ObJob *job;
    ObModel *model;
    CalParts parts;
    ObInts nodes;     /* by bone id */
    CalStored *bones; /* by node */
    float reach;      /* the size of the skeleton */
    /* By mesh: its file's place among the mesh files, and its own in that file. */
    ObInts mesh_files, submeshes;
} CalBuilder;

/* `folders` has each part's, which its images share. */
void cal_to_document(ObJob *job, CalParts parts, ObTexts folders, ObModel *model);
void cal_meshes_to_document(CalBuilder *builder);
void cal_clips_to_document(CalBuilder *builder);

/* Adds "<role>file" and "<role>layout". */
void cal_describe(ObJob *job, ObAttributes *attributes, CalFileNote note, const CalPart *part);

/* One more than the highest bone id that a mesh or animation has. */
size_t cal_bones_needed(const CalPart *part);
