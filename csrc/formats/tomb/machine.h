/* Plays a moveable's state machine, as its clips and their events hold it. */
#pragma once

#include "formats/tomb/records.h"

int32_t tomb_tick_of(double seconds);
int32_t tomb_last_tick(const ObClip *clip);

/* Returns the number that links know a clip by, or OB_NONE. */
int32_t tomb_number_of(const ObClip *clip);
bool tomb_links_to(ObAttributes link, const ObClip *clip);

/* Adds or replaces an attribute of one number, by making a new list. */
void tomb_set_int(ObJob *job, ObAttributes *list, ObIntsName name, int32_t value);

/* Returns the way that Lara's speed takes her in a state, in quarter turns to the right. */
int32_t tomb_lara_heading(int32_t state);

/* Returns the state that goes to the other side. Only Lara has such states. */
int32_t tomb_mirrored_state(const ObModel *model, int32_t state);

/* Computes how far the clip moves the model on the ground in its first tick, and what each further
 * tick adds to that, in the document's axes. */
void tomb_ground_speed(const ObModel *model, const ObClip *clip, double *speed, double *gain);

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
