/* Makes a document from records. attributes.h lists the attributes that it gets. */
#pragma once

#include "formats/tomb/records.h"

extern const ObFloatsName *const tomb_motion_names[TOMB_MOTIONS];

/* Fills in a document from a wad, which becomes its encoding. The wad's objects are the models, in
 * order. */
void tomb_to_document(ObJob *job, TombWad *wad, ObDocument *document);

ObClip tomb_clip_to_document(ObJob *job, const ObModel *model, const TombAnimation *animation,
                             int32_t number);

/* A static's attribute `lights` has so many numbers for each. */
enum { TOMB_LIGHT_ROW = 5 };

/* Gives a mesh the layers "bones" and "weights", from TOMB_WEIGHTS entries for each vertex. */
void tomb_add_weight_layers(ObJob *job, const TombWeight *weights, ObMesh *mesh);

/* Converts a stored normal to the document's kind. */
void tomb_unit_normal(const float *stored, float *normal);
