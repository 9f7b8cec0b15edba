/* Chooses the slot that each model goes into, and the order of a wad's objects. */
#pragma once

#include "formats/tomb/records.h"

typedef struct {
    int32_t slot;
    bool is_static;
} TombSlotChoice;

/* Returns a slot for each model. The first that applies is taken: that of its `slot_name`
 * attribute, its own, that of its name, or one that neither the models nor `others` have. */
TombSlotChoice *tomb_choose_slots(ObJob *job, const ObDocument *document, int32_t game,
                                  TombObjects others);

/* Returns the objects and `others` in one list. Objects that stayed in their slots keep their
 * order, and the rest go in by slot. Each replaces the one of `others` that has its slot. */
TombObjects tomb_arrange(ObJob *job, TombObjects objects, TombObjects others);
