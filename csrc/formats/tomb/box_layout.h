/* Keeps a file's boxes in the document, so that a save without the file still has those that were
 * made by hand. They count only while the clip and its model are as they were read. */
#pragma once

#include "formats/tomb/records.h"

void tomb_add_box_layout(ObJob *job, const ObModel *model, const TombAnimation *animation,
                         ObClip *clip);

/* Returns a TombBox for each stored key, or nothing if they no longer count. */
ObBytes tomb_box_layout_of(const ObModel *model, const ObClip *clip);
