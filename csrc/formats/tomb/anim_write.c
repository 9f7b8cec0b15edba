/* Writes an .anim by filling in its old text, or a blank, so that unknown elements stay. */
#include "base/numbers.h"
#include "base/text.h"
#include "base/xml.h"
#include "formats/tomb/standalone.h"

typedef struct {
    const char *name;
    ObBytes inner;
} Field;

typedef OB_ARRAY(Field) Fields;

typedef struct {
    ObJob *job;
    const char *line_end;
} Writer;

static void put_line(const Writer *writer, ObBuffer *out, size_t depth) {
    ob_put_text(out, writer->line_end);
    memset(ob_extend(out, 2 * depth), ' ', 2 * depth);
}

static void put_element(ObBuffer *out, const char *name, ObBytes inner) {
    ob_put_text(out, ob_print(out->job, inner.count > 0 ? "<%s>" : "<%s />", name));
    ob_put(out, inner.at, inner.count);
    ob_put_text(out, inner.count > 0 ? ob_print(out->job, "</%s>", name) : "");
}

/* Returns an element at that depth. It is its source with these fields replaced or added, or a new
 * one. */
static ObBytes filled(const Writer *writer, const char *name, ObBytes source, Fields fields,
                      size_t depth) {
    if (fields.count == 0 && source.count > 0) {
        return source;
    }
    const ObElement *old = source.count > 0 ? ob_parse_xml(writer->job, source) : NULL;
    old = old && old->first_child ? old : NULL;
    bool *done = ob_scratch(writer->job, fields.count, sizeof *done);
    ObBuffer out = {.job = writer->job};
    const uint8_t *copied = source.at;
    for (const ObElement *child = old ? old->first_child : NULL; child; child = child->next) {
        size_t i = 0;
        while (i < fields.count && (done[i] || !ob_is_element(child, fields.at[i].name))) {
            i++;
        }
        const uint8_t *end = child->whole.at + child->whole.count;
        ob_put(&out, copied, (size_t)((i < fields.count ? child->whole.at : end) - copied));
        copied = end;
        if (i < fields.count) {
            put_element(&out, fields.at[i].name, fields.at[i].inner);
            done[i] = true;
        }
    }
    ob_put_text(&out, old ? "" : ob_print(writer->job, "<%s>", name));
    for (size_t i = 0; i < fields.count; i++) {
        if (!done[i]) {
            put_line(writer, &out, depth + 1);
            put_element(&out, fields.at[i].name, fields.at[i].inner);
        }
    }
    if (old) {
        ob_put(&out, copied, (size_t)(source.at + source.count - copied));
    } else {
        put_line(writer, &out, depth);
        ob_put_text(&out, ob_print(writer->job, "</%s>", name));
    }
    return out.bytes;
}

static void add_number(const Writer *writer, Fields *fields, const char *name, double number) {
    ObBuffer out = {.job = writer->job};
    ob_put_float_text(&out, tomb_in_reach(writer->job, number));
    OB_PUSH(writer->job, *fields, (Field){name, out.bytes});
}

/* Each item is a whole element, one deeper than the list. */
static void add_item(const Writer *writer, ObBuffer *list, ObBytes item, size_t depth) {
    put_line(writer, list, depth + 1);
    ob_put(list, item.at, item.count);
}

static void add_list(const Writer *writer, Fields *fields, const char *name, ObBuffer *list,
                     size_t depth) {
    if (list->bytes.count > 0) {
        put_line(writer, list, depth);
    }
    OB_PUSH(writer->job, *fields, (Field){name, list->bytes});
}

static ObBytes vector(const Writer *writer, const char *name, const float *numbers, size_t depth) {
    Fields fields = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        add_number(writer, &fields, (const char *[]){"X", "Y", "Z"}[axis], numbers[axis]);
    }
    return filled(writer, name, (ObBytes){0}, fields, depth);
}

static ObBytes key_text(const Writer *writer, TombKey key) {
    Fields fields = {0};
    ObBuffer box = {.job = writer->job};
    ObBuffer angles = {.job = writer->job};
    tomb_flip_point(key.box.low);
    tomb_flip_point(key.box.high);
    tomb_flip_point(key.offset);
    add_item(writer, &box, vector(writer, "Minimum", key.box.low, 4), 3);
    add_item(writer, &box, vector(writer, "Maximum", key.box.high, 4), 3);
    add_list(writer, &fields, "BoundingBox", &box, 3);
    ObBytes offset = ob_parse_xml(writer->job, vector(writer, "Offset", key.offset, 3))->inner;
    OB_PUSH(writer->job, fields, (Field){"Offset", offset});
    for (size_t i = 0; i < key.angles.count; i++) {
        float degrees[3];
        tomb_stored_angles(&key.angles.at[i], degrees);
        Field rotations = {
            "Rotations", ob_parse_xml(writer->job, vector(writer, "Rotations", degrees, 5))->inner};
        add_item(writer, &angles,
                 filled(writer, "WadKeyFrameRotation", (ObBytes){0}, (Fields){&rotations, 1}, 4),
                 3);
    }
    add_list(writer, &fields, "Angles", &angles, 3);
    return filled(writer, "WadKeyFrame", key.source.bytes, fields, 2);
}

/* `old` is the element that has the blend, or NULL, and lies at that depth. */
static void add_blend(const Writer *writer, Fields *fields, const ObElement *old,
                      const TombBlend *blend, size_t depth) {
    const char *frames = anim_name_in(old, anim_blend_frame_names);
    if (!tomb_has_blend(blend) && !ob_child(old, frames) && !ob_child(old, "BlendCurve")) {
        return;
    }
    add_number(writer, fields, frames, blend->frames);
    ObBuffer points = {.job = writer->job};
    for (size_t i = 0; i < TOMB_CURVE_POINTS; i++) {
        Fields point = {0};
        add_number(writer, &point, "X", tomb_curve_of(blend)[2 * i]);
        add_number(writer, &point, "Y", tomb_curve_of(blend)[2 * i + 1]);
        add_item(writer, &points,
                 filled(writer, anim_curve_points[i], (ObBytes){0}, point, depth + 2), depth + 1);
    }
    add_list(writer, fields, "BlendCurve", &points, depth + 1);
}

static ObBytes dispatch_text(const Writer *writer, const TombDispatch *dispatch) {
    const ObElement *old = ob_parse_xml(writer->job, dispatch->source.bytes);
    Fields fields = {0};
    add_number(writer, &fields, "InFrame", dispatch->low);
    add_number(writer, &fields, "OutFrame", dispatch->high);
    add_number(writer, &fields, "NextAnimation", dispatch->next.animation);
    add_number(writer, &fields, anim_name_in(old, anim_target_frame_names), dispatch->next.frame);
    /* WadTool ignores the name that is not of its own age. */
    if (!old) {
        add_number(writer, &fields, anim_target_frame_names[1], dispatch->next.frame);
    }
    if (!old || dispatch->has_span) {
        add_number(writer, &fields, anim_name_in(old, anim_high_frame_names),
                   tomb_next_high_frame(dispatch));
    }
    add_blend(writer, &fields, old, &dispatch->blend, 4);
    return filled(writer, "WadAnimDispatch", dispatch->source.bytes, fields, 4);
}

static ObBytes change_text(const Writer *writer, const TombChange *change) {
    Fields fields = {0};
    ObBuffer list = {.job = writer->job};
    add_number(writer, &fields, "StateId", change->goal);
    for (size_t i = 0; i < change->dispatches.count; i++) {
        const TombDispatch *each = &change->dispatches.at[i];
        add_item(writer, &list,
                 tomb_is_kept(each->source) ? each->source.bytes : dispatch_text(writer, each), 3);
    }
    add_list(writer, &fields, "Dispatches", &list, 3);
    return filled(writer, "WadStateChange", change->source.bytes, fields, 2);
}

static ObBytes command_text(const Writer *writer, TombCommand command) {
    Fields fields = {0};
    if (command.operation >= TOMB_SET_POSITION && command.operation <= TOMB_NO_BLEND) {
        const char *type = anim_command_types[command.operation];
        OB_PUSH(writer->job, fields, (Field){"Type", {(uint8_t *)type, strlen(type)}});
    }
    if (tomb_has_condition(command.operation) && command.operands[2] == TOMB_BOTH_BITS) {
        tomb_pack_condition(writer->job, &command);
    }
    for (size_t i = 0; i < 3; i++) {
        add_number(writer, &fields, ob_print(writer->job, "Parameter%zu", i + 1),
                   command.operands[i]);
    }
    return filled(writer, "WadAnimCommand", command.source.bytes, fields, 2);
}

static void add_root_flags(const Writer *writer, Fields *fields, int32_t flags) {
    const char *names = "";
    for (size_t bit = 0; bit < TOMB_ROOT_FLAGS; bit++) {
        if (flags & (1 << bit)) {
            names = ob_print(writer->job, "%s%s%s", names, *names ? " " : "",
                             anim_root_flag_names[bit]);
        }
    }
    if (!ob_in_range(flags, 1U << TOMB_ROOT_FLAGS)) {
        ob_warn(writer->job, "root-motion-flags-lost",
                "an .anim has no names for some of the root motion flags %d, which are left out",
                flags);
    }
    const char *text = ob_print(writer->job, "<Flags>%s</Flags>", *names ? names : "None");
    ObBuffer list = {.job = writer->job};
    add_item(writer, &list, (ObBytes){(uint8_t *)text, strlen(text)}, 1);
    add_list(writer, fields, "RootMotion", &list, 1);
}

static void add_header(const Writer *writer, const TombAnimation *now, Fields *fields) {
    const TombAnimation *old = now->before ? now->before : now;
    const struct {
        const char *name;
        int32_t now, old;
    } numbers[] = {{"FrameRate", now->rate, old->rate},
                   {"StateId", now->state, old->state},
                   {"EndFrame", OB_MAX(now->last_frame, 0), OB_MAX(old->last_frame, 0)},
                   {"NextAnimation", now->next.animation, old->next.animation},
                   {"NextFrame", now->next.frame, old->next.frame}};
    for (size_t i = 0; i < OB_COUNT(numbers); i++) {
        if (!now->before || numbers[i].now != numbers[i].old) {
            add_number(writer, fields, numbers[i].name, numbers[i].now);
        }
    }
    if (now->name && (!now->before || now->name != old->name)) {
        ObBuffer name = {.job = writer->job};
        ob_put_xml_text(&name, now->name);
        OB_PUSH(writer->job, *fields, (Field){"Name", name.bytes});
    }
    float velocities[TOMB_MOTIONS];
    tomb_get_velocities(now, velocities);
    for (size_t i = 0; !tomb_keeps_velocities(now) && i < TOMB_MOTIONS; i++) {
        add_number(writer, fields, anim_velocity_names[i], velocities[i]);
    }
    if (!now->before || !tomb_same_blend(&now->blend, &old->blend)) {
        add_blend(writer, fields, ob_parse_xml(writer->job, now->source.bytes), &now->blend, 0);
    }
    if (now->root_flags != (now->before ? old->root_flags : 0)) {
        add_root_flags(writer, fields, now->root_flags);
    }
}

static void add_lists(const Writer *writer, const TombAnimation *animation, Fields *fields) {
    ObBuffer keys = {.job = writer->job};
    ObBuffer changes = {.job = writer->job};
    ObBuffer commands = {.job = writer->job};
    if (!tomb_keeps_keys(animation)) {
        for (const TombKey *key = animation->keys.at;
             key < animation->keys.at + animation->keys.count; key++) {
            add_item(writer, &keys,
                     tomb_is_kept(key->source) ? key->source.bytes : key_text(writer, *key), 1);
        }
        add_list(writer, fields, "KeyFrames", &keys, 1);
    }
    if (tomb_is_kept(animation->source)) {
        return;
    }
    for (size_t i = 0; i < animation->changes.count; i++) {
        const TombChange *each = &animation->changes.at[i];
        add_item(writer, &changes,
                 tomb_is_kept(each->source) ? each->source.bytes : change_text(writer, each), 1);
    }
    add_list(writer, fields, "StateChanges", &changes, 1);
    for (size_t i = 0; i < animation->commands.count; i++) {
        const TombCommand *each = &animation->commands.at[i];
        add_item(writer, &commands,
                 tomb_is_kept(each->source) ? each->source.bytes : command_text(writer, *each), 1);
    }
    add_list(writer, fields, "AnimCommands", &commands, 1);
}

ObBytes anim_write(ObJob *job, const TombWad *wad, const TombAnimation *animation) {
    ObBytes old = animation->source.bytes;
    Writer writer = {job, old.count == 0 || memchr(old.at, '\r', old.count) ? "\r\n" : "\n"};
    Fields fields = {0};
    add_header(&writer, animation, &fields);
    add_lists(&writer, animation, &fields);
    ObBytes root = filled(&writer, "WadAnimation", old, fields, 0);
    ObBuffer out = {.job = job};
    if (old.count == 0) {
        ob_put_text(&out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n");
        ob_put(&out, root.at, root.count);
        return out.bytes;
    }
    if (OB_SAME(root, old)) {
        return wad->file.bytes;
    }
    /* The file keeps its byte-order mark, unless it was true UTF-16. */
    ObBytes whole = wad->body;
    if (wad->file.bytes.at + wad->file.bytes.count == whole.at + whole.count) {
        whole = wad->file.bytes;
    }
    ob_put(&out, whole.at, (size_t)(old.at - whole.at));
    ob_put(&out, root.at, root.count);
    ob_put(&out, old.at + old.count, (size_t)(whole.at + whole.count - old.at) - old.count);
    return out.bytes;
}
