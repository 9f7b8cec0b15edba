/* Samples the source's clip, and works out where it heads, whether it loops and how it travels. */
#pragma once

#include "retarget/body.h"

/* This is a clip with what its game knows of it. */
typedef struct {
    const ObClip *clip;
    /* It was made for a game, so it stands and faces as it should. A capture may be anywhere. */
    bool is_of_game;
    bool tells_loops; /* Its flag is all that says whether it loops. */
    /* The game moves the model by this much a second, and adds `gain` to that each second. */
    double speed[3], gain[3];
} ObSourceClip;

typedef struct {
    /* There is one more of these than there are steps. They are evenly spaced over the whole clip,
     * and hold all of its travel. A loop's last is its first, moved by `way`. */
    ObStance *stances;
    size_t steps;
    bool loops;
    vec3s way;        /* The body goes so far along the floor. It is zero unless it travels. */
    bool is_in_place; /* The clip only showed that by its feet, or its game did the moving. */
    bool is_gait;     /* It goes on steadily, as a walk does. */
    bool ends_upright;
} ObMotion;

/* Also finds the body's floor. */
ObMotion ob_motion_of(ObJob *job, ObBody *body, const ObSourceClip *source, size_t steps);
