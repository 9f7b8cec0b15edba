/* Converts tracks to Blender's F-curves and back. There is one curve for each component, timed in
 * frames and relative to a bone's rest. */
#pragma once

#include "model/document.h"

/* A rotation in Blender may stray this far from the game's. */
#define OB_CURVE_DEGREES 0.05

/* These are the numbers that Blender itself uses. */
enum { OB_CURVE_CONSTANT = 0, OB_CURVE_LINEAR = 1, OB_CURVE_BEZIER = 2 };
enum { OB_KEY_ORDINARY = 0, OB_KEY_GENERATED = 5 };

typedef struct {
    /* It has the frame and value of each key, and there is at least one. */
    ObFloats points;
    /* These are like `points`, or empty if no key is a bezier. */
    ObFloats left_handles, right_handles;
    ObBytes interpolations;
    ObBytes kinds; /* Generated keys only shape the curve, so a track may leave them out. */
} ObCurve;

/* A set is the curves of one channel. */
typedef struct {
    int32_t channel, target, frame; /* These mean what they do in ObTrack. */
    const char *property;
    /* The mode is QUATERNION (w x y z), AXIS_ANGLE, or an Euler order such as XYZ. */
    const char *rotation_mode;
    int32_t width; /* The set has this many curves. */
    ObCurve *curves;
} ObCurveSet;

typedef OB_ARRAY(ObCurveSet) ObCurveSets;

/* A bone says how one node's space differs from that of its resting bone in Blender. */
typedef struct {
    float translation[3], rotation[4]; /* These are the node's rest values. */
    float twist[4];                    /* It rotates the node's axes onto the bone's. */
    float unit;                        /* One unit of the translation is this many Blender units. */
    float scale; /* The bone's rest has this much of the node's rest scale built in. */
} ObBone;

/* This says how the model stands in Blender, which its F-curves are relative to. */
typedef struct {
    double fps;
    OB_ARRAY(ObBone) bones; /* There is one for each node. */
} ObBoneSpaces;

/* Returns curves that play like the clip. With `snap`, every key stands on a whole frame. */
ObCurveSets ob_curves_of_clip(ObJob *job, const ObModel *model, const ObClip *clip,
                              const ObBoneSpaces *spaces, bool snap);

/* Returns the track that plays like the curves from frame `start`, its time 0, to frame `end`.
 * Rotations stay within OB_CURVE_DEGREES, and all else within `tolerance` of the curves' values. */
ObTrack ob_track_of_curves(ObJob *job, const ObCurveSet *set, const ObBoneSpaces *spaces,
                           double start, double end, double tolerance);

/* Changes a node's track from its parent's space to that of its resting bone, or back. */
ObTrack ob_track_for_bone(ObJob *job, const ObTrack *track, const ObBoneSpaces *spaces, bool back);
