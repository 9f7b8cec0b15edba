/* Reads WadTool's XML file of one animation. It says that it is UTF-16, and is not. */
#include <math.h>

#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"
#include "base/xml.h"
#include "formats/tomb/standalone.h"

const char *const anim_command_types[TOMB_NO_BLEND + 1] = {
    "",           "SetPosition", "SetJumpDistance", "EmptyHands",
    "KillEntity", "PlaySound",   "FlipEffect",      "DisableInterpolation"};
const char *const anim_velocity_names[TOMB_MOTIONS] = {
    "StartVelocity", "EndVelocity", "StartLateralVelocity", "EndLateralVelocity"};
const char *const anim_target_frame_names[] = {"NextFrame", "NextFrameLow", "NextLowFrame", NULL};
const char *const anim_high_frame_names[] = {"NextFrameHigh", "NextHighFrame", NULL};
const char *const anim_blend_frame_names[] = {"BlendFrameCount", "BlendFrames", NULL};
const char *const anim_root_flag_names[TOMB_ROOT_FLAGS] = {
    "TranslationX", "TranslationY", "TranslationZ",   "RotationX",
    "RotationY",    "RotationZ",    "RootMotionCycle"};
const char *const anim_curve_points[TOMB_CURVE_POINTS] = {"Start", "End", "StartHandle",
                                                          "EndHandle"};

const char *anim_name_in(const ObElement *element, const char *const *names) {
    const char *const *name = names;
    while (*name && !ob_child(element, *name)) {
        name++;
    }
    return *name ? *name : names[0];
}

typedef struct {
    ObJob *job;
    ObBytes text;
} Reader;

bool anim_sniff(ObBytes bytes) {
    return ob_is_xml_of(bytes, (const char *[]){"WadAnimation", NULL});
}

static double number_in(const Reader *reader, const ObElement *parent, const char *name) {
    const ObElement *element = ob_child(parent, name);
    double number = 0;
    if (element &&
        (!ob_parse_number(ob_trimmed(element->inner), &number) || fabs(number) > TOMB_FARTHEST)) {
        ob_fail(reader->job, OB_DAMAGED, "line %zu: expected a number in <%s>, not \"%.*s\"",
                ob_line_of(reader->text, element->whole.at), name,
                (int)OB_MIN(element->inner.count, 40), element->inner.at);
    }
    return number;
}

static int32_t int_in(const Reader *reader, const ObElement *parent, const char *name) {
    return ob_to_int(number_in(reader, parent, name));
}

static void read_vector(const Reader *reader, const ObElement *parent, const char *name,
                        float *vector) {
    for (size_t axis = 0; axis < 3; axis++) {
        vector[axis] =
            (float)number_in(reader, ob_child(parent, name), (const char *[]){"X", "Y", "Z"}[axis]);
    }
}

static const ObElement *first_in(const ObElement *parent, const char *list) {
    const ObElement *element = ob_child(parent, list);
    return element ? element->first_child : NULL;
}

static TombKey read_key(const Reader *reader, const ObElement *element) {
    TombKey key = {.source = {element->whole, false}};
    read_vector(reader, ob_child(element, "BoundingBox"), "Minimum", key.box.low);
    read_vector(reader, ob_child(element, "BoundingBox"), "Maximum", key.box.high);
    read_vector(reader, element, "Offset", key.offset);
    tomb_flip_point(key.box.low);
    tomb_flip_point(key.box.high);
    tomb_flip_point(key.offset);
    for (const ObElement *each = first_in(element, "Angles"); each; each = each->next) {
        TombAngle angle = {0};
        read_vector(reader, each, "Rotations", angle.degrees);
        tomb_flip_angles(angle.degrees);
        OB_PUSH(reader->job, key.angles, angle);
    }
    return key;
}

static TombLink read_link(const Reader *reader, const ObElement *element) {
    return (TombLink){int_in(reader, element, "NextAnimation"),
                      int_in(reader, element, anim_name_in(element, anim_target_frame_names)),
                      NULL};
}

static TombBlend read_blend(const Reader *reader, const ObElement *element) {
    TombBlend blend = {.frames =
                           int_in(reader, element, anim_name_in(element, anim_blend_frame_names))};
    for (size_t i = 0; i < TOMB_CURVE_POINTS; i++) {
        const ObElement *point = ob_child(ob_child(element, "BlendCurve"), anim_curve_points[i]);
        if (point) {
            float numbers[] = {(float)number_in(reader, point, "X"),
                               (float)number_in(reader, point, "Y")};
            tomb_set_curve_point(&blend, i, numbers);
        }
    }
    return blend;
}

static int32_t read_root_flags(const Reader *reader, const ObElement *root) {
    const ObElement *element = ob_child(ob_child(root, "RootMotion"), "Flags");
    const char *names = element ? ob_xml_text(reader->job, element->inner) : "";
    int32_t flags = 0;
    for (size_t bit = 0; bit < TOMB_ROOT_FLAGS; bit++) {
        flags |= (strstr(names, anim_root_flag_names[bit]) != NULL) << bit;
    }
    return flags;
}

static TombDispatch read_dispatch(const Reader *reader, const ObElement *element) {
    const char *high_frame = anim_name_in(element, anim_high_frame_names);
    TombDispatch dispatch = {.low = int_in(reader, element, "InFrame"),
                             .high = int_in(reader, element, "OutFrame"),
                             .next = read_link(reader, element),
                             .source = {element->whole, false},
                             .has_span = ob_child(element, high_frame) != NULL,
                             .blend = read_blend(reader, element)};
    dispatch.span =
        dispatch.has_span ? int_in(reader, element, high_frame) - dispatch.next.frame : 0;
    return dispatch;
}

static TombChange read_change(const Reader *reader, const ObElement *element) {
    TombChange change = {.goal = int_in(reader, element, "StateId"),
                         .source = {element->whole, false}};
    for (const ObElement *each = first_in(element, "Dispatches"); each; each = each->next) {
        TombDispatch dispatch = read_dispatch(reader, each);
        OB_PUSH(reader->job, change.dispatches, dispatch);
    }
    return change;
}

static TombCommand read_command(const Reader *reader, const ObElement *element) {
    const ObElement *type = ob_child(element, "Type");
    ObBytes word = type ? ob_trimmed(type->inner) : (ObBytes){0};
    TombCommand command = {0,
                           {int_in(reader, element, "Parameter1"),
                            int_in(reader, element, "Parameter2"),
                            int_in(reader, element, "Parameter3")},
                           {element->whole, false}};
    for (int32_t i = TOMB_SET_POSITION; i <= TOMB_NO_BLEND; i++) {
        if (ob_same_name(ob_text_from_field(reader->job, word.at, word.count),
                         anim_command_types[i])) {
            command.operation = i;
        }
    }
    if (command.operation == 0) {
        ob_warn(reader->job, "unknown-command", "line %zu: the command's type is unknown",
                ob_line_of(reader->text, element->whole.at));
    }
    tomb_unpack_condition(&command);
    return command;
}

void anim_read(ObJob *job, TombWad *wad) {
    Reader reader = {job, ob_text_of(job, wad->file.bytes)};
    wad->body = reader.text;
    const ObElement *root = ob_next_named(ob_parse_xml(job, reader.text), "WadAnimation");
    if (!root) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "line 1: expected <WadAnimation> at the top");
    }
    const ObElement *name = ob_child(root, "Name");
    TombAnimation animation = {.name = name ? ob_xml_text(job, ob_trimmed(name->inner)) : NULL,
                               .rate = int_in(&reader, root, "FrameRate"),
                               .state = int_in(&reader, root, "StateId"),
                               .last_frame = tomb_last_frame(int_in(&reader, root, "EndFrame")),
                               .next = read_link(&reader, root),
                               .blend = read_blend(&reader, root),
                               .root_flags = read_root_flags(&reader, root),
                               .source = {root->whole, false}};
    for (const ObElement *each = first_in(root, "KeyFrames"); each; each = each->next) {
        TombKey key = read_key(&reader, each);
        OB_PUSH(job, animation.keys, key);
    }
    for (const ObElement *each = first_in(root, "StateChanges"); each; each = each->next) {
        TombChange change = read_change(&reader, each);
        OB_PUSH(job, animation.changes, change);
    }
    for (const ObElement *each = first_in(root, "AnimCommands"); each; each = each->next) {
        TombCommand command = read_command(&reader, each);
        OB_PUSH(job, animation.commands, command);
    }
    float velocities[TOMB_MOTIONS];
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        velocities[i] = (float)number_in(&reader, root, anim_velocity_names[i]);
    }
    tomb_set_velocities(&animation, velocities);
    tomb_add_standalone_animation(job, wad, animation);
}
