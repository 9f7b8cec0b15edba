/* Turns the way that a clip's root goes into speeds, by which the game moves the object itself. */
#pragma once

#include "formats/tomb/from_document.h"

typedef enum { TOMB_TRAVEL_AUTOMATIC, TOMB_TRAVEL_AS_SPEED, TOMB_TRAVEL_IN_KEYS } TombTravelChoice;

typedef struct {
    /* By frame f the root has gone f * pace + f * (f + 1) / 2 * gain along the document's X and Y.
     */
    double pace[2], gain[2];
    double length;               /* It goes no further than at this frame. */
    double motion[TOMB_MOTIONS]; /* These are the same as the animation stores them. */
    bool makes_loop; /* Otherwise it would slide on for ever, or show its first pose twice. */
} TombTravel;

/* Returns the travel to take out of a clip's keys, which is all zeros if they keep it, and says
 * whether the clip becomes a loop. `shown` is the model with the meshes that the game shows. */
TombTravel tomb_travel_of(const TombDraft *draft, const ObModel *shown, const ObClip *clip);

/* Warns that a clip repeats since it has nothing else to lead to. */
void tomb_report_made_loop(ObJob *job, const ObClip *clip);

/* Computes how far the object has gone by a frame, in the document's axes. */
void tomb_travel_at(const TombTravel *travel, double frame, float *offset);
