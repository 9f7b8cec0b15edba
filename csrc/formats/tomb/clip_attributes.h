/* These rows of the table in attributes.h describe clips and their events. */
#pragma once

// clang-format off
#define TOMB_CLIP_ATTRIBUTES(X) \
    X(TOMB_ATTR_STATE, "state", INTS, OB_ON_CLIP) \
    X(TOMB_ATTR_SPEED, "speed", FLOATS, OB_ON_CLIP) \
    X(TOMB_ATTR_ACCELERATION, "acceleration", FLOATS, OB_ON_CLIP) \
    X(TOMB_ATTR_SIDE_SPEED, "side_speed", FLOATS, OB_ON_CLIP) \
    X(TOMB_ATTR_SIDE_ACCELERATION, "side_acceleration", FLOATS, OB_ON_CLIP) \
    /* This has the file's key count, last frame and rate. */ \
    X(TOMB_ATTR_STORED_KEYS, "stored_keys", INTS, OB_ON_CLIP) \
    X(TOMB_ATTR_BOXES, "boxes", BYTES, OB_ON_CLIP) /* This has a TombBox for each stored key. */ \
    X(TOMB_ATTR_NEXT_ANIMATION, "next_animation", INTS, OB_ON_CLIP | OB_ON_EVENT) \
    X(TOMB_ATTR_NEXT_FRAME, "next_frame", INTS, OB_ON_CLIP | OB_ON_EVENT) \
    X(TOMB_ATTR_REMOVED, "removed", INTS, OB_ON_CLIP | OB_ON_EVENT) /* The link's clip is gone. */ \
    X(TOMB_ATTR_GOAL, "goal", INTS, OB_ON_EVENT) /* This is the state that a dispatch leads to. */ \
    /* Its range ends this much before its start. */ \
    X(TOMB_ATTR_BACKWARDS, "backwards", INTS, OB_ON_EVENT) \
    X(TOMB_ATTR_COMMAND, "command", INTS, OB_ON_EVENT) \
    X(TOMB_ATTR_OPERANDS, "operands", INTS, OB_ON_EVENT) \
    X(TOMB_ATTR_ORIGIN, "origin", INTS, OB_ON_EVENT) /* This is its index in the base's clip. */
// clang-format on
