/* Chooses the slot that each model goes into, and the order of a wad's objects. */
#pragma once

#include "formats/tomb/records.h"

typedef struct {
    int32_t slot;
    bool is_static;
} TombSlotChoice;

/* Returns a slot for each model. The first that applies is taken: that of its `slot_name`
 * attribute, its own or that one's counterpart in this game, that of its name, or one that neither
 * the models nor `others` have. Models that had one slot in their file share it if `keeps_doubles`.
 */
TombSlotChoice *tomb_settle_slots(ObJob *job, const ObDocument *document, int32_t game,
                                  TombObjects others, bool keeps_doubles);

/* Does the same, and keeps doubles. */
TombSlotChoice *tomb_choose_slots(ObJob *job, const ObDocument *document, int32_t game,
                                  TombObjects others);

/* Returns the objects and `others` in one list. Objects that stayed in their slots keep their
 * order, and the rest go in by slot. Each replaces the one of `others` that has its slot. */
TombObjects tomb_arrange(ObJob *job, TombObjects objects, TombObjects others);

/* Warns of each slot that has more than one object. */
void tomb_report_doubles(ObJob *job, const TombWad *wad);
