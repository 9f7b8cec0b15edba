/* Tracks as Blender's F-curves: one curve a component, timed in frames, relative to a bone's rest.
 */
#pragma once

#include "model/document.h"

/* How far a rotation in Blender may stray from the game's. */
#define OB_CURVE_DEGREES 0.05

/* Blender's own numbers. */
enum { OB_CURVE_CONSTANT = 0, OB_CURVE_LINEAR = 1, OB_CURVE_BEZIER = 2 };
enum { OB_KEY_ORDINARY = 0, OB_KEY_GENERATED = 5 };

typedef struct {
    ObFloats points;                      /* frame and value of each key; at least one */
    ObFloats left_handles, right_handles; /* the same, or none if no key is a bezier */
    ObBytes interpolations;
    ObBytes kinds; /* generated keys only shape the curve, so a track may leave them out */
} ObCurve;

/* The curves of one channel. */
typedef struct {
    int32_t channel, target, frame; /* as in ObTrack */
    const char *property;
    const char *rotation_mode; /* QUATERNION (w x y z), AXIS_ANGLE, or an Euler order such as XYZ */
    int32_t width;             /* how many curves it has */
    ObCurve *curves;
} ObCurveSet;

typedef OB_ARRAY(ObCurveSet) ObCurveSets;

/* A bone says how one node's space differs from that of its resting bone in Blender. */
typedef struct {
    float translation[3], rotation[4]; /* the node's rest values */
    float twist[4];                    /* from the node's axes to the bone's */
    float unit;                        /* Blender units in one of the translation's */
    float scale; /* the part of the node's rest scale that the bone's rest has built in */
} ObBone;

/* How the model stands in Blender. */
typedef struct {
    double fps;
    OB_ARRAY(ObBone) bones; /* one for each node */
} ObBoneSpaces;

/* Curves that play like the clip. With `snap`, every key stands on a whole frame. */
ObCurveSets ob_curves_of_clip(ObJob *job, const ObModel *model, const ObClip *clip,
                              const ObBoneSpaces *spaces, bool snap);

/* The track that plays like the curves from frame `start`, its time 0, to frame `end`.
 * Rotations stay within OB_CURVE_DEGREES, and all else within `tolerance` of the curves' values. */
ObTrack ob_track_of_curves(ObJob *job, const ObCurveSet *set, const ObBoneSpaces *spaces,
                           double start, double end, double tolerance);

/* Changes a node's track from its parent's space to that of its resting bone, or back. */
ObTrack ob_track_for_bone(ObJob *job, const ObTrack *track, const ObBoneSpaces *spaces, bool back);
