/* Moves all that names a clip's frames along with their poses: its windows and commands, and the
 * links into it. */
#pragma once

#include "formats/tomb/records.h"

/* This is a change of timing in ticks. A loop's length is one more than its last frame. */
typedef struct {
    ObTimingKind kind;
    int32_t old_length, old_last, length, last;
    int32_t start; /* A trimmed clip starts at this frame, and a splice comes after it. */
} TombFrameMap;

/* Returns where a moment of the old clip is in the new one, which may be outside it. */
double tomb_moved_moment(const TombFrameMap *map, double frame);

/* Gives the edited clip, which has its new length, these events of the old one. */
void tomb_move_events(ObClipEdit edit, const TombFrameMap *map, ObEvents events);
void tomb_move_links(ObClipEdit edit, const TombFrameMap *map);
