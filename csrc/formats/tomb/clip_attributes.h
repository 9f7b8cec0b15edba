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
    /* This has the lowest and the highest corner of the box to write with each key. */ \
    X(TOMB_ATTR_GIVEN_BOXES, "given_boxes", FLOATS, OB_ON_CLIP) \
    /* With 0 the writer may choose a finer Frame Rate, and with 1 it may not. */ \
    X(TOMB_ATTR_FIXED_RATE, "fixed_rate", INTS, OB_ON_CLIP) \
    /* This has a fingerprint of the clip and its model as they were read, then the file's boxes. */ \
    X(TOMB_ATTR_BOX_LAYOUT, "box layout", BYTES, OB_ON_CLIP) \
    X(TOMB_ATTR_NO_BOXES, "no_boxes", INTS, OB_ON_CLIP) /* The file's are all empty. */ \
    X(TOMB_ATTR_ROOT_FLAGS, "root_flags", INTS, OB_ON_CLIP) \
    X(TOMB_ATTR_TRAVEL, "travel", INTS, OB_ON_CLIP) /* This is a TombTravelChoice. */ \
    /* A timing tool has moved all that names its frames, and left it with this last frame. */ \
    X(TOMB_ATTR_FOLLOWED_TO, "followed_to", INTS, OB_ON_CLIP) \
    X(TOMB_ATTR_BLEND_FRAMES, "blend_frames", INTS, OB_ON_CLIP | OB_ON_EVENT) \
    X(TOMB_ATTR_BLEND_CURVE, "blend_curve", FLOATS, OB_ON_CLIP | OB_ON_EVENT) \
    /* This is a dispatch's Next High Frame less its Next Frame. */ \
    X(TOMB_ATTR_NEXT_SPAN, "next_span", INTS, OB_ON_EVENT) \
    /* The event changes the boxes of its keys by this TombBoxEdit, with these six numbers. */ \
    X(TOMB_ATTR_BOX_EDIT, "box_edit", INTS, OB_ON_EVENT) \
    X(TOMB_ATTR_BOX_SIDES, "box_sides", FLOATS, OB_ON_EVENT) \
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
