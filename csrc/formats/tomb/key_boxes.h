/* Gives each key of an animation the box that the game collides with. */
#pragma once

#include "formats/tomb/from_document.h"
#include "formats/tomb/travel.h"

/* This says what an event does to the boxes of the keys that it lasts for. Its six sides are the
 * lowest and the highest corner in the document's axes, or how far each side moves outwards. */
typedef enum { TOMB_BOX_GROW, TOMB_BOX_SET, TOMB_BOX_REMOVE, TOMB_BOX_FIT } TombBoxEdit;

/* The keys come with their old boxes. One whose pose is new gets the box round the meshes of
 * `shown`, or the one that was made by hand for its pose. Then the clip's events have their say. */
void tomb_settle_boxes(const TombDraft *draft, const ObModel *shown, const ObClip *clip,
                       const TombTravel *travel, TombAnimation *animation);
