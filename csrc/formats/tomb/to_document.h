/* Records -> document. docs/tomb.md lists the attributes. */
#pragma once

#include "formats/tomb/records.h"

extern const ObFloatsName *const tomb_motion_names[TOMB_MOTIONS];

/* The wad becomes the document's encoding. Its objects are the models, in order. */
void tomb_to_document(ObJob *job, TombWad *wad, ObDocument *document);

ObClip tomb_clip_to_document(ObJob *job, const ObModel *model, const TombAnimation *animation,
                             int32_t number);

/* A stored normal as the document has it. */
void tomb_unit_normal(const float *stored, float *normal);
