/* Tells what a bone's name says about it, in the spellings of the usual rigs. */
#pragma once

#include "base/job.h"

typedef enum { OB_NO_SIDE, OB_LEFT, OB_RIGHT } ObSide;

typedef enum {
    OB_NO_PART,
    OB_HIPS,
    OB_SPINE,
    OB_NECK,
    OB_HEAD,
    OB_UPPER_ARM,
    OB_FOREARM,
    OB_HAND,
    OB_THIGH,
    OB_LEG, /* Below a thigh this is a shin, and otherwise a thigh. */
    OB_SHIN,
    OB_FOOT,
    OB_TOE,
    OB_THUMB,
    OB_INDEX_FINGER,
    OB_MIDDLE_FINGER,
    OB_RING_FINGER,
    OB_LITTLE_FINGER,
} ObBodyPart;

typedef struct {
    ObSide side;
    ObBodyPart part;
    bool is_helper;   /* It controls other bones, shares out a twist, or only marks an end. */
    bool deforms;     /* It has the prefix by which Rigify tells the bones that carry the skin. */
    bool is_numbered; /* It is only counted, like mesh7 or Bone.003. */
    /* This is the name in lower case, without any namespace. */
    const char *plain;
    /* This is its words without the side, so it is the same for both bones of a pair. */
    const char *sideless;
} ObBoneName;

ObBoneName ob_read_bone_name(ObJob *job, const char *name);

/* Returns any name with left and right exchanged, where those or l and r are words of it. */
const char *ob_other_side(ObJob *job, const char *name);
