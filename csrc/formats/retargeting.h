/* Retargets and mirrors clips as the models' games need it. */
#pragma once

#include "formats/format.h"
#include "retarget/bone_match.h"

/* This says what becomes of the way that a retargeted clip travels. */
typedef enum {
    OB_TRAVEL_FOR_GAME, /* It is left to the game wherever the game moves a model by itself. */
    OB_TRAVEL_IN_KEYS,
    OB_TRAVEL_NONE,
} ObTravelChoice;

/* This is a model with its format, which is NULL for an artist's scene. */
typedef struct {
    const ObModel *model;
    const ObFormat *format;
} ObGameModel;

typedef struct {
    ObGameModel target, source;
    const ObClip *clip; /* This is the source's. */
    ObInts sources;     /* Each of the target's nodes has the source's that it follows. */
    /* The new clip starts with the settings and events of this one of the target's, unless that is
     * NULL. */
    const ObClip *replaced;
    int32_t travel; /* This is an ObTravelChoice. */
    double fps;     /* It gets so many keys a second, unless its game has a rate of its own. */
} ObRetargeting;

ObBoneMatch ob_match_models(ObJob *job, ObGameModel target, ObGameModel source);

/* Returns a clip for the target. It has the source's name, and those of its events that mean the
 * same there. */
ObClip ob_retarget(ObJob *job, const ObRetargeting *request);

ObClip ob_mirror(ObJob *job, ObGameModel model, const ObClip *clip);
