/* Plays a moveable's state machine, as its clips and their events hold it. */
#pragma once

#include "formats/tomb/records.h"

int32_t tomb_tick_of(double seconds);
int32_t tomb_last_tick(const ObClip *clip);

/* Returns the index of the clip that these attributes link to, or OB_NONE. */
int32_t tomb_link_target(const ObModel *model, ObAttributes attributes);

typedef struct {
    int32_t goal, low, high;
} TombWindow;

/* Reads a dispatch's goal and range of frames, or returns false if the event is no dispatch. */
bool tomb_window_of(const ObEvent *event, TombWindow *window);

/* Implements ObFormat.step. */
void tomb_step(ObJob *job, const ObModel *model, int32_t goal, ObTick *tick);

/* Writes the model's state machine as a graph for Graphviz. */
void tomb_put_graph(ObBuffer *out, const ObModel *model);
