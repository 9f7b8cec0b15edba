/* Puts the two skeletons of a match into one space, where they stand along Z and face -Y. */
#pragma once

#include "retarget/match.h"

/* A stance is every node's place, and its rotation away from its rest. Such a rotation does not
 * depend on the node's own axes. */
typedef struct {
    vec3s *places;
    versors *rotations;
} ObStance;

typedef struct {
    const ObSkeleton *skeleton;
    /* A limb is here only if both bodies have it, and its two parts are matched. */
    ObLimb limbs[OB_LIMB_COUNT];
    bool has_legs;
    int32_t hips;     /* An animal has its first matched node here. */
    versors frame;    /* This leads from the model's space to the shared one. */
    vec3s *places;    /* The nodes rest here, in the shared space. */
    float size;       /* This is the length of a leg, or else how far the matched nodes spread. */
    versors soles[2]; /* The left and the right foot rest tilted so, from lying flat. */
    /* Its lowest ankle, or node, is this high when it stands. ob_find_floor sets it. */
    float standing;
} ObBody;

/* Describes both bodies. Each of the target's nodes has a source, or OB_NONE. */
void ob_bodies_of(ObJob *job, const ObFigure *target, const ObFigure *source, ObInts sources,
                  ObBody *ours, ObBody *theirs);

/* Returns room for so many stances. */
ObStance *ob_new_stances(ObJob *job, const ObBody *body, size_t count);

/* Computes the stance that a clip has at a time, in the shared space. */
void ob_stance_at(ObJob *job, const ObBody *body, const ObClip *clip, double seconds,
                  ObStance stance);

/* Returns the point that the body hangs from: between its thighs, or else its `hips`. */
vec3s ob_centre_of(const ObBody *body, const vec3s *places);

/* Returns where a limb ends in a stance. */
vec3s ob_tip_in(const ObBody *body, ObStance stance, size_t limb);

/* Returns the height of the lower ankle in a stance, or without legs that of the lowest node. */
float ob_lowest_in(const ObBody *body, ObStance stance);

/* Sets `standing`. The rest pose tells it if that stands on the floor and `trusts_rest`. Otherwise
 * the model's clips do, since Tomb Raider and motion capture rest with their hips at 0. */
void ob_find_floor(ObJob *job, ObBody *body, bool trusts_rest);

/* Returns the height of the lower ankle or the lowest node at rest. */
float ob_lowest_at_rest(const ObBody *body);
